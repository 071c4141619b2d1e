package autotitle_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"heed/backend/feature/autotitle"
	"heed/backend/sys/guard"
	"heed/backend/sys/memo"
)

func TestATitleIsTheFirstLineWithText(t *testing.T) {
	const family = "👨‍👩‍👧"
	for reply, want := range map[string]string{
		"fix login":                          "fix login",
		"\n \r\n\x07\n  fix login \r\nor so": "fix login",
		"fix\tlo\x1bg\u009bi\u202en\x00":     "fix login",
		"<think>\nhm\n</think>\n\nfix login": "fix login",
		"Hm, a login.\n</think>\nfix login":  "fix login",
		"<think>never done":                  "",
		" \n\t":                              "",
		"z" + strings.Repeat("\u0301", 5000): "",
		strings.Repeat("x", 40):              strings.Repeat("x", 40),
		strings.Repeat("x", 41):              strings.Repeat("x", 39) + "…",
		strings.Repeat("語", 41):              strings.Repeat("語", 39) + "…",
		strings.Repeat("e\u0301", 40):        strings.Repeat("e\u0301", 40),
		strings.Repeat(family, 41):           strings.Repeat(family, 39) + "…",
	} {
		if got := autotitle.FromReply(reply); got != want {
			t.Errorf("%.60q gave %q", reply, got)
		}
	}
}

// bench is Titles with a model that takes a second, in a bubble where time is free.
type bench struct {
	*autotitle.Titles

	t     *testing.T
	reply autotitle.Model
	memos *memo.Store

	mu        sync.Mutex
	shown     string
	asked     []string
	cancelled int
	problems  []string
}

func onBench(t *testing.T, test func(b *bench)) {
	synctest.Test(t, func(t *testing.T) {
		b := &bench{t: t, reply: func(context.Context, string) (string, error) { return "a title", nil }}
		b.memos = memo.InMemory()
		b.launch()
		test(b)
		b.Stop()
		if len(b.problems) > 0 {
			t.Errorf("the problems are %q", b.problems)
		}
	})
}

func (b *bench) launch() {
	show := func(_, text string) { b.locked(func() { b.shown = text }) }
	report := func(problem string, _ error) { b.locked(func() { b.problems = append(b.problems, problem) }) }
	b.Titles = autotitle.NewTitles(show, func(error) {}, b.memos, guard.New("auto-titles", report))
	b.SetModel(b.model)
}

func (b *bench) locked(do func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	do()
}

func (b *bench) model(ctx context.Context, text string) (string, error) {
	b.locked(func() { b.asked = append(b.asked, text) })
	select {
	case <-time.After(time.Second):
		return b.reply(ctx, text)
	case <-ctx.Done():
		b.locked(func() { b.cancelled++ })
		return "too late", nil
	}
}

func (b *bench) at(conversation autotitle.Conversation) {
	b.Observe(autotitle.Change{TerminalID: "t", Conversation: conversation})
}

func (b *bench) say(conversation autotitle.Conversation, prompt string) {
	b.Observe(autotitle.Change{TerminalID: "t", Conversation: conversation, Prompt: prompt, Fresh: true})
	synctest.Wait()
}

// expect lets every request end, and checks the title and how many requests there have been.
func (b *bench) expect(shown string, requests int) {
	b.t.Helper()
	time.Sleep(time.Hour)
	b.locked(func() {
		if b.shown != shown || len(b.asked) != requests {
			b.t.Errorf("the title is %q after %d requests, want %q after %d", b.shown, len(b.asked), shown, requests)
		}
	})
}

var (
	first   = autotitle.Conversation{AgentPID: 10, ID: "first"}
	second  = autotitle.Conversation{AgentPID: 10, ID: "second"}
	noAgent = autotitle.Conversation{}
)

func TestAConversationGetsOneShotAndNothingWaitsForIt(t *testing.T) {
	onBench(t, func(b *bench) {
		start := time.Now()
		b.say(first, "one")
		b.say(first, "two")
		if time.Since(start) > 0 {
			b.t.Error("a step waited for the model")
		}
		b.expect("a title", 1)
		b.say(first, "three")
		b.expect("a title", 1)
	})
}

func TestWhitespaceDoesNotUseTheShot(t *testing.T) {
	onBench(t, func(b *bench) {
		b.say(first, " \n\t\u00a0")
		b.expect("", 0)
		b.say(first, "one")
		b.expect("a title", 1)
	})
}

func TestAResumedConversationNeverFires(t *testing.T) {
	onBench(t, func(b *bench) {
		b.Observe(autotitle.Change{TerminalID: "t", Conversation: first, Prompt: "go on"})
		b.expect("", 0)
	})
}

func TestAMessageSentWhileOffIsNeverSentOn(t *testing.T) {
	onBench(t, func(b *bench) {
		b.SetModel(nil)
		b.say(first, "one")
		b.SetModel(b.model)
		b.say(first, "two")
		b.expect("", 0)
	})
}

func TestAFailureLeavesTheTitleAndIsNotRetried(t *testing.T) {
	for name, reply := range map[string]autotitle.Model{
		"an error":       func(context.Context, string) (string, error) { return "half", errors.New("no") },
		"an empty reply": func(context.Context, string) (string, error) { return "\n ", nil },
		"a time-out":     func(ctx context.Context, _ string) (string, error) { <-ctx.Done(); return "late", nil },
	} {
		t.Run(name, func(t *testing.T) {
			onBench(t, func(b *bench) {
				b.reply = reply
				b.say(first, "one")
				b.expect("", 1)
				b.say(first, "two")
				b.expect("", 1)
			})
		})
	}
}

func TestATitleShowsOnlyWhileItsConversationIsInFront(t *testing.T) {
	onBench(t, func(b *bench) {
		b.say(first, "one")
		for _, other := range []autotitle.Conversation{noAgent, second, {AgentPID: 11, ID: first.ID}} {
			b.at(other)
			b.expect("", 1)
			b.at(first)
			b.expect("a title", 1)
		}
		b.say(second, "two")
		b.expect("a title", 2)
	})
}

func TestClosingStoppingAndTurningOffCancelTheRequest(t *testing.T) {
	for name, end := range map[string]func(*bench){
		"closing": func(b *bench) { b.Closed("t") }, "stopping": (*bench).Stop, "turning off": func(b *bench) { b.SetModel(nil) },
	} {
		t.Run(name, func(t *testing.T) {
			onBench(t, func(b *bench) {
				b.say(first, "one")
				end(b)
				b.expect("", 1)
				b.locked(func() {
					if b.cancelled != 1 {
						b.t.Error("the request ran on")
					}
				})
			})
		})
	}
}

func TestManyAgentsAtOnceTakeTurns(t *testing.T) {
	onBench(t, func(b *bench) {
		for pid := range 20 {
			b.say(autotitle.Conversation{AgentPID: pid + 1}, "one")
		}
		b.locked(func() {
			if len(b.asked) != 4 {
				b.t.Errorf("%d requests run at once", len(b.asked))
			}
		})
		b.expect("a title", 20)
	})
}

func TestOnlyTheStartOfALongMessageIsSent(t *testing.T) {
	var sent string
	_, err := autotitle.Ask(t.Context(), func(_ context.Context, text string) (string, error) {
		sent = text
		return "a title", nil
	}, strings.Repeat("語", 2*autotitle.MaxMessage))
	if want := "<message>\n" + strings.Repeat("語", autotitle.MaxMessage) + "\n</message>"; err != nil || sent != want {
		t.Errorf("%d bytes were sent, want %d: %v", len(sent), len(want), err)
	}
}
