package release

import (
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

// outdated is a machine on which a release with no holder still runs, after an update.
func outdated(t *testing.T, release, current build, options ...testkit.Option) *machine {
	m := newMachine(t, release, options...)
	m.heed("daemon", "start")
	if heedJSON[api.DaemonInfo](m, "daemon", "status").HolderPID != 0 {
		t.Skip("this release's restart ends nothing")
	}
	m.install(current)
	return m
}

func TestARestartThatEndsProgramsListsThemAndAsksFirst(t *testing.T) {
	forEachRelease(t, func(t *testing.T, release, current build) {
		m := outdated(t, release, current)
		agent := m.workingAgent("worker")
		pid := m.Terminal(agent).PID
		if stdout, said, code := m.Run("daemon", "restart"); code != 1 || !strings.Contains(stdout, "worker\tClaude Code") ||
			!strings.Contains(said, "--yes") || m.Terminal(agent).PID != pid {
			t.Fatalf("with nobody to ask, restart gave %d: %s%s", code, stdout, said)
		}

		jobs := m.shell("jobs")
		m.heed("type", jobs, "sleep 777 & sleep 888\r")
		m.Await(jobs, "a job is in front", func(got api.Terminal) bool { return got.Program == "sleep" })
		m.heed("type", jobs, "\x1a")
		m.Await(jobs, "the job is suspended", func(got api.Terminal) bool { return !got.Running })

		piped := m.shell("piped")
		m.heed("type", piped, "heed daemon restart | cat\r")
		m.AwaitText(piped, "Go on?")
		m.heed("type", piped, "n\r")
		m.AwaitText(piped, "nothing was done")
		m.AwaitText(piped, agent)
		m.Await(piped, "the command has ended", func(got api.Terminal) bool { return !got.Running })
		if rows := m.Screen(piped); strings.Contains(rows, piped) {
			t.Errorf("the rows for a script list the command itself:\n%s", rows)
		}

		inside := m.shell("inside")
		m.heed("type", inside, "heed daemon restart\r")
		m.AwaitText(inside, "Go on?")
		m.Await(inside, "the daemon has noticed the command", func(got api.Terminal) bool { return got.Running })
		asked := m.Screen(inside)
		if strings.Contains(asked, "“inside”") {
			t.Errorf("the command lists itself as a loss:\n%s", asked)
		}
		for _, loss := range []string{"Claude Code in “worker”, working", "sleep 777 in “jobs”, in the background", "sleep 888 in “jobs”, suspended"} {
			if !strings.Contains(asked, loss) {
				t.Errorf("the list lacks %s:\n%s", loss, asked)
			}
		}
		m.heed("type", inside, "y\r")
		testkit.Eventually(t, "a daemon with a holder answers", func() bool {
			info, _ := m.Client.Daemon(t.Context())
			return info.HolderPID != 0
		})
		m.AwaitText(agent, "[--resume roof-1]")
	})
}

func TestARestartThatWouldLeaveTheTabsBehindIsRefused(t *testing.T) {
	forEachRelease(t, func(t *testing.T, release, current build) {
		m := outdated(t, release, current, testkit.WithEnv("HEED_HOME="))
		id := m.shell("inside")
		m.heed("type", id, "XDG_STATE_HOME=~/elsewhere heed daemon restart --yes\r")
		m.AwaitText(id, "nothing was done")
	})
}

func TestARestartThatCouldNotSaveTheTabsIsRefused(t *testing.T) {
	forEachRelease(t, func(t *testing.T, release, current build) {
		m := outdated(t, release, current)
		id := m.shell("inside")
		m.heed("type", id, "(ulimit -f 1; trap '' XFSZ; heed daemon restart --yes)\r")
		m.AwaitText(id, "nothing was done, since the tabs could not be saved")
	})
}
