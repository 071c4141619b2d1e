package notify

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"heed/backend/api"
	"heed/backend/sys/memo"
)

// bench is a Notifier on a fake clock, with a desktop and a window that only record.
type bench struct {
	*Notifier
	t *testing.T

	mu       sync.Mutex
	log      []string
	noWindow bool
	hung     bool
	panics   bool
}

func usual() api.Settings { return api.Settings{Banners: true, Sound: true, RemindAfterSeconds: 600} }

func onBench(t *testing.T, test func(b *bench)) {
	synctest.Test(t, func(t *testing.T) {
		b := &bench{t: t}
		b.launch(memo.InMemory())
		test(b)
	})
}

func (b *bench) launch(memos *memo.Store) {
	b.Notifier = newNotifier(Options{
		Window: b.window, Memos: memos,
		OnNotify: func(n api.Notification) { b.record("notify " + n.Body) },
		Report:   func(problem string, _ error) { b.record(problem) },
	}, b)
	b.t.Cleanup(b.Close)
	b.Configure(usual())
}

func (b *bench) record(line string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.log = append(b.log, line)
}

func (b *bench) window(event api.Event) bool {
	if !b.noWindow {
		b.record(string(event.Type) + " " + event.TerminalID)
	}
	return !b.noWindow
}

func (b *bench) deliver(ctx context.Context, line string) error {
	if b.panics {
		panic("a bug")
	}
	if b.record(line); b.hung {
		<-ctx.Done()
	}
	return ctx.Err()
}

func (b *bench) banner(ctx context.Context, _ starter, n api.Notification) (func(), error) {
	title := n.Title
	return func() { <-ctx.Done(); b.record("desktop withdraw " + title) }, b.deliver(ctx, "desktop banner "+title)
}

func (b *bench) chime(ctx context.Context, _ starter, kind api.Attention) error {
	return b.deliver(ctx, "chime "+string(kind))
}

func (b *bench) command(ctx context.Context, _ starter, line string, n api.Notification, _ io.Writer) error {
	return b.deliver(ctx, "command "+line+" "+n.TerminalID)
}

func (b *bench) take() []string {
	synctest.Wait()
	b.mu.Lock()
	defer b.mu.Unlock()
	log := b.log
	b.log = nil
	return log
}

// want compares what has happened since the last call, in any order.
func (b *bench) want(lines ...string) {
	b.t.Helper()
	if got := b.take(); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(lines))) {
		b.t.Errorf("got %q, want %q", got, lines)
	}
}

func (b *bench) wantCounts(counts map[string]int) {
	b.t.Helper()
	log := "\n" + strings.Join(b.take(), "\n")
	for prefix, want := range counts {
		if got := strings.Count(log, "\n"+prefix); got != want {
			b.t.Errorf("%d of %q, want %d", got, prefix, want)
		}
	}
}

func (b *bench) announce(t api.Terminal) { b.Announce(t, t.Attention) }

func terminal(id string, state api.State, attention api.Attention) api.Terminal {
	return api.Terminal{ID: id, Title: id, Activity: api.Activity{State: state, Attention: attention}}
}

func finished(id string) api.Terminal { return terminal(id, api.StateIdle, api.AttentionFinished) }
func asking(id string) api.Terminal   { return terminal(id, api.StateBlocked, api.AttentionNeedsInput) }

func TestABannerNamesTheTabTheAgentAndWhatItSaid(t *testing.T) {
	for _, c := range []struct {
		agent, detail string
		kind          api.Attention
		outcome       api.Outcome
		body          string
	}{
		{"", "", api.AttentionFinished, "", "Terminal finished"},
		{"", "make", api.AttentionFinished, api.OutcomeEnded, "Terminal ended: make"},
		{"Codex", "<b>Done</b>\n\x00\x1b\xff", api.AttentionFinished, "", "Codex finished: <b>Done</b> \ufffd"},
		{"Claude Code", "approve Bash: ls", api.AttentionNeedsInput, api.OutcomeEnded, "Claude Code needs input: approve Bash: ls"},
		{"pi", strings.Repeat("é", 999), api.AttentionFailed, "", "pi failed: " + strings.Repeat("é", maxDetail-1) + "…"},
	} {
		got := compose(api.Terminal{Title: "fix\alogin", AgentName: c.agent, Outcome: c.outcome, Activity: api.Activity{Detail: c.detail}}, c.kind, false)
		if got.Title != "fix login" || got.Body != c.body {
			t.Errorf("got %q, %q; want %q", got.Title, got.Body, c.body)
		}
	}
}

