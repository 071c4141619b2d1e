package conformance

import (
	"fmt"
	"slices"
	"time"

	"heed/backend/api"
)

// How soon Heed must agree, counted from the moment that the screen or the model shows the truth.
const (
	promptly  = time.Second     // a dialog opens, or work begins
	afterKey  = 2 * time.Second // an interrupt or a denial
	afterTurn = 5 * time.Second // room to make sure that nothing follows
)

// How long Heed must then go on agreeing: longest where a late, false chime is likeliest.
const (
	shortWatch = 500 * time.Millisecond
	longWatch  = 2500 * time.Millisecond
)

// truth is what Heed should say at a checkpoint.
type truth struct {
	states    []api.State
	attention api.Attention
	// chimes lists the right numbers of notifications since the checkpoint before, all of the kind attention.
	chimes        []int
	within, watch time.Duration
	// gone is set once the agent has left the tab.
	gone bool
}

var (
	working    = truth{states: []api.State{api.StateWorking}, attention: api.AttentionNone, chimes: []int{0}, within: promptly, watch: shortWatch}
	needsInput = truth{states: []api.State{api.StateBlocked}, attention: api.AttentionNeedsInput, chimes: []int{1}, within: promptly, watch: shortWatch}
	finished   = truth{states: []api.State{api.StateIdle}, attention: api.AttentionFinished, chimes: []int{1}, within: afterTurn, watch: shortWatch}
	failed     = truth{states: []api.State{api.StateIdle}, attention: api.AttentionFailed, chimes: []int{1}, within: afterTurn, watch: shortWatch}
	quiet      = truth{states: []api.State{api.StateIdle}, attention: api.AttentionNone, chimes: []int{0}, within: afterKey, watch: longWatch}
)

func (t truth) chiming(counts ...int) truth { t.chimes = counts; return t }

func (t truth) watchedLong() truth { t.watch = longWatch; return t }

// withoutAgent wants no agent named. It allows unknown beside idle, which is as true of a shell at its prompt.
func (t truth) withoutAgent() truth {
	t.states = []api.State{api.StateIdle, api.StateUnknown}
	t.gone = true
	return t
}

// fault says how what Heed shows differs from the truth, or is empty.
func (t truth) fault(agent string, terminal api.Terminal, chimes []api.Attention) string {
	if t.gone {
		agent = ""
	}
	switch {
	case !slices.Contains(t.states, terminal.State) || terminal.Attention != t.attention:
		return fmt.Sprintf("%s/%s, not %s/%s", terminal.State, terminal.Attention, t.states[0], t.attention)
	case !slices.Contains(t.chimes, len(chimes)) || slices.ContainsFunc(chimes, func(kind api.Attention) bool { return kind != t.attention }):
		return fmt.Sprintf("notifications %v, not %d", chimes, t.chimes[0])
	case terminal.Agent != agent:
		return fmt.Sprintf("labelled %q", terminal.Agent)
	}
	return ""
}
