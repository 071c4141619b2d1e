//go:build window && agents

package window

import (
	"encoding/json"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/sys/loginenv"
	"heed/backend/testkit"
	"heed/test/agents"
)

const (
	otherVersion = "v99-other"
	// notesPerChime is how often the player runs for one chime.
	notesPerChime = 2
	// chimeGap is a little more than the time in which Heed makes one chime of two alike.
	chimeGap = 1600 * time.Millisecond
)

// The colours of the dots in the light theme.
var (
	blue  = color.RGBA{0x2a, 0x6f, 0xe8, 0xff}
	amber = color.RGBA{0xd4, 0x7f, 0x00, 0xff}
	green = color.RGBA{0x14, 0x9a, 0x55, 0xff}
)

// buildOtherHeed builds this checkout's heed with another version, in another folder.
func buildOtherHeed(t *testing.T) string {
	program := filepath.Join(t.TempDir(), "heed")
	build := exec.Command("go", "build", "-ldflags", "-s -w -X heed/backend/sys/version.Version="+otherVersion, "-o", program, "heed/backend/cmd/heed")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return program
}

// pair is a window with two agents' tabs, and below them a shell at which the user looks.
type pair struct {
	*window
	tabs  []*agents.Tab
	shell string
	// played has a line for each note of a chime, and called has one for each notification.
	played, called string
	// calls holds the notifications that are due so far.
	calls []string
}

func TestRealClaudeAndCodexOutliveTheDaemon(t *testing.T) {
	if !agents.Codex().Selected() {
		t.Skip("AGENT leaves out codex")
	}
	other := buildOtherHeed(t)
	s := newSession(t)
	p := &pair{played: filepath.Join(s.Folder, "played"), called: filepath.Join(s.Folder, "called")}
	// With no sound server in this session, the player is aplay.
	lab := s.startLab(agents.Codex().Beside(agents.Claude()), func(d *testkit.Daemon) {
		testkit.WithFile("bin/aplay", "#!/bin/sh\nwc -c >>"+p.played+"\n")(d)
		testkit.WithEnv("PATH=" + filepath.Join(d.Home, "bin") + ":" + loginenv.Get(d.Env, "PATH"))(d)
	})
	codex := lab.Launch(t)
	claude := lab.For(agents.Claude()).Launch(t)
	// Only now, since Codex's question about new hooks is a request too.
	_, err := s.Client.ChangeSettings(t.Context(), map[string]any{"sound": true, "notifyCommand": "cat >>" + p.called})
	testkit.Must(t, err)
	p.tabs = []*agents.Tab{codex, claude}
	p.shell = s.OpenShell()
	p.window = s.openWindow()

	p.outlive(claude, codex, func() {
		s.Output(other, "daemon", "restart")
		p.awaitVersion(func(version string) bool { return version == otherVersion })
	})
	p.outlive(codex, claude, func() {
		p.changeLook(func() { p.press("ctrl+shift+p") })
		p.enter("restart the daemon")
		p.awaitVersion(func(version string) bool { return version != otherVersion })
	})
}

