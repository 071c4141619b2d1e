package notify

import (
	"testing"
	"time"

	"heed/backend/api"
)

func TestAReminderThatFallsDueInSilenceComesAfterIt(t *testing.T) {
	for name, silence := range map[string]func(b *bench, on bool){
		"do not disturb": func(b *bench, on bool) {
			settings := usual()
			settings.DoNotDisturb = on
			b.Configure(settings)
		},
		"muted": func(b *bench, on bool) {
			terminal := asking("a")
			terminal.Muted = on
			b.Observe(terminal)
		},
	} {
		t.Run(name, func(t *testing.T) {
			onBench(t, func(b *bench) {
				b.Observe(asking("a"))
				silence(b, true)
				time.Sleep(time.Hour)
				b.want()
				silence(b, false)
				time.Sleep(time.Millisecond)
				b.want(reminder()...)
				time.Sleep(time.Hour)
				b.want()
			})
		})
	}
}

func TestASecondRequestHasItsOwnReminder(t *testing.T) {
	onBench(t, func(b *bench) {
		b.announce(asking("a"))
		time.Sleep(time.Hour)
		b.announce(asking("a"))
		b.take()
		time.Sleep(599 * time.Second)
		b.want()
		time.Sleep(time.Second)
		b.want(append(reminder(), "withdraw a")...)
	})
}

func TestABannerBehindARelayNamesItAndNoLocalFolder(t *testing.T) {
	got := compose(api.Terminal{AgentName: "Codex", Cwd: "/home/me/shop", Relay: "ssh"}, api.AttentionNeedsInput, false)
	if got.Body != "Codex via ssh needs input" || got.Cwd != "" || got.Relay != "ssh" {
		t.Errorf("the notification is %+v", got)
	}
}