func TestABannerIsWithdrawnOnceItNoLongerHolds(t *testing.T) {
	muted := finished("a")
	muted.Muted = true
	for name, end := range map[string]func(*bench){
		"seen":           func(b *bench) { b.Observe(terminal("a", api.StateIdle, api.AttentionNone)) },
		"focused":        func(b *bench) { b.SetFocused("a", true) },
		"closed":         func(b *bench) { b.Closed("a") },
		"muted":          func(b *bench) { b.Observe(muted) },
		"do not disturb": func(b *bench) { b.Configure(api.Settings{Banners: true, DoNotDisturb: true}) },
	} {
		for _, place := range []string{"", "desktop "} {
			t.Run(place+name, func(t *testing.T) {
				onBench(t, func(b *bench) {
					b.noWindow = place != ""
					b.announce(finished("a"))
					b.Observe(finished("a"))
					b.Observe(terminal("b", api.StateIdle, api.AttentionNone))
					b.want("notify Terminal finished", place+"banner a", "chime finished")
					end(b)
					end(b)
					b.want(place + "withdraw a")
				})
			})
		}
	}
}

func TestATerminalHasOneBannerAtATime(t *testing.T) {
	onBench(t, func(b *bench) {
		b.announce(finished("a"))
		b.take()
		b.announce(finished("a"))
		if got, want := b.take(), []string{"notify Terminal finished", "withdraw a", "banner a"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestTenAgentsThatFinishInOneSecondGiveOneChime(t *testing.T) {
	onBench(t, func(b *bench) {
		for i := range 10 {
			b.announce(finished(fmt.Sprint(i)))
			time.Sleep(100 * time.Millisecond)
		}
		b.announce(asking("another kind"))
		b.wantCounts(map[string]int{"chime finished": 1, "chime needs_input": 1, "banner": 11, "notify": 11})
		time.Sleep(time.Second)
		b.announce(finished("later"))
		b.wantCounts(map[string]int{"chime finished": 1})
	})
}

func TestEachOutletHasItsSwitch(t *testing.T) {
	const notified = "notify Terminal finished"
	for _, c := range []struct {
		settings api.Settings
		muted    bool
		want     []string
	}{
		{api.Settings{Banners: true}, false, []string{notified, "banner a"}},
		{api.Settings{Sound: true}, false, []string{notified, "chime finished"}},
		{api.Settings{NotifyCommand: "ntfy"}, false, []string{notified, "command ntfy a"}},
		{api.Settings{Banners: true, Sound: true, NotifyCommand: "ntfy", DoNotDisturb: true}, false, nil},
		{api.Settings{Banners: true, Sound: true, NotifyCommand: "ntfy"}, true, nil},
	} {
		onBench(t, func(b *bench) {
			b.Configure(c.settings)
			terminal := finished("a")
			terminal.Muted = c.muted
			b.announce(terminal)
			b.want(c.want...)
		})
	}
}

func reminder() []string {
	return []string{"notify Terminal still needs input", "banner a", "chime needs_input"}
}

func TestAnAgentLeftBlockedGetsOneReminderForEachWait(t *testing.T) {
	onBench(t, func(b *bench) {
		for range 2 {
			b.announce(asking("a"))
			b.take()
			time.Sleep(599 * time.Second)
			b.Observe(asking("a"))
			b.want()
			time.Sleep(time.Second)
			b.want(append(reminder(), "withdraw a")...)
			b.Observe(asking("a"))
			time.Sleep(24 * time.Hour)
			b.want()
			b.Observe(terminal("a", api.StateWorking, api.AttentionNone))
			b.want("withdraw a")
		}
	})
}

func TestTheReminderCountsFromWhenTheUserLookedAway(t *testing.T) {
	onBench(t, func(b *bench) {
		seen := terminal("a", api.StateBlocked, api.AttentionNone)
		b.SetFocused("a", true)
		b.Observe(seen)
		time.Sleep(time.Hour)
		b.SetFocused("a", false)
		time.Sleep(599 * time.Second)
		b.want()
		time.Sleep(time.Second)
		b.want(reminder()...)
		b.Observe(seen)
		b.want()
		b.SetFocused("a", true)
		b.want("withdraw a")
	})
}

func TestNoReminderComesOnceItHasNoPurpose(t *testing.T) {
	for _, end := range []func(*bench){
		func(b *bench) { b.Observe(terminal("a", api.StateWorking, api.AttentionNone)) },
		func(b *bench) { b.Closed("a") },
		func(b *bench) { b.Configure(api.Settings{Banners: true}) },
		func(b *bench) { b.Close() },
	} {
		onBench(t, func(b *bench) {
			b.Observe(asking("a"))
			end(b)
			time.Sleep(24 * time.Hour)
			b.want()
		})
	}
}

func TestHungDeliveriesHoldUpNothingAndStayBounded(t *testing.T) {
	onBench(t, func(b *bench) {
		b.hung, b.noWindow = true, true
		b.Configure(api.Settings{Banners: true, Sound: true, NotifyCommand: "slow"})
		for i := range 200 {
			b.announce(finished(fmt.Sprint(i)))
			time.Sleep(chimeGap)
		}
		b.wantCounts(map[string]int{"notify": 200, "chime": 1, "desktop banner": maxBanners, "command": maxCommands})
	})
}