// outlive takes one agent that streams, and one at an approval, through a restart and a crash and to the end of their turns.
func (p *pair) outlive(streamer, asker *agents.Tab, restart func()) {
	p.t.Helper()
	p.show(p.shell)
	answer, job, last := agents.NewAnswer(), asker.Lab.NewJob(p.t), agents.NewAnswer()
	streamer.Prompt(answer.Reply)
	streamer.AwaitHeld(answer)
	asker.Prompt(agents.Calling(asker.Lab.Agent.Tools.Guarded(job.Risky())), last.Reply)
	asker.AwaitScreen(asker.Lab.Agent.Screens.Permission)
	before := []api.Terminal{
		p.AwaitStatus(streamer.ID, api.StateWorking, api.AttentionNone),
		p.AwaitStatus(asker.ID, api.StateBlocked, api.AttentionNeedsInput),
	}
	p.expectCall(asker, api.AttentionNeedsInput)

	for _, gap := range []func(){restart, p.Crash} {
		gap()
		p.awaitKeyboard(p.shell)
		for _, was := range before {
			now := p.Terminal(was.ID)
			if now.PID != was.PID || now.State != was.State || now.Attention != was.Attention || now.Turn != was.Turn || now.Agent != was.Agent {
				p.t.Fatalf("the terminal is %+v, and it was %+v", now, was)
			}
		}
		p.awaitDots(map[*agents.Tab]color.RGBA{streamer: blue, asker: amber})
		if !answer.Gate.Holding() || job.Started() || !asker.Shows(asker.Lab.Agent.Screens.Permission) {
			p.t.Fatalf("an agent was disturbed:\n%s\n%s", streamer.Screen(), asker.Screen())
		}
	}

	streamer.Finish(answer)
	p.AwaitStatus(streamer.ID, api.StateIdle, api.AttentionFinished)
	p.expectCall(streamer, api.AttentionFinished)
	chimed := time.Now()

	p.show(asker.ID)
	p.awaitStill(p.page())
	p.Output("sleep", "1") // Heed holds an answer that comes too soon after a script has shown the request
	p.Output("xdotool", "type", strings.Join(asker.Lab.Agent.Keys.Approve, ""))
	asker.Await("the approved command runs", job.Started)
	p.show(p.shell)
	job.End()
	time.Sleep(chimeGap - time.Since(chimed))
	asker.Finish(last)
	p.AwaitStatus(asker.ID, api.StateIdle, api.AttentionFinished)
	p.expectCall(asker, api.AttentionFinished)
	p.awaitDots(map[*agents.Tab]color.RGBA{streamer: green, asker: green})
}

func (p *pair) awaitVersion(isWanted func(string) bool) {
	p.t.Helper()
	p.eventually("the other build has taken over", func() bool {
		info, err := p.Client.Daemon(p.t.Context())
		return err == nil && isWanted(info.Version)
	})
}

// expectCall waits for one more notification with its chime, and fails the test if there has been any other.
func (p *pair) expectCall(tab *agents.Tab, kind api.Attention) {
	p.t.Helper()
	p.calls = append(p.calls, tab.ID+" "+string(kind))
	lines := func(path string) []string { return slices.Collect(strings.Lines(readFile(path))) }
	p.eventually("the user is called", func() bool {
		return len(lines(p.called)) >= len(p.calls) && len(lines(p.played)) >= notesPerChime*len(p.calls)
	})
	var calls []string
	for _, line := range lines(p.called) {
		var call api.Notification
		testkit.Must(p.t, json.Unmarshal([]byte(line), &call))
		calls = append(calls, call.TerminalID+" "+string(call.Kind))
	}
	if notes := len(lines(p.played)); !slices.Equal(calls, p.calls) || notes != notesPerChime*len(p.calls) {
		p.t.Fatalf("there were %d notes and the calls %q, want the calls %q", notes, calls, p.calls)
	}
}

// awaitDots reads the sidebar's column of dots from the top down.
func (p *pair) awaitDots(colours map[*agents.Tab]color.RGBA) {
	p.t.Helper()
	const columnLeft, columnRight, dotHeight = 14, 32, 16
	area := p.area()
	column := image.Rect(area.Min.X+columnLeft, area.Min.Y+45, area.Min.X+columnRight, area.Min.Y+area.Dy()/2)
	want := []color.RGBA{colours[p.tabs[0]], colours[p.tabs[1]]}
	p.eventually("the dots have their colours", func() bool {
		var dots []color.RGBA
		picture := p.Display.Photograph(column)
		for y := picture.Rect.Min.Y; y < picture.Rect.Max.Y; y++ {
			for x := picture.Rect.Min.X; x < picture.Rect.Max.X; x++ {
				if found := picture.RGBAAt(x, y); found == blue || found == amber || found == green {
					dots = append(dots, found)
					y += dotHeight
					break
				}
			}
		}
		return slices.Equal(dots, want)
	})
}
