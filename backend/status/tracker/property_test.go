package tracker

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/sys/lazyregexp"
)

// chaos makes signals in any order, also in orders that no real program gives.
type chaos struct {
	*rand.Rand
	*rig
	rules Rules
}

func pick[T any](c *chaos, choices ...T) T { return choices[c.IntN(len(choices))] }

func newChaos(seed uint64) *chaos {
	c := &chaos{Rand: rand.New(rand.NewPCG(seed, 0)), rig: newRig()}
	// It has one real agent's rules, or now and then those of all at once.
	ids := slices.Sorted(maps.Keys(AgentRules))
	c.rules = AgentRules[pick(c, ids...)]
	if c.IntN(3) == 0 {
		c.rules.Own, c.rules.Dialogs = nil, nil
		for _, id := range ids {
			c.rules.Own = append(c.rules.Own, AgentRules[id].Own...)
			c.rules.Dialogs = append(c.rules.Dialogs, AgentRules[id].Dialogs...)
		}
	}
	c.rules.SilentKeys, c.rules.TitleSpins = c.IntN(2) == 0, c.IntN(2) == 0
	// The screen rules keep their times, and match what step prints.
	c.rules.Dialogs = slices.Clone(c.rules.Dialogs)
	for i := range c.rules.Dialogs {
		c.rules.Dialogs[i].Pattern = lazyregexp.New("Plan")
	}
	if c.rules.FailureLine != nil {
		c.rules.FailureLine = lazyregexp.New("! (.+)")
	}
	return c
}

// step returns the signal that it applied, or nil if it only printed or waited.
func (c *chaos) step() Signal {
	pid := pick(c, agentPID, agentPID, scriptPID)
	var signal Signal
	switch c.IntN(12) {
	case 0:
		signal = pick(c, agentWith(c.rules), agentWith(c.rules), prompt, script, Front{PID: scriptPID, Kind: Relay, Rules: &c.rules})
	case 1:
		signal = pick[Signal](c, Exit{pid}, Pause{pid, true}, Pause{pid, false}, Focus(c.IntN(4) == 0), Alert{}, CommandEnd{c.IntN(2)})
	case 2:
		misleading := pick(c, "working:msg="+encoded("1 shell still running"), "blocked:kind=auth:msg="+encoded("API Error"))
		signal = saidBy(pid, pick(c, "idle", "working", "blocked", "done", "error", "clear", "clear", misleading)+pick(c, "", "", ":id=a"))
	case 3:
		signal = pick[Signal](c, Plain{pid, pick(c, api.PlainBusy, api.PlainIdle, api.PlainAwaiting)}, Progress{pid, c.IntN(4)})
	case 4, 5, 6:
		signal = Event{Step: Step(1 + c.IntN(int(ChildStop))), Child: pick(c, "", "", "", "a")}
	case 7:
		signal = pick(c, titleWorking, titleBlocked, titleIdle, Title{api.StateUnknown})
	case 8:
		signal = pick(c, enter, escape, arrow, types("y"), types("/clear"))
	case 9:
		pick(c, spins(time.Second), shows("Sure? [y/n]"), shows("Plan"), shows("! 500"), shows(">"))(c.rig)
	default:
		c.wait(pick(c, time.Millisecond, 300*time.Millisecond, 2*time.Second, time.Minute))
	}
	if signal != nil {
		c.apply(signal)
	}
	return signal
}

const (
	propertyRuns  = 1500
	propertySteps = 60
)

func TestNoOrderOfSignalsLeavesADeadProgramWorkingOrRingsTwice(t *testing.T) {
	for seed := range uint64(propertyRuns) {
		c, rung, history := newChaos(seed), map[int]bool{}, ""
		c.onResult = func(result Result) {
			status := c.tracker.Status()
			if result.Announce != "" && result.Announce != status.Attention {
				t.Fatalf("seed %d: rang %s with %+v after%s", seed, result.Announce, status, history)
			}
			if result.Announce == finished || result.Announce == failed {
				if rung[status.Turn] {
					t.Fatalf("seed %d: turn %d rang twice after%s", seed, status.Turn, history)
				}
				rung[status.Turn] = true
			}
		}
		for range propertySteps {
			signal := c.step()
			history += fmt.Sprintf("\n%T%v", signal, signal)
		}
		for _, signal := range []Signal{Exit{agentPID}, Exit{scriptPID}, prompt} {
			c.apply(signal)
		}
		c.wait(time.Second)
		if status := c.tracker.Status(); status.State == api.StateWorking || status.State == api.StateBlocked {
			t.Fatalf("seed %d: %+v with every program dead, after%s", seed, status, history)
		}
		if c.wait(time.Minute); !c.tracker.Deadline().IsZero() {
			t.Fatalf("seed %d: an idle terminal still has a timer, after%s", seed, history)
		}
	}
}

// Each source tells of the same turn, in its own order, shuffled among the others'.
func TestOneTurnToldByEverySourceRingsOnce(t *testing.T) {
	for seed := range uint64(propertyRuns) {
		c := newChaos(seed)
		c.rules.Dialogs = nil
		starts := []Signal{says("working"), submit, titleWorking}
		ends := []Signal{says("done"), finish, titleIdle}
		if c.IntN(2) == 0 {
			starts, ends = starts[1:], ends[1:] // OSC 7501 is silent
		}
		ends = append(ends, Alert{}, Event{Step: Rest})
		c.apply(agentWith(c.rules))
		for _, signals := range [][]Signal{starts, ends} {
			c.Shuffle(len(signals), func(i, j int) { signals[i], signals[j] = signals[j], signals[i] })
			for _, signal := range signals {
				c.wait(time.Duration(c.IntN(200)) * time.Millisecond)
				c.apply(signal)
			}
			c.wait(time.Second)
		}
		if c.wait(time.Hour); len(c.chimes) != 1 || c.chimes[0] != finished {
			t.Fatalf("seed %d: %v then %v rang %v", seed, starts, ends, c.chimes)
		}
	}
}

// The same signals are given to two trackers, of which one is asked for a decision at every step.
func TestDecidingChangesNothing(t *testing.T) {
	for seed := range uint64(propertyRuns / 10) {
		asked, left := newChaos(seed), newChaos(seed)
		for range propertySteps {
			asked.step()
			left.step()
			asked.tracker.now, asked.tracker.knownAt = asked.tracker.now.Add(time.Hour), asked.tracker.knownAt.Add(time.Hour)
			asked.tracker.decide()
			asked.tracker.now, asked.tracker.knownAt = left.tracker.now, left.tracker.knownAt
			if got, want := describe(asked.tracker), describe(left.tracker); got != want {
				t.Fatalf("seed %d: got\n%s\nwant\n%s", seed, got, want)
			}
		}
	}
}

func describe(t *Tracker) string {
	facts := []any{t.status, t.terminal, t.wakeAt}
	for _, p := range t.processes {
		facts = append(facts, p.program, p.hooks, p.title, p.guess, p.ending, p.shown, p.turn)
	}
	return fmt.Sprint(facts...)
}
