package autotitle_test

import (
	"context"
	"slices"
	"testing"
)

func (b *bench) restart() {
	b.Stop()
	b.launch()
}

func TestEachConversationKeepsItsTitleOverARestartAndIsNotTitledAgain(t *testing.T) {
	onBench(t, func(b *bench) {
		b.say(first, "one")
		b.expect("a title", 1)
		b.restart()
		b.at(second)
		b.expect("", 1)
		b.say(first, "two")
		b.expect("a title", 1)
		b.Closed("t")
		if left := b.memos.Names(""); len(left) > 0 {
			t.Errorf("the memos %q are left", left)
		}
	})
}

func TestARequestThatARestartCutsShortGetsOneMoreTry(t *testing.T) {
	for restarts, title := range map[int]string{1: "a title", 3: ""} {
		onBench(t, func(b *bench) {
			b.say(first, "one")
			for range restarts {
				b.restart()
				b.say(first, "two")
			}
			b.expect(title, 2)
			if b.asked[0] != b.asked[1] {
				t.Errorf("it asked %q", b.asked)
			}
		})
	}
}

func TestARequestThatTheUserCancelledIsNotSentByTheNextDaemon(t *testing.T) {
	onBench(t, func(b *bench) {
		b.say(first, "one")
		b.SetModel(nil)
		b.restart()
		b.at(first)
		b.expect("", 1)
	})
}

func TestAPanicCostsOneTitleAndRaisesAProblem(t *testing.T) {
	onBench(t, func(b *bench) {
		works := b.reply
		b.reply = func(context.Context, string) (string, error) { panic("a bug") }
		b.say(first, "one")
		b.expect("", 1)
		b.reply = works
		b.say(second, "two")
		b.expect("a title", 2)
		if !slices.Equal(b.problems, []string{"panic-auto-titles"}) {
			t.Errorf("the problems are %q", b.problems)
		}
		b.problems = nil
	})
}
