// Package siblings lets the windows of one daemon talk, since each is a process of its own. They do so through
// sockets beside the daemon's, so it works while that is down or older. It knows no toolkit.
package siblings

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"heed/backend/api"
)

const (
	// Max is the most windows that a daemon can have. They are numbered from 1.
	Max = 9

	// patience is how long a window may stay silent before it counts as hung. Its page has no part in the answer.
	patience = time.Second
	// maxMessage has room for a banner for every terminal.
	maxMessage = 8 << 20
)

// State is a window's answer to every request.
type State struct {
	Number int `json:"number"`
	// UsedAt is when it last got the keyboard.
	UsedAt time.Time `json:"usedAt"`
	// Shown lists the terminals of the tab that it shows.
	Shown []string `json:"shown"`
}

// Verb is what a request asks for. A window ignores one that it does not know.
type Verb string

// The verbs.
const (
	Describe Verb = "describe" // only the answer
	Show     Verb = "show"     // come to the front with Token, and show TerminalID if there is one
	Adopt    Verb = "adopt"    // put up Banners, whose window is closing
	Withdraw Verb = "withdraw" // take down the banner of TerminalID
	Close    Verb = "close"    // close, since Heed was quit
)

// Request goes from one window to another. After an update they may differ in version, so fields are only ever added.
type Request struct {
	Verb       Verb               `json:"verb"`
	TerminalID string             `json:"terminalId,omitempty"`
	Token      string             `json:"token,omitempty"`
	Banners    []api.Notification `json:"banners,omitempty"`
}

// Group is the windows of the daemon with this socket, as one of them sees it.
type Group struct {
	DaemonSocket string
	// Own is that window's number, or 0 for a launch that has no window.
	Own int
}

// Socket is where a window listens. The path is no longer than the daemon's, which is known to fit.
func (g Group) Socket(number int) string {
	return fmt.Sprintf("%s.w%d", strings.TrimSuffix(g.DaemonSocket, ".sock"), number)
}

// Listen answers the other windows until the listener is closed. The caller holds the lock on its number.
func (g Group) Listen(answer func(Request) State) (io.Closer, error) {
	os.Remove(g.Socket(g.Own)) // left by a window that was killed
	listener, err := net.Listen("unix", g.Socket(g.Own))
	if err != nil {
		return nil, err
	}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go serve(conn, answer)
		}
	}()
	return listener, nil
}

func serve(conn net.Conn, answer func(Request) State) {
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(patience))
	var request Request
	if json.NewDecoder(io.LimitReader(conn, maxMessage)).Decode(&request) == nil {
		_ = json.NewEncoder(conn).Encode(answer(request))
	}
}

// Tell sends a request to one window, and reports whether that answered.
func (g Group) Tell(number int, request Request) (state State, answered bool) {
	conn, err := net.DialTimeout("unix", g.Socket(number), patience)
	if err != nil {
		return State{}, false
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(patience))
	if json.NewEncoder(conn).Encode(request) != nil {
		return State{}, false
	}
	err = json.NewDecoder(io.LimitReader(conn, maxMessage)).Decode(&state)
	return state, err == nil
}

// TellOthers sends a request to every other window, and returns the answers.
func (g Group) TellOthers(request Request) []State {
	states := make([]State, Max)
	var asking sync.WaitGroup
	for i := range states {
		if i+1 != g.Own {
			asking.Go(func() { states[i], _ = g.Tell(i+1, request) })
		}
	}
	asking.Wait()
	return slices.DeleteFunc(states, func(s State) bool { return s.Number == 0 })
}

// Others describes the other windows that answer.
func (g Group) Others() []State { return g.TellOthers(Request{Verb: Describe}) }

// Choose gives the number of the window for a terminal: of those that show its tab, or else of all, the one that
// was used last. Every window comes to the same choice. With no window it gives 0.
func Choose(windows []State, terminalID string) int {
	showing := slices.DeleteFunc(slices.Clone(windows), func(s State) bool { return !slices.Contains(s.Shown, terminalID) })
	if len(showing) > 0 {
		windows = showing
	}
	if len(windows) == 0 {
		return 0
	}
	return slices.MaxFunc(windows, func(a, b State) int {
		if order := a.UsedAt.Compare(b.UsedAt); order != 0 {
			return order
		}
		return b.Number - a.Number
	}).Number
}
