// Package fakeagent is an agent for tests, which changes state when it is told to
// and says exactly what keys it got. It runs as "claude" in a real terminal, and
// knows nothing of how Heed decides to type. The test binary plays it:
//
//	func TestMain(m *testing.M) { fakeagent.Main(m) }
package fakeagent

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"heed/backend/api"
	"heed/backend/sys/shellword"
	"heed/backend/testkit"
)

const command, socketVariable = "claude", "FAKE_AGENT_SOCKET"

// Verb is something that a fake agent can be told to do.
type Verb string

// The verbs. Text is the order's argument.
const (
	Rest        Verb = "rest"          // report idle, which interrupts a turn
	Work        Verb = "work"          // begin a turn
	Ask         Verb = "ask"           // open a permission dialog, which Enter answers
	Menu        Verb = "menu"          // open a menu, and report nothing
	Finish      Verb = "finish"        // end the turn, with Text on the screen or else "ok" in its report
	Fail        Verb = "fail"          // end the turn with the error Text
	Run         Verb = "run"           // run the shell command Text as a tool, and wait for it
	Spawn       Verb = "spawn"         // the same, without waiting
	Exit        Verb = "exit"          // leave
	ReadSlowly  Verb = "read-slowly"   // read slowly from now on
	OnPaste     Verb = "on-paste"      // do the verb Text when the next paste begins
	ActAtRandom Verb = "act-at-random" // from now on, end turns and open dialogs at times drawn from the seed Text
)

type order struct {
	Verb Verb
	Text string
}

// Kind sorts what a fake agent tells.
type Kind string

// The kinds of note.
const (
	Prompt   Kind = "prompt"    // Text was submitted
	Queued   Kind = "queued"    // and that was during a turn
	Paste    Kind = "paste"     // a whole bracketed paste has come
	InDialog Kind = "in-dialog" // Text was typed or pasted into a dialog or a menu
	Dialog   Kind = "dialog"    // a dialog opened
	done     Kind = "done"      // an order has been carried out, with the output Text
)

type note struct {
	Kind Kind
	Text string
}

// Main is the TestMain of a package that uses fake agents.
func Main(m *testing.M) {
	if filepath.Base(os.Args[0]) == command {
		os.Exit(play(os.Getenv(socketVariable)))
	}
	m.Run()
}

// Agent is a test's end of one.
type Agent struct {
	// ID is its terminal's.
	ID string

	t       testing.TB
	orders  *json.Encoder
	results chan string
	mu      sync.Mutex
	notes   []note
}

// Start runs a fake agent under a shell in a new terminal, and waits until it reports idle.
func Start(t testing.TB, d *testkit.Daemon) *Agent {
	t.Helper()
	id := d.Open(api.NewTerminal{Cols: 64, Rows: 20}) // a small screen is quick to read under -race
	d.AwaitText(id, testkit.Prompt)
	return StartIn(t, d, id)
}

// StartIn is Start at the prompt of an open terminal.
func StartIn(t testing.TB, d *testkit.Daemon, id string) *Agent {
	t.Helper()
	a := StartSilent(t, d, id)
	a.Do(Rest, "")
	d.Await(id, "the fake agent reports idle", func(terminal api.Terminal) bool { return terminal.ReportsIdle() })
	return a
}

// StartSilent is StartIn for a fake agent that has reported nothing.
func StartSilent(t testing.TB, d *testkit.Daemon, id string) *Agent {
	t.Helper()
	folder, err := os.MkdirTemp(d.Home, "") //nolint:usetesting // a socket's path must be short
	testkit.Must(t, err)
	self, err := os.Executable()
	testkit.Must(t, err)
	program, socket := filepath.Join(folder, command), filepath.Join(folder, "s")
	testkit.Must(t, os.Symlink(self, program))
	listener, err := new(net.ListenConfig).Listen(t.Context(), "unix", socket)
	testkit.Must(t, err)
	patience, cancel := context.WithTimeout(t.Context(), testkit.Patience)
	defer cancel()
	context.AfterFunc(patience, func() { _ = listener.Close() })

	d.Type(id, shellword.Join("env", socketVariable+"="+socket, program)+"\r")
	conn, err := listener.Accept()
	if err != nil {
		t.Fatalf("the fake agent did not start: %v\n%s", err, d.Screen(id))
	}
	t.Cleanup(func() { _ = conn.Close() })
	a := &Agent{ID: id, t: t, orders: json.NewEncoder(conn), results: make(chan string)}
	go a.listen(json.NewDecoder(conn))
	d.Await(id, "the fake agent is in front", func(terminal api.Terminal) bool { return terminal.Agent == command })
	return a
}

func (a *Agent) listen(notes *json.Decoder) {
	defer close(a.results)
	for next := (note{}); notes.Decode(&next) == nil; {
		if next.Kind == done {
			a.results <- next.Text
			continue
		}
		a.mu.Lock()
		a.notes = append(a.notes, next)
		a.mu.Unlock()
	}
}

// Do gives an order, and returns its output once it is carried out and Heed has read what that printed.
func (a *Agent) Do(verb Verb, text string) string {
	a.t.Helper()
	testkit.Must(a.t, a.orders.Encode(order{verb, text}))
	return <-a.results
}

// Got returns the texts of the notes of one kind so far.
func (a *Agent) Got(kind Kind) []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	var texts []string
	for _, n := range a.notes {
		if n.Kind == kind {
			texts = append(texts, n.Text)
		}
	}
	return texts
}

// AwaitPrompts waits for as many prompts as are given, and fails the test unless they are those.
func (a *Agent) AwaitPrompts(want ...string) {
	a.t.Helper()
	testkit.Eventually(a.t, "the prompts arrive", func() bool { return len(a.Got(Prompt)) >= len(want) })
	if got := a.Got(Prompt); !slices.Equal(got, want) {
		a.t.Fatalf("the agent got %.200q, want %.200q", got, want)
	}
}
