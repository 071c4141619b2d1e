// Package hookcall is the sending end of `heed hook` and `heed report`. An
// agent waits for it on every event, so it starts nothing, reads no settings
// and gives up quickly. What an event means is the daemon's business.
package hookcall

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"time"

	"heed/backend/api"
	"heed/backend/status/agent"
)

const (
	// hookBudget leaves a fifth of the promised 500 ms for starting the shell and this process.
	hookBudget = 400 * time.Millisecond
	// inputBudget leaves time to send the event when standard input never ends.
	inputBudget = 250 * time.Millisecond
	// reportBudget is longer, since a script hears of a failure and no agent is held up.
	reportBudget = 2 * time.Second
)

// Hook passes an agent's event to the daemon, and waits a little for it to be taken, so that the next event
// does not overtake it. If no daemon runs, it waits in the socket. Hook prints nothing and cannot fail, since agents act on both.
func Hook(agentID, event string, stdin io.Reader, getenv func(string) string) {
	terminalID := getenv("HEED_TERMINAL_ID")
	if terminalID == "" {
		return
	}
	deadline := time.Now().Add(hookBudget)
	payload := readPayload(stdin)
	route := fmt.Sprintf("/api/hook/%s/%s?terminal=%s", url.PathEscape(agentID), url.PathEscape(event), url.QueryEscape(terminalID))
	header := api.AncestorsHeader + ": " + base64.StdEncoding.EncodeToString(ancestors(agentID)) + "\r\n"
	if err := post(getenv("HEED_SOCKET"), route, header, payload, deadline); !errors.Is(err, errNoSocket) {
		return
	}
	if provider := agent.ByID(agentID); provider != nil {
		if state, ok := provider.PlainState(event, payload); ok {
			_ = writeToTerminal(state, deadline)
		}
	}
}

// Report gives the calling script's state: to the daemon or, where there is
// no socket, as on a remote host, to the terminal.
func Report(state api.PlainState, getenv func(string) string) error {
	if err := state.Check(); err != nil {
		return err
	}
	body, err := json.Marshal(api.Report{TerminalID: getenv("HEED_TERMINAL_ID"), State: state})
	if err != nil {
		return err
	}
	deadline := time.Now().Add(reportBudget)
	if err := post(getenv("HEED_SOCKET"), "/api/report", "", body, deadline); !errors.Is(err, errNoSocket) {
		return err
	}
	return writeToTerminal(state, deadline)
}
