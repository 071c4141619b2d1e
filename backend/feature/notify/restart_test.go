package notify

import (
	"testing"
	"testing/synctest"
	"time"

	"heed/backend/api"
)

// restart is a planned one. The new notifier has heard of no terminal yet.
func (b *bench) restart() {
	b.HandOver()
	synctest.Wait()
	b.launch(b.dispatch.options.Memos)
}

func TestTheWindowsBannerIsWithdrawnByTheNextDaemonAndNotRepeated(t *testing.T) {
	for name, end := range map[string]func(*bench){
		"seen": func(b *bench) {
			b.Observe(finished("a"))
			b.want()
			b.Observe(terminal("a", api.StateIdle, api.AttentionNone))
		},
		"cleared in the gap":   func(b *bench) { b.Observe(terminal("a", api.StateWorking, api.AttentionNone)) },
		"it did not come back": func(b *bench) { b.KeepOnly(func(string) bool { return false }) },
	} {
		t.Run(name, func(t *testing.T) {
			onBench(t, func(b *bench) {
				b.announce(finished("a"))
				b.take()
				b.restart()
				b.want()
				end(b)
				b.want("withdraw a")
				if left := b.dispatch.options.Memos.Names(""); len(left) > 0 {
					t.Errorf("the memos %q are left", left)
				}
			})
		})
	}
}

func TestAReminderKeepsItsTimeOverRestartsAndComesOnce(t *testing.T) {
	onBench(t, func(b *bench) {
		b.announce(asking("a"))
		b.take()
		time.Sleep(400 * time.Second)
		b.restart()
		b.Observe(asking("a"))
		time.Sleep(199 * time.Second)
		b.want()
		time.Sleep(time.Second)
		b.want(append(reminder(), "withdraw a")...)
		b.restart()
		b.Observe(asking("a"))
		time.Sleep(24 * time.Hour)
		b.want()
	})
}

func TestAPanicCostsOneDeliveryAndRaisesAProblem(t *testing.T) {
	onBench(t, func(b *bench) {
		b.Configure(api.Settings{Banners: true, Sound: true, NotifyCommand: "ntfy"})
		b.noWindow, b.panics = true, true
		for range maxBanners + 1 { // more than there are of any worker
			b.announce(finished("a"))
			time.Sleep(chimeGap)
		}
		b.wantCounts(map[string]int{"panic-notifications": 1})
		b.panics = false
		b.announce(finished("b"))
		b.want("notify Terminal finished", "desktop banner b", "chime finished", "command ntfy b")
	})
}
