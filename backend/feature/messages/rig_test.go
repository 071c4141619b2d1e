package messages

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/status/monitor"
	"heed/backend/sys/memo"
	"heed/backend/terminal"
	"heed/backend/terminal/input"
	"heed/backend/terminal/vt"
	"heed/backend/testkit"
)

const rigID = "rig"

// rig is one terminal that outlives the services that a test puts over it, so that each can be
// killed at an exact step. Its agent is cat, which shows a paste as a prompt box would.
type rig struct {
	t        *testing.T
	folder   string
	terminal *terminal.Terminal
	current  atomic.Pointer[Service]
	// reporting keeps reports in order, as a monitor does.
	reporting sync.Mutex
	// observing is held to keep the terminal's observer waiting.
	observing sync.Mutex
	// looks counts the reads of the status.
	looks atomic.Int64
	// isObstructed is what the tab was last told of a continuation.
	isObstructed atomic.Bool

	mu     sync.Mutex
	status monitor.Status
	// box is what has been typed since the last Enter, and prompts what has been submitted.
	box      string
	prompts  []string
	memos    map[string][]byte
	problems []string
	// stepsLeft, if positive, counts down to the step at which the service dies. Each memo is two: before and after.
	stepsLeft int
	isDead    bool
	// onPublish, if set, runs at each change of a message.
	onPublish func(api.Message)
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{t: t, folder: t.TempDir(), memos: map[string][]byte{}}
	r.openTerminal()
	r.start()
	return r
}

func (r *rig) openTerminal() {
	term, err := terminal.Start(terminal.Options{
		// Enter is not echoed, since its echo could come after the prompt that a test draws at the turn's end.
		Argv: []string{"/bin/sh", "-c", `stty raw -echo igncr opost onlcr; printf '\033[?2004h> '; exec cat`},
		Env:  []string{"PATH=/usr/bin:/bin"}, Size: terminal.Size{Cols: 60, Rows: 10}, Observer: r,
	})
	testkit.Must(r.t, err)
	r.t.Cleanup(func() { term.Close() })
	testkit.Eventually(r.t, "the prompt shows", func() bool { return term.Screen().CursorCol == 2 })
	r.mu.Lock()
	defer r.mu.Unlock()
	r.terminal = term
	r.box = ""
	r.status = monitor.Status{Agent: &agent.Provider{ID: "claude", TakesEnterAtOnce: true}, AgentPID: term.PID()}
	r.status.State, r.status.Source, r.status.Outcome = api.StateIdle, api.SourceProgram, api.OutcomeNone
}

// start puts a new service over the terminal, with the memos of the last.
func (r *rig) start() { r.takeOver(false) }

func (r *rig) takeOver(isHandedOver bool) {
	r.mu.Lock()
	left := maps.Clone(r.memos)
	r.isDead = false
	r.mu.Unlock()
	var s *Service
	isGone := false // under the memo store's lock
	s = New(Options{
		Folder: r.folder,
		Memos: memo.NewStore(left, func(key string, value []byte) {
			if s != nil && r.current.Load() != s {
				isGone = true
			}
			if !isGone {
				r.keep(key, value)
			}
		}),
		Publish: func(m api.Message) {
			if publish := locked(r, func() func(api.Message) { return r.onPublish }); publish != nil {
				publish(m)
			}
		},
		Report: func(_ string, cause error) {
			if cause != nil {
				r.do(func() { r.problems = append(r.problems, cause.Error()) })
			}
		},
	})
	r.current.Store(s)
	r.t.Cleanup(func() {
		if r.current.Load() == s && !locked(r, func() bool { return r.isDead }) {
			s.End()
		}
	})
	s.Open(Recipient{
		ID: rigID, PID: r.terminal.PID(), IsHandedOver: isHandedOver, Terminal: r.terminal, Status: r.currentStatus,
		Title: func() string { return rigID }, Wake: func() {},
		ShowParked: func(_ int, _, isObstructed bool) { r.isObstructed.Store(isObstructed) },
	})
	s.DropGone(func(string) bool { return true })
	s.Changed(rigID, r.currentStatus())
}

func (r *rig) do(f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	f()
}

func locked[T any](r *rig, get func() T) (value T) {
	r.do(func() { value = get() })
	return value
}

func (r *rig) service() *Service { return r.current.Load() }

func (r *rig) currentStatus() monitor.Status {
	r.looks.Add(1)
	return locked(r, func() monitor.Status { return r.status })
}

func (r *rig) keep(key string, value []byte) {
	r.step()
	r.do(func() {
		if r.memos[key] = value; value == nil {
			delete(r.memos, key)
		}
	})
	r.step()
}

