//go:build linux

package hosts

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"heed/backend/api"
	"heed/backend/sys/dbusbanner"
	"heed/backend/sys/loginenv"
	"heed/backend/testkit"
	"heed/backend/testkit/sshtest"
)

func withNotifyCommand() testkit.Option {
	return testkit.WithConfig("notifyCommand = 'cat >>\"$HOME/calls\"'\n")
}

// withSpeaker stands in for every sound player that Heed may choose.
func withSpeaker(d *testkit.Daemon) {
	for _, player := range []string{"pw-play", "paplay", "aplay"} {
		testkit.WithFile("bin/"+player, "#!/bin/sh\ncat >/dev/null; echo played >>\"$HOME/sounds\"")(d)
	}
	testkit.WithEnv("PATH=" + d.Home + "/bin:/usr/bin:/bin")(d)
}

// call is what notifyCommand was told once.
type call struct {
	TerminalID string
	Kind       api.Attention
}

func (l laptop) calls() (calls []call) {
	content, _ := os.ReadFile(filepath.Join(l.Home, "calls"))
	for line := range strings.Lines(string(content)) {
		var next call
		if json.Unmarshal([]byte(line), &next) == nil {
			calls = append(calls, next)
		}
	}
	return calls
}

// wantCalls checks all that the laptop has announced. One more call from the host "box" goes last, so that none can still be on its way.
func (l laptop) wantCalls(want ...call) {
	l.t.Helper()
	last := workingAgent(l.on("box"))
	l.on("box").Type(last.ID, "error\r")
	want = append(want, call{last.ID, api.AttentionFailed})
	var got []call
	awaitValue(l.t, fmt.Sprint("the calls are ", want), &got, func() bool {
		got = l.calls()
		return len(got) >= len(want) && slices.Contains(got, want[len(want)-1])
	})
	order := func(a, b call) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) }
	if !slices.Equal(slices.SortedFunc(slices.Values(got), order), slices.SortedFunc(slices.Values(want), order)) {
		l.t.Errorf("the calls were\n%v, not\n%v", got, want)
	}
}

// banners is a notification service, which passes on the text of each banner.
type banners chan string

func (b banners) Notify(_ string, _ uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	b <- title + "\n" + body
	return 1, nil
}

// newDesktop starts a session bus with a notification service.
func newDesktop(t *testing.T) (banners, testkit.Option) {
	t.Helper()
	folder := testkit.Prepare(t).Home
	testkit.WriteFile(t, folder+"/conf", `<busconfig><listen>unix:path=`+folder+`/bus</listen>
		<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`)
	bus := exec.CommandContext(t.Context(), "dbus-daemon", "--nofork", "--print-address", "--config-file", folder+"/conf")
	bus.Env = []string{}
	output, err := bus.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, bus.Start())
	t.Cleanup(func() { _ = bus.Wait() })
	address, err := bufio.NewReader(output).ReadString('\n')
	testkit.Must(t, err)
	address = strings.TrimSpace(address)

	conn, err := dbus.Connect(address)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	shown := make(banners, 100)
	testkit.Must(t, conn.Export(shown, dbusbanner.Path, dbusbanner.Service))
	_, err = conn.RequestName(dbusbanner.Service, 0)
	testkit.Must(t, err)
	return shown, testkit.WithEnv("DBUS_SESSION_BUS_ADDRESS=" + address)
}

func TestWithNoWindowTheViewerIsCalledAndTheHostStaysSilent(t *testing.T) {
	t.Parallel()
	bannersHere, desktopHere := newDesktop(t)
	bannersThere, desktopThere := newDesktop(t)
	l := newLaptop(t, desktopHere, withSpeaker)
	host := l.addedHost("box", sshtest.Far(desktopThere, withSpeaker, withNotifyCommand()))
	agent := workingAgent(l.on("box"))

	l.on("box").Type(agent.ID, "blocked\r")
	testkit.Eventually(t, "a banner shows", func() bool { return len(bannersHere) > 0 })
	wantWords(t, <-bannersHere, "box", "Claude Code", "needs input")
	testkit.AwaitStored(t, l.Home+"/sounds", "played")
	testkit.AwaitStored(t, l.Home+"/calls", `"host":"box"`)

	// Nor does it call out in an empty room while the laptop is closed.
	host.Network.Refuse()
	l.awaitState("box", api.HostConnecting, "Connection refused")
	host.Far.Type(agent.ID, "working\rdone\r")
	host.Far.AwaitStatus(agent.ID, api.StateIdle, api.AttentionFinished)
	host.Network.Restore()
	l.awaitState("box", api.HostConnected)
	l.wantCalls(call{agent.ID, api.AttentionNeedsInput}, call{agent.ID, api.AttentionFinished})

	if _, err := os.Stat(host.Far.Home + "/sounds"); err == nil || len(bannersThere) > 0 {
		t.Errorf("the host played a chime, or showed %d banners", len(bannersThere))
	}
}

func TestAddingThisMachineIsRefusedAndLeavesItItsChimes(t *testing.T) {
	t.Parallel()
	l := laptop{testkit.Start(t, withHeed(t), withSpeaker, testkit.WithConfig("sound = true\n"), testkit.WithFile("bin/claude", agentScript)), t}
	wantWords(t, l.heedFails("host", "add", "me", "--via", via(l.Daemon)), "own Heed")
	l.Type(workingAgent(l.Daemon).ID, "blocked\r")
	testkit.AwaitStored(t, l.Home+"/sounds", "played")
}

