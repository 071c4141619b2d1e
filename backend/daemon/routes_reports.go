package daemon

import (
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/session/manager"
	"heed/backend/status/monitor"
)

// maxReportBody is small because anyone on the machine can send a report's body, token or not.
const maxReportBody = 64 << 10

// tokenStates translates the words of a TokenReport.
var tokenStates = map[string]api.PlainState{"running": api.PlainBusy, "idle": api.PlainIdle, "needs-input": api.PlainAwaiting}

func (s *server) hookEvent(r *http.Request) (any, error) {
	payload, err := io.ReadAll(io.LimitReader(r.Body, api.MaxHookPayload+1))
	if err != nil || len(payload) > api.MaxHookPayload {
		payload = nil // the event's name still counts
	}
	claimed := r.URL.Query().Get("terminal")
	s.terminals.ByID(claimed) // which waits for a terminal that is opening
	sender := monitor.Sender{PID: callerPID(r)}
	listed, _ := base64.StdEncoding.DecodeString(r.Header.Get(api.AncestorsHeader))
	_ = json.Unmarshal(listed, &sender.Ancestors) // without them, the event counts only while its sender lives
	s.hub.Hook(claimed, r.PathValue("agent"), r.PathValue("event"), payload, sender)
	return noContent, nil
}

func (s *server) scriptReport(r *http.Request, report api.Report) (any, error) {
	entry, err := s.reporter(report.TerminalID)
	if err != nil && report.TerminalID != "" {
		// A tmux server keeps the id of the terminal that started it, long after that has closed.
		entry, _ = s.callerOf(r)
	}
	if entry == nil || err != nil && entry.Info().Relay == "" {
		return nil, err
	}
	if err := report.State.Check(); err != nil {
		return nil, apierr.Invalid("%w", err)
	}
	entry.Monitor.Report(report.State, callerPID(r))
	return noContent, nil
}

func (s *server) tokenReport(r *http.Request) (any, error) {
	report, err := decodeWithin[api.TokenReport](r, maxReportBody)
	if err != nil {
		return nil, err
	}
	entry, err := s.reporter(report.TerminalID)
	if err != nil {
		return nil, err
	}
	if !sameToken(entry.Token, report.Token) {
		return nil, apierr.New(http.StatusUnauthorized, "the token is not terminal %s's HEED_ACTIVITY_TOKEN", entry.ID)
	}
	state, ok := tokenStates[report.State]
	if !ok {
		return nil, apierr.Invalid("state must be running, idle or needs-input, not %q", report.State)
	}
	entry.Monitor.Report(state, 0)
	return noContent, nil
}

func (s *server) reporter(terminalID string) (*manager.Entry, error) {
	if terminalID == "" {
		return nil, apierr.Invalid("the report has no terminalId")
	}
	if entry := s.terminals.ByID(terminalID); entry != nil {
		return entry, nil
	}
	return nil, apierr.NotFound("no terminal has the id %q", terminalID)
}
