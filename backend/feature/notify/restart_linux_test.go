package notify

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

// realDaemon is the heed program on a session's bus, with the session's sound player.
func (s *session) realDaemon(config string) *testkit.Daemon {
	return testkit.Start(s.t, testkit.WithConfig(config), testkit.WithEnv(
		fmt.Sprint("DBUS_SESSION_BUS_ADDRESS=", s.bus.Load()), "PATH="+s.home+":/usr/bin:/bin", "OUT="+s.home))
}

func ask(d *testkit.Daemon, name string) string {
	id := d.Open(api.NewTerminal{Name: name, Command: []string{"sh", "-c", `printf '\033]7501;state=blocked\033\\'; read a; printf '\033]7501;state=working\033\\'; read b`}})
	d.AwaitStatus(id, api.StateBlocked, api.AttentionNeedsInput)
	return id
}

func eachEnd(t *testing.T, test func(s *session, end func(*testkit.Daemon))) {
	t.Parallel()
	for name, end := range map[string]func(*testkit.Daemon){"restart": (*testkit.Daemon).Restart, "crash": (*testkit.Daemon).Crash} {
		t.Run(name, func(t *testing.T) { test(newSession(t, api.Settings{}), end) })
	}
}

func TestAHelpersBannerOutlivesTheDaemonUntilItsMarkClearsOrHeedStops(t *testing.T) {
	eachEnd(t, func(s *session, end func(*testkit.Daemon)) {
		const a, b, c = "Heed|a|Terminal needs input", "Heed|b|Terminal needs input", "Heed|c|Terminal needs input"
		srv := s.serve(nil)
		d := s.realDaemon("sound = false")
		first := ask(d, "a")
		s.eventually("the first banner", srv.saw(a))
		ask(d, "b")
		s.eventually("the second banner", srv.saw(a, b))
		end(d)
		last := ask(d, "c")
		s.eventually("a new banner, and nothing else", srv.saw(a, b, c))
		d.Type(first, "\r")
		s.eventually("the first is withdrawn", srv.saw(a, b, c, "closed 1"))
		d.Type(last, "\r")
		s.eventually("the last is withdrawn", srv.saw(a, b, c, "closed 1", "closed 3"))
		d.Stop()
		s.eventually("the second is withdrawn", srv.saw(a, b, c, "closed 1", "closed 3", "closed 2"))
	})
}

func TestDeliveriesThatAreQueuedOrUnderWayGoThroughOnce(t *testing.T) {
	eachEnd(t, func(s *session, end func(*testkit.Daemon)) {
		const gate, commands = `until [ -e $OUT/open ]; do sleep 0.05; done`, maxCommands + 2
		count := func(file string) int { return strings.Count(s.read(file), "\n") }
		s.installPlayer("cat >/dev/null; echo >> $OUT/playing; " + gate + "; echo >> $OUT/played")
		d := s.realDaemon("banners = false\nnotifyCommand = 'echo >> $OUT/begun; " + gate + "; echo a warning >&2; cat >> $OUT/told'")
		s.t.Cleanup(func() { _ = os.WriteFile(s.home+"/open", nil, 0o600) })
		for i := range commands {
			ask(d, fmt.Sprint("tab", i))
		}
		s.eventually("a chime and commands are under way", func() bool { return count("playing") == 1 && count("begun") == maxCommands })
		end(d)
		s.must(os.WriteFile(s.home+"/open", nil, 0o600))
		ask(d, "last")
		s.eventually("all have gone through", func() bool {
			return count("told") > commands && count("played") >= len(melody(api.AttentionNeedsInput))
		})
		d.Stop()
		for i := range commands {
			if told := strings.Count(s.read("told"), fmt.Sprint("tab", i)); told != 1 || count("begun") != commands+1 {
				s.t.Errorf("of %d commands, %d told of tab %d", count("begun"), told, i)
			}
		}
	})
}

func TestACommandOfTheLastDaemonEndsWhenHeedStops(t *testing.T) {
	s := newSession(t, api.Settings{})
	d := s.realDaemon("banners = false\nsound = false\nnotifyCommand = 'echo $$ > $OUT/pid; exec sleep 600'")
	ask(d, "a")
	s.eventually("the command", func() bool { return s.read("pid") != "" })
	d.Restart()
	d.Stop()
	s.wantHangEnded()
}