func TestAHostNeverTakesTheViewersDisplay(t *testing.T) {
	t.Parallel()
	l := newLaptop(t, testkit.WithEnv("DISPLAY=/nowhere/viewers:0", "WAYLAND_DISPLAY=/nowhere/viewers"))
	host := l.readyHost("box", sshtest.WithSettings("AcceptEnv *DISPLAY"))
	host.Introduce(l.Daemon, "box", "SendEnv *DISPLAY")
	_, err := l.Client.PageAccess(t.Context(), api.PageAccessRequest{DesktopEnv: loginenv.Desktop(l.Env)}) // as a window does
	testkit.Must(t, err)
	l.heed("host", "add", "box")

	fromCommandLine, fromWindow := l.heed("--host", "box", "new"), l.on("box").Open(api.NewTerminal{})
	for _, id := range []string{fromCommandLine, fromWindow} {
		host.Far.AwaitText(id, testkit.Prompt)
		host.Far.Type(id, "echo \"[$DISPLAY$WAYLAND_DISPLAY]\" $((6*7))\r")
		host.Far.AwaitText(id, "] 42")
		wantWords(t, host.Far.Screen(id), "[] 42")
	}
}

func TestEachTurnIsAnnouncedOnceWhereverTheLinkIsCut(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			const roundTrip = 20 * time.Millisecond
			random := rand.New(rand.NewPCG(seed, 0))
			l := newLaptop(t)
			host := l.addedHost("box")
			agents := []string{workingAgent(host.Far).ID, workingAgent(host.Far).ID, workingAgent(host.Far).ID}
			host.Network.Shape(roundTrip, 0)

			var want []call
			for range 4 {
				steps := []func(){host.Network.Cut}
				for _, id := range agents {
					host.Far.Type(id, "working\r")
					host.Far.AwaitStatus(id, api.StateWorking, api.AttentionNone)
					ending := endings[random.IntN(len(endings))]
					steps = append(steps, func() { host.Far.Type(id, ending.state+"\r") })
					want = append(want, call{id, ending.kind})
				}
				random.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
				for _, step := range steps {
					step()
					time.Sleep(time.Duration(random.Int64N(int64(roundTrip)))) // the seeded moment: news may be on its way
				}
				testkit.Eventually(t, "each ending is announced", func() bool { return len(l.calls()) >= len(want) })
				l.heed("host", "connect", "box") // rather than wait out pauses that grow
			}
			host.Network.Shape(0, 0)
			l.Restart()
			l.awaitState("box", api.HostConnected)
			l.wantCalls(want...)
		})
	}
}

var endings = []struct {
	state string
	kind  api.Attention
}{{"done", api.AttentionFinished}, {"blocked", api.AttentionNeedsInput}, {"error", api.AttentionFailed}}

func TestWhatEndedWhileThisMachineWasOffIsAnnouncedOnce(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	host := l.addedHost("box")
	before, meanwhile := workingAgent(host.Far), workingAgent(host.Far)
	host.Far.Type(before.ID, "done\r")
	testkit.AwaitStored(t, l.Home+"/calls", before.ID)

	l.Stop()
	host.Far.Type(meanwhile.ID, "blocked\r")
	host.Far.AwaitStatus(meanwhile.ID, api.StateBlocked, api.AttentionNeedsInput)
	l.Launch()
	l.awaitState("box", api.HostConnected)
	l.wantCalls(call{before.ID, api.AttentionFinished}, call{meanwhile.ID, api.AttentionNeedsInput})
}

// watchedAtWork gives an agent on "box" in its second turn, and the window that watches it.
// Its first turn's mark, once cleared, shows that the host has heard of the window's focus.
func watchedAtWork(t *testing.T, l laptop, host *sshtest.Host) (api.Terminal, *testkit.Recorder) {
	t.Helper()
	agent := workingAgent(host.Far)
	host.Far.Type(agent.ID, "done\r")
	l.awaitDot("box", agent.ID, api.StateIdle, api.AttentionFinished)
	window := l.on("box").Record()
	testkit.Must(t, window.Present(t.Context(), api.Presence{Focused: agent.ID, Visible: []string{agent.ID}}))
	l.awaitDot("box", agent.ID, api.StateIdle, api.AttentionNone)
	host.Far.Type(agent.ID, "working\r")
	l.awaitDot("box", agent.ID, api.StateWorking, api.AttentionNone)
	return agent, window
}

// The host goes on taking the terminal for watched, since nothing tells it that the laptop was closed.
func TestATurnThatWasWatchedUntilTheLaptopClosedIsAnnouncedOnWaking(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	host := l.addedHost("box")
	agent, window := watchedAtWork(t, l, host)

	host.Network.Strand()
	window.Close()
	host.Far.Type(agent.ID, "done\r")
	l.awaitDot("box", agent.ID, api.StateIdle, api.AttentionFinished)
	l.wantCalls(call{agent.ID, api.AttentionFinished}, call{agent.ID, api.AttentionFinished})
}

func TestANewLinkEndsWhatTheLastOneSaidWasWatched(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	host := l.readyHost("box")
	l.heed("host", "add", "box", "--via", `sh -c 'echo $$ >~/carrier; exec "$0" -T box "$1"' `+sshtest.SSH(l.Daemon))
	agent, window := watchedAtWork(t, l, host)

	// As on a change of network, only this end learns of the drop at once.
	host.Network.Strand()
	window.Close()
	written, err := os.ReadFile(l.Home + "/carrier")
	testkit.Must(t, err)
	carrier, err := strconv.Atoi(strings.TrimSpace(string(written)))
	testkit.Must(t, err)
	testkit.Must(t, syscall.Kill(carrier, syscall.SIGKILL))
	testkit.Eventually(t, "there is a new login", func() bool { return host.Logins() > 1 })
	l.awaitState("box", api.HostConnected)

	host.Far.Type(agent.ID, "done\r")
	l.awaitDot("box", agent.ID, api.StateIdle, api.AttentionFinished)
}