// step kills the service when that is due: the goroutine stands still for good, with all its locks.
func (r *rig) step() {
	dies := locked(r, func() bool {
		r.stepsLeft--
		r.isDead = r.isDead || r.stepsLeft == 0
		return r.isDead
	})
	if dies {
		select {}
	}
}

// restart is a planned one.
func (r *rig) restart() {
	r.service().Stop()
	r.service().Memos.Flush()
	r.takeOver(true)
}

// crash takes the service away from the terminal and its memos without a word.
func (r *rig) crash() {
	old := r.current.Swap(nil)
	old.inbox(rigID).end(errHandover)
	old.workers.Wait()
	r.start()
}

// reboot leaves only the files, and starts the agent again by hand.
func (r *rig) reboot() {
	r.current.Store(nil)
	r.do(func() { clear(r.memos) })
	r.openTerminal()
	r.start()
	r.service().Changed(rigID, monitor.Status{})
	r.service().Input(rigID, input.Classify([]byte("\r")))
	in := r.service().inbox(rigID)
	in.locked(func() { in.failures.agentPID = 0 })
	r.service().Changed(rigID, r.currentStatus())
}

func (r *rig) Output(int, []vt.Event) {
	r.observing.Lock()
	defer r.observing.Unlock()
	if s := r.service(); s != nil {
		s.Output(rigID)
	}
}

func (r *rig) Resizing()  {}
func (r *rig) Exited(int) {}

// Input plays the agent, which begins a turn at Enter.
func (r *rig) Input(keys input.Keys) {
	if keys.Origin == input.FromHeed {
		return
	}
	if s := r.service(); s != nil {
		s.Input(rigID, keys)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if string(keys.Bytes) != "\r" {
		r.box += strings.NewReplacer(input.PasteStart, "", input.PasteEnd, "").Replace(string(keys.Bytes))
		return
	}
	r.prompts = append(r.prompts, r.box)
	r.box = ""
	go r.report(api.StateWorking, api.OutcomeNone, "")
}

// report changes the agent's state, and tells the service without waiting for one that is dead.
func (r *rig) report(state api.State, outcome api.Outcome, words string) {
	r.reporting.Lock()
	defer r.reporting.Unlock()
	status := locked(r, func() monitor.Status {
		if state == api.StateWorking {
			r.status.Turn++
		}
		r.status.State, r.status.Outcome, r.status.LastMessage = state, outcome, words
		r.status.ChangedAt, r.status.StateSince = time.Now(), time.Now()
		return r.status
	})
	s := r.service()
	if s == nil {
		return
	}
	var told atomic.Bool
	go func() {
		s.Changed(rigID, status)
		told.Store(true)
	}()
	for !told.Load() && r.service() == s && !locked(r, func() bool { return r.isDead }) {
		runtime.Gosched()
	}
}

// draw has the agent print.
func (r *rig) draw(text string) { testkit.Must(r.t, r.terminal.Write(input.FromHeed, []byte(text))) }

// finish ends the turn that is under way, or about to be, with an empty prompt box.
func (r *rig) finish(words string) {
	testkit.Eventually(r.t, "the agent works", func() bool { return r.currentStatus().State == api.StateWorking })
	r.draw("\n\n> ")
	r.report(api.StateIdle, api.OutcomeFinished, words)
}

func (r *rig) send(text string) api.Message {
	r.t.Helper()
	m, err := r.service().Send(context.Background(), rigID, Sender{}, api.NewMessage{Text: text})
	testkit.Must(r.t, err)
	return m
}

func (r *rig) get(m api.Message) api.Message {
	r.t.Helper()
	m, err := r.service().Get(m.ID)
	testkit.Must(r.t, err)
	return m
}

func (r *rig) await(m api.Message, receipt api.Receipt, reason string) {
	r.t.Helper()
	testkit.Eventually(r.t, m.Text+" is "+string(receipt)+": "+reason, func() bool {
		now := r.get(m)
		return now.Receipt == receipt && strings.Contains(now.Reason, reason)
	})
}

func (r *rig) submitted() []string {
	return locked(r, func() []string { return slices.Clone(r.prompts) })
}

func (r *rig) awaitPrompts(want ...string) {
	r.t.Helper()
	testkit.Eventually(r.t, "the prompts arrive", func() bool { return len(r.submitted()) >= len(want) })
	if got := r.submitted(); !slices.Equal(got, want) {
		r.t.Fatalf("the agent got %.200q, want %.200q", got, want)
	}
}
