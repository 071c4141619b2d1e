package monitor

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/terminal/vt"
)

// player plays a trace to a real monitor. It acts the part of the shell and of the agent's process.
type player struct {
	*tab
	provider *agent.Provider
	// job is the latest agent process.
	job    int
	killed bool

	checkpoints []checkpoint
	// checked counts the changes that earlier checkpoints have covered.
	checked int
}

// checkpoint is a moment at which the recording says what the screen showed.
type checkpoint struct {
	record
	// fault says how the status was wrong, or is empty.
	fault string
}

// name is the checkpoint's time and expected state, such as "12.3s finished".
func (c checkpoint) name() string { return fmt.Sprintf("%.1fs %s", c.Seconds, c.State) }

func replay(provider *agent.Provider, tr trace) *player {
	pl := &player{tab: newSimulation().open("replay"), provider: provider}
	start := pl.clock.Now()
	for _, r := range tr.Records {
		at := start.Add(time.Duration(r.Seconds * float64(time.Second)))
		pl.clock.advance(at.Sub(pl.clock.Now()))
		pl.play(r)
	}
	return pl
}

func (pl *player) agentIsInFront() bool { return pl.terminal.foreground == pl.job }

func (pl *player) play(r record) {
	switch {
	case r.Kind == "input":
		pl.press(r.Data)
		pl.controlJob(r.Data)
	case r.Kind == "expect":
		pl.expect(r)
	case isOutput(r):
		pl.print(r.Data)
	case !pl.agentIsInFront():
	case r.Kind == "kill":
		pl.killed = true
		pl.endJob()
	case isHook(r):
		pl.hook(pl.job, pl.provider.ID, r.Event, r.Payload)
	case isTitle(r):
		pl.emit(vt.Title, r.Title)
	case isReport(r):
		pl.emit(vt.Status, r.Data)
	case r.Kind == "bell":
		pl.emit(vt.Bell, "")
	case strings.HasPrefix(r.Data, "4;"):
		pl.emit(vt.Progress, r.Data[2:])
	default:
		pl.emit(vt.Notification, r.Data)
	}
}

// controlJob does what the shell and the kernel did with a key.
func (pl *player) controlJob(keys string) {
	switch {
	case keys == "\x1a":
		pl.processes.setStopped(pl.job, true)
		pl.terminal.foreground = pl.terminal.shell
	case pl.agentIsInFront():
	case keys == "fg\r":
		pl.processes.setStopped(pl.job, false)
		pl.terminal.foreground = pl.job
	case strings.HasPrefix(keys, pl.provider.Command):
		pl.job = pl.launch(strings.Fields(keys)...)
	}
}

func (pl *player) endJob() {
	pl.terminal.foreground = pl.terminal.shell
	pl.processes.end(pl.job)
}

// expect adds a checkpoint. Then the user looks at the terminal, and looks away.
func (pl *player) expect(r record) {
	if r.Note == "agent has exited" {
		pl.endJob()
		pl.clock.advance(time.Second)
	}
	if pl.killed {
		r.State = "failed"
	}
	pl.checkpoints = append(pl.checkpoints, checkpoint{r, pl.judge(r.State)})
	pl.checked = len(pl.changes)
	pl.SetFocused(true)
	pl.SetFocused(false)
}

// judge compares the state, the attention and the chimes since the last checkpoint with what the screen showed.
func (pl *player) judge(shown string) (fault string) {
	var chimes []api.Attention
	for _, change := range pl.changes[pl.checked:] {
		if change.Announce != "" {
			chimes = append(chimes, change.Announce)
		}
	}
	state, attention := meaningOf(shown)
	isRepeat := len(pl.checkpoints) > 0 && pl.checkpoints[len(pl.checkpoints)-1].State == shown
	if isRepeat && len(chimes) == 0 {
		attention = api.AttentionNone // the user has already seen it
	}
	var wantChimes []api.Attention
	if attention != api.AttentionNone {
		wantChimes = []api.Attention{attention}
	}
	got := pl.Status()
	if got.State == state && got.Attention == attention && slices.Equal(chimes, wantChimes) {
		return ""
	}
	return fmt.Sprintf("got %s/%s with chimes %v (%s)", got.State, got.Attention, chimes, pl.tracked.Rule)
}

func meaningOf(shown string) (api.State, api.Attention) {
	switch shown {
	case "working":
		return api.StateWorking, api.AttentionNone
	case "needs-input":
		return api.StateBlocked, api.AttentionNeedsInput
	case "finished", "failed":
		return api.StateIdle, api.Attention(shown)
	}
	return api.StateIdle, api.AttentionNone
}
