package agent

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/status/tracker"
	"heed/backend/terminal/input"
	"heed/backend/terminal/screen"
	"heed/backend/terminal/vt"
)

// source is a way to replay: which traces it applies to, and what it takes out of them.
type source struct {
	name    string
	applies func(*Provider, trace) bool
	removes func(record) bool
}

func sources() []source {
	titleShowsWork := func(p *Provider, tr trace) bool {
		return tr.has(func(r record) bool { state, _ := ReadTitle(p, r.Title); return state == api.StateWorking })
	}
	return []source{
		{"everything", func(*Provider, trace) bool { return true }, func(record) bool { return false }},
		{"no-hooks", func(p *Provider, tr trace) bool { return tr.has(isReport) || titleShowsWork(p, tr) }, isHook},
		{
			"no-7501",
			func(p *Provider, tr trace) bool {
				return tr.has(isReport) && tr.has(isHook) && (titleShowsWork(p, tr) || tr.has(isOutput))
			},
			isReport,
		},
		{"screen-alone", func(_ *Provider, tr trace) bool { return tr.has(isOutput) && !tr.has(isReport) }, func(r record) bool {
			return isHook(r) || isTitle(r) || r.Kind == "osc"
		}},
	}
}

// excuse is why a replay cannot come out right, and at how many checkpoints.
type excuse struct {
	faults int
	reason string
}

func excuses() map[string]excuse {
	noScreen := excuse{1, "only a screen rule can tell, and the recording has no screen"}
	const noChildren = "without hooks, Codex says nothing of a subagent that outlives its turn"
	return map[string]excuse{
		"claude/no-hooks/terminal-ghostty":              noScreen,
		"claude/no-hooks/terminal-unknown":              noScreen,
		"codex/everything/plan-approval":                noScreen,
		"codex/no-hooks/plan-approval":                  noScreen,
		"codex/no-7501/plan-approval":                   noScreen,
		"gemini/no-hooks/api-error":                     noScreen,
		"grok/no-hooks/api-error":                       noScreen,
		"qwen/no-hooks/api-error":                       noScreen,
		"pi-0.73/everything/inband":                     noScreen,
		"pi-0.73/everything/permission-deny":            noScreen,
		"codex/no-hooks/background-subagent":            {2, noChildren},
		"codex/no-hooks/background-subagent-permission": {3, noChildren},
		"codex/no-7501/question-async":                  {1, "the title is the same for a question that does not block"},
		"grok/no-hooks/esc-stream":                      {1, "the recording keeps one frame of the spinner, which so expires"},
	}
}

func TestRecordedTracesGiveWhatTheScreenShowed(t *testing.T) {
	for _, version := range []string{"claude", "codex", "copilot", "gemini", "grok", "opencode", "pi", "pi-0.73", "qwen"} {
		p, traces := loadTraces(t, version)
		for _, source := range sources() {
			for _, tr := range traces {
				if !source.applies(p, tr) {
					continue
				}
				name := version + "/" + source.name + "/" + tr.Situation
				t.Run(name, func(t *testing.T) {
					faults := replay(p, tr.without(source.removes)).faults
					if want := excuses()[name]; len(faults) != want.faults {
						t.Errorf("want %d faults (%s), got:\n%s", want.faults, want.reason, strings.Join(faults, "\n"))
					}
				})
			}
		}
	}
}

func TestHooksGivePromptReplyAndConversation(t *testing.T) {
	for _, p := range All() {
		_, traces := loadTraces(t, p.ID)
		plain := traces[slices.IndexFunc(traces, func(tr trace) bool { return tr.Situation == "plain" || tr.Situation == "plain-turn" })]
		played := replay(p, plain)
		// The OpenCode recording lacks the argument that holds the prompt, and Copilot sends no reply.
		if p.ID != "opencode" && !strings.Contains(played.prompt.Text, "plain") {
			t.Errorf("%s: prompt %q", p.ID, played.prompt.Text)
		}
		if reply := played.tracker.Status().LastMessage; p.ID != "copilot" && !strings.HasSuffix(strings.ToLower(reply), "done.") {
			t.Errorf("%s: last message %q", p.ID, reply)
		}
		if played.prompt.Conversation == "" || !played.fresh {
			t.Errorf("%s: conversation %q, fresh %t", p.ID, played.prompt.Conversation, played.fresh)
		}
	}
}

// The rule serves versions with no OSC 7501, which the conformance run lacks, so it meets recorded screens here.
func TestClaudesScreenRuleMatchesItsDialogsAlone(t *testing.T) {
	p, traces := loadTraces(t, "claude")
	dialogs := 0
	for _, tr := range slices.DeleteFunc(traces, func(tr trace) bool { return !tr.has(isOutput) }) {
		shown := screen.New(recordedSize, 0)
		for _, r := range tr.Records {
			if isOutput(r) {
				shown.Write([]byte(r.Data))
			} else if r.Kind == "expect" {
				matches := p.Rules.Dialogs[0].Pattern.MatchString(strings.Join(shown.Snapshot().Lines, "\n"))
				if matches != (r.State == "needs-input") {
					t.Errorf("%s at %.1f s is %s, and the rule says %t", tr.Situation, r.Seconds, r.State, matches)
				} else if matches {
					dialogs++
				}
			}
		}
	}
	if dialogs == 0 {
		t.Error("no recording shows a dialog")
	}
}

