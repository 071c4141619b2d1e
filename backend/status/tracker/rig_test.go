package tracker

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/status/osc7501"
	"heed/backend/status/screentext"
	"heed/backend/terminal/input"
)

// The processes of the tests.
const (
	shellPID = iota + 1
	agentPID
	scriptPID
)

// rig drives a tracker with a clock and a screen of its own.
type rig struct {
	tracker *Tracker
	now     time.Time
	screen  screentext.Screen
	chimes  []api.Attention
	// onResult, if set, sees what came of every signal, ticks included.
	onResult func(Result)
}

// A step is a Signal, a time.Duration to wait, a func(*rig), or a want.
type step any

// want is "state attention source", and all the notifications so far.
type want struct {
	status string
	chimes []api.Attention
}

type detail string

// asks is the whole request that the status must hold.
type asks string

type hasOutcome api.Outcome

const (
	finished   = api.AttentionFinished
	failed     = api.AttentionFailed
	needsInput = api.AttentionNeedsInput
)

func is(status string, chimes ...api.Attention) want { return want{status, chimes} }

func newRig() *rig {
	start := time.Unix(1e9, 0)
	r := &rig{tracker: New(start), now: start}
	r.tracker.LongCommand = 30 * time.Second
	r.apply(prompt)
	return r
}

func (r *rig) apply(signal Signal) {
	result := r.tracker.Apply(signal, r.now)
	if result.Announce != "" {
		r.chimes = append(r.chimes, result.Announce)
	}
	if r.onResult != nil {
		r.onResult(result)
	}
}

func (r *rig) wait(duration time.Duration) {
	const maxTicks = 10000
	end := r.now.Add(duration)
	for ticks := 0; !r.tracker.Deadline().IsZero() && !r.tracker.Deadline().After(end); ticks++ {
		if ticks > maxTicks || r.tracker.Deadline().Before(r.now) {
			panic("the tracker's deadline does not move on")
		}
		var tick Tick
		if r.now = r.tracker.Deadline(); r.tracker.WantsScreen(r.now) {
			tick.Screen = &r.screen
		}
		r.apply(tick)
	}
	r.now = end
}

func (r *rig) play(t *testing.T, steps []step) {
	t.Helper()
	for at, s := range steps {
		got := r.tracker.Status()
		switch s := s.(type) {
		case Signal:
			r.wait(time.Millisecond)
			r.apply(s)
		case time.Duration:
			r.wait(s)
		case func(*rig):
			s(r)
		case want:
			if status := fmt.Sprint(got.State, " ", got.Attention, " ", got.Source); status != s.status || !slices.Equal(r.chimes, s.chimes) {
				t.Fatalf("step %d: got %s %v (%s), want %s %v", at, status, r.chimes, got.Rule, s.status, s.chimes)
			}
		case detail:
			if got.Detail != string(s) {
				t.Fatalf("step %d: got detail %q, want %q", at, got.Detail, s)
			}
		case asks:
			if got.Request != string(s) {
				t.Fatalf("step %d: got the request %q, want %q", at, got.Request, s)
			}
		case hasOutcome:
			if got.Outcome != api.Outcome(s) {
				t.Fatalf("step %d: got outcome %q, want %q", at, got.Outcome, s)
			}
		default:
			t.Fatalf("step %d is a %T", at, s)
		}
	}
}

// playAll runs a table of rules.
func playAll(t *testing.T, table map[string][]step) {
	t.Helper()
	for name, steps := range table {
		t.Run(name, func(t *testing.T) { newRig().play(t, steps) })
	}
}

var (
	prompt = Front{PID: shellPID, Name: "bash", Kind: Shell}
	script = Front{PID: scriptPID, Name: "make", Kind: Command}
	enter  = types("\r")
	escape = types("\x1b")
	ctrlC  = types("\x03")
	arrow  = types("\x1b[B")

	titleWorking = Title{api.StateWorking}
	titleBlocked = Title{api.StateBlocked}
	titleIdle    = Title{api.StateIdle}

	submit = Event{Step: Submit}
	ask    = Event{Step: Ask, Subject: "Bash", Text: "Bash: rm x"}
	finish = Event{Step: Finish}
	// interrupt also shows that the hooks can end a turn, so that a later silence is not taken for a lapse.
	interrupt = Event{Step: Interrupt}
)

func agentWith(rules Rules) Front {
	return Front{PID: agentPID, Name: "Agent", Kind: Agent, Rules: &rules}
}

// AgentRules holds the real agents' rules by id. An external test fills it, since package agent imports this one.
var AgentRules = map[string]Rules{}

// ownRulesOf is an agent with a real one's part of the table, and nothing else of it.
func ownRulesOf(id string) Front { return agentWith(Rules{Own: AgentRules[id].Own}) }

// says is a report of the agent's.
func says(body string) Program { return saidBy(agentPID, body) }

func saidBy(pid int, body string) Program {
	report, err := osc7501.Parse("state=" + body)
	if err != nil {
		panic(err)
	}
	return Program{From: pid, Report: report}
}

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// shows prints a screen, with the cursor on its last line.
func shows(text string) func(*rig) {
	return func(r *rig) {
		r.wait(2 * echoDelay)
		r.screen.Lines = strings.Split(text, "\n")
		r.screen.CursorRow = len(r.screen.Lines) - 1
		r.apply(Output{})
	}
}

// animates prints a frame about ten times a second.
func animates(duration time.Duration, frame func(n int) string) func(*rig) {
	return func(r *rig) {
		for n, end := 0, r.now.Add(duration); r.now.Before(end); n++ {
			shows(frame(n))(r)
		}
	}
}

func spins(duration time.Duration) func(*rig) {
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦")
	return animates(duration, func(n int) string { return string(frames[n%len(frames)]) + " Thinking" })
}

func types(keys string) Keys { return Keys(input.Classify([]byte(keys))) }