var recordedSize = vt.Size{Cols: 120, Rows: 36}

const shellPID = 1

// player stands in for the monitor, with the trace's times for a clock.
type player struct {
	provider *Provider
	tracker  *tracker.Tracker
	screen   *screen.Screen
	now      time.Time
	// pid is the latest agent process, and inFront says whether it has the terminal.
	pid             int
	inFront, killed bool
	hasScreen       bool
	prompt          Event
	fresh           bool

	// chimes holds the notifications since the last checkpoint, which expected lastState.
	chimes    []api.Attention
	lastState string
	faults    []string
}

func replay(p *Provider, tr trace) *player {
	start := time.Unix(1e9, 0)
	pl := &player{
		provider: p, tracker: tracker.New(start), now: start, pid: shellPID,
		screen: screen.New(recordedSize, 0), hasScreen: tr.has(isOutput),
	}
	pl.apply(tracker.Front{PID: shellPID})
	for _, r := range tr.Records {
		pl.waitUntil(start.Add(time.Duration(r.Seconds * float64(time.Second))))
		pl.play(r)
	}
	return pl
}

func (pl *player) apply(signal tracker.Signal) {
	if chime := pl.tracker.Apply(signal, pl.now).Announce; chime != "" {
		pl.chimes = append(pl.chimes, chime)
	}
}

func (pl *player) waitUntil(end time.Time) {
	for due := pl.tracker.Deadline(); !due.IsZero() && !due.After(end); due = pl.tracker.Deadline() {
		var tick tracker.Tick
		if pl.now = due; pl.tracker.WantsScreen(due) {
			shown := pl.screen.Snapshot()
			tick.Screen = &tracker.Screen{Lines: shown.Lines, CursorRow: shown.CursorRow}
		}
		pl.apply(tick)
	}
	if end.After(pl.now) {
		pl.now = end
	}
}

func (pl *player) play(r record) {
	switch {
	case r.Kind == "input":
		pl.press(r.Data)
	case r.Kind == "expect":
		pl.expect(r)
	case r.Kind == "output":
		pl.screen.Write([]byte(r.Data))
		pl.apply(tracker.Output{})
	case !pl.inFront:
	case r.Kind == "kill":
		pl.killed = true
		pl.leave(tracker.Exit{PID: pl.pid})
	case r.Kind == "hook":
		pl.hook(r)
	case r.Kind == "title":
		state, _ := ReadTitle(pl.provider, r.Title)
		pl.apply(tracker.Title{State: state})
	case isReport(r):
		report, _ := tracker.ParseReport(r.Data)
		pl.apply(tracker.Program{From: pl.pid, Report: report})
	case strings.HasPrefix(r.Data, "4;"):
		code, _ := strconv.Atoi(r.Data[2:3])
		pl.apply(tracker.Progress{From: pl.pid, Code: code})
	default:
		pl.apply(tracker.Alert{Text: r.Data})
	}
}

func (pl *player) hook(r record) {
	if event, ok := pl.provider.ReadEvent(r.Event, r.Payload); ok {
		if event.Step == tracker.Submit {
			pl.prompt = event
		}
		pl.fresh = pl.fresh || event.Fresh
		pl.apply(event.Event)
	}
}

func (pl *player) press(keys string) {
	pl.apply(tracker.Keys(input.Classify([]byte(keys))))
	switch {
	case keys == "\x1a":
		pl.leave(tracker.Pause{PID: pl.pid, Paused: true})
	case !pl.inFront && (keys == "fg\r" || strings.HasPrefix(keys, pl.provider.Command)):
		if keys != "fg\r" {
			pl.pid++
		}
		pl.inFront = true
		pl.apply(tracker.Front{PID: pl.pid, Name: pl.provider.Name, Kind: tracker.Agent, Rules: &pl.provider.Rules})
	}
}

func (pl *player) leave(why tracker.Signal) {
	pl.inFront = false
	pl.apply(why)
	pl.apply(tracker.Front{PID: shellPID})
}

// expect checks the state, the attention and the notifications since the last
// checkpoint. Then the user looks, and looks away.
func (pl *player) expect(r record) {
	if r.Note == "hook review prompt" && !pl.hasScreen {
		return
	}
	if r.Note == "agent has exited" {
		pl.leave(tracker.Exit{PID: pl.pid})
		pl.waitUntil(pl.now.Add(time.Second))
	}
	if pl.killed {
		r.State = "failed"
	}
	state, attention := api.StateIdle, api.AttentionNone
	switch r.State {
	case "working":
		state = api.StateWorking
	case "needs-input":
		state, attention = api.StateBlocked, api.AttentionNeedsInput
	case "finished", "failed":
		attention = api.Attention(r.State)
	}
	wantChimes := []api.Attention{attention}
	if attention == api.AttentionNone || r.State == pl.lastState && len(pl.chimes) == 0 {
		attention, wantChimes = api.AttentionNone, nil
	}
	if got := pl.tracker.Status(); got.State != state || got.Attention != attention || !slices.Equal(pl.chimes, wantChimes) {
		pl.faults = append(pl.faults, fmt.Sprintf("at %.1f s want %s, got %s/%s with chimes %v (%s)",
			r.Seconds, r.State, got.State, got.Attention, pl.chimes, got.Rule))
	}
	pl.chimes, pl.lastState = nil, r.State
	pl.apply(tracker.Focus(true))
	pl.apply(tracker.Focus(false))
}
