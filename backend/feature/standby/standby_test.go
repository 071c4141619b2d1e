package standby_test

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/api/frame"
	"heed/backend/sys/process"
	"heed/backend/testkit"
	"heed/backend/testkit/fakeagent"
)

func TestMain(m *testing.M) { fakeagent.Main(m) }

type scene struct {
	*testkit.Daemon
	t *testing.T
}

// agent is a fake agent with its process.
type agent struct {
	*fakeagent.Agent
	pid int
}

// newScene leaves standby off, so that a test can set its agents up.
func newScene(t *testing.T, options ...testkit.Option) scene {
	t.Helper()
	t.Parallel()
	return scene{testkit.Start(t, options...), t}
}

func (s scene) setIdleTime(seconds int) {
	s.t.Helper()
	_, err := s.Client.ChangeSettings(s.t.Context(), map[string]any{"standbyAfterSeconds": seconds})
	testkit.Must(s.t, err)
}

func (s scene) startIn(id string) agent {
	s.t.Helper()
	p := fakeagent.StartIn(s.t, s.Daemon, id)
	pid, err := strconv.Atoi(strings.TrimSpace(p.Do(fakeagent.Run, "echo $PPID")))
	testkit.Must(s.t, err)
	return agent{p, pid}
}

func (s scene) start() agent { return s.startIn(s.OpenShell()) }

func isStopped(pid int) bool {
	info, err := process.Inspect(pid)
	return err == nil && info.Stopped
}

func (s scene) awaitStandby(a agent, want bool) api.Terminal {
	s.t.Helper()
	return s.Await(a.ID, "standby is "+strconv.FormatBool(want), func(terminal api.Terminal) bool {
		return terminal.Standby == want && isStopped(a.pid) == want && isStopped(terminal.PID) == want
	})
}

// wantLeftAlone waits until an agent that came to rest later has been paused.
func (s scene) wantLeftAlone(agents map[string]agent) {
	s.t.Helper()
	events := s.Record()
	s.setIdleTime(1)
	s.awaitStandby(s.start(), true)
	for name, a := range agents {
		if isStopped(a.pid) || slices.ContainsFunc(events.Of(api.EventTerminal), func(e api.Event) bool { return e.Terminal.ID == a.ID && e.Terminal.Standby }) {
			s.t.Errorf("the agent %s was paused", name)
		}
	}
}

func (s scene) openShell(shell string) string {
	s.t.Helper()
	id := s.Open(api.NewTerminal{})
	s.AwaitText(id, testkit.Prompt)
	s.Await(id, "the shell is "+shell, func(terminal api.Terminal) bool { return terminal.Program == shell })
	return id
}

func TestAgentStaysInFrontThroughStandby(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			path, err := exec.LookPath(shell)
			testkit.Must(t, err)
			s := newScene(t, testkit.WithEnv("SHELL="+path),
				testkit.WithFile(".zshrc", "PS1='"+testkit.Prompt+" '\n"),
				testkit.WithFile(".config/fish/config.fish", "function fish_prompt; echo '"+testkit.Prompt+" '; end\n"),
				// Without this folder, fish reads every manual page in the background.
				testkit.WithFile(".local/share/fish/generated_completions/none", ""),
				testkit.WithFile(".cache/fish/generated_completions/none", ""))
			a := s.startIn(s.openShell(shell))
			a.Do(fakeagent.Work, "")
			a.Do(fakeagent.Finish, "")
			s.setIdleTime(1)
			if paused := s.awaitStandby(a, true); paused.State != api.StateIdle || paused.Attention != api.AttentionFinished || paused.Agent != "claude" {
				t.Errorf("standby changed the status to %+v", paused)
			}
			s.Type(a.ID, "by keys\r")
			a.AwaitPrompts("by keys")
			a.Do(fakeagent.Finish, "")
			s.awaitStandby(a, true)
			_, err = s.Client.Send(t.Context(), a.ID, api.NewMessage{Text: "by message"})
			testkit.Must(t, err)
			a.AwaitPrompts("by keys", "by message")
			a.Do(fakeagent.Exit, "")
			s.Await(a.ID, "the shell is back", func(terminal api.Terminal) bool { return !terminal.Running })
			s.Type(a.ID, "echo ali''ve\r")
			s.AwaitText(a.ID, "alive")
			if screen := strings.ToLower(s.Screen(a.ID)); strings.Contains(screen, "stopped") || strings.Contains(screen, "suspended") {
				t.Errorf("the shell saw its job stop:\n%s", screen)
			}
		})
	}
}

func TestShellWithinAShellIsStoppedToo(t *testing.T) {
	s := newScene(t)
	id := s.OpenShell()
	s.Type(id, "PS1='in''ner ' bash --norc\r")
	s.AwaitText(id, "inner")
	a := s.startIn(id)
	s.setIdleTime(1)
	s.awaitStandby(a, true)
	s.Type(id, "hello\r")
	a.AwaitPrompts("hello")
}

func TestOnlyAHiddenAgentAtRestIsPaused(t *testing.T) {
	s := newScene(t)
	agents := map[string]agent{}
	for _, name := range []string{"visible", "at work", "in a dialog", "with a message", "with a subagent"} {
		agents[name] = s.start()
	}
	testkit.Must(t, s.Record().Present(t.Context(), api.Presence{Visible: []string{agents["visible"].ID}}))
	agents["at work"].Do(fakeagent.Work, "")
	agents["in a dialog"].Do(fakeagent.Ask, "")
	s.Type(agents["with a message"].ID, "a draft")
	_, err := s.Client.Send(t.Context(), agents["with a message"].ID, api.NewMessage{Text: "hello"})
	testkit.Must(t, err)

	parent := agents["with a subagent"]
	parent.Do(fakeagent.Work, "")
	parent.Do(fakeagent.Finish, "")
	parent.Do(fakeagent.Run, `echo '{"session_id":"s","agent_id":"child"}' | heed hook claude SubagentStart`)
	s.wantLeftAlone(agents)
}

func TestAgentIsPausedOnlyOnceItsBuildHasEnded(t *testing.T) {
	s := newScene(t)
	a, pipe := s.start(), filepath.Join(s.Home, "build")
	testkit.Must(t, syscall.Mkfifo(pipe, 0o600))
	a.Do(fakeagent.Work, "")
	a.Do(fakeagent.Spawn, "cat "+pipe)
	a.Do(fakeagent.Finish, "")
	s.wantLeftAlone(map[string]agent{"with a build": a})
	a.Do(fakeagent.Run, "echo >"+pipe)
	s.awaitStandby(a, true)
}

func TestChildFromBeforeTheFirstPromptIsPartOfTheAgent(t *testing.T) {
	s := newScene(t)
	a := s.start()
	a.Do(fakeagent.Spawn, "exec sleep 600")
	server := process.Descendants(a.pid)[0]
	testkit.Eventually(t, "the server is clearly older than the prompt", func() bool { return time.Since(server.Started) > 2*time.Second })
	a.Do(fakeagent.Work, "")
	a.Do(fakeagent.Finish, "")
	s.setIdleTime(1)
	s.awaitStandby(a, true)
	if !isStopped(server.PID) {
		t.Error("the agent's own server runs on")
	}
}

func TestWhatWakesAnAgent(t *testing.T) {
	for name, wake := range map[string]func(scene, agent) error{
		"being shown": func(s scene, a agent) error {
			return s.Record().Present(s.t.Context(), api.Presence{Visible: []string{a.ID}})
		},
		"a resize": func(s scene, a agent) error {
			view, err := s.Client.Attach(s.t.Context(), a.ID)
			testkit.Must(s.t, err)
			s.t.Cleanup(view.Close)
			return view.Write(s.t.Context(), frame.Resize(100, 30))
		},
		"turning it off": func(s scene, _ agent) error {
			_, err := s.Client.ChangeSettings(s.t.Context(), map[string]any{"standbyAfterSeconds": 0})
			return err
		},
		"its death": func(_ scene, a agent) error { return syscall.Kill(a.pid, syscall.SIGKILL) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			a := s.start()
			s.setIdleTime(1)
			s.awaitStandby(a, true)
			events := s.Record()
			testkit.Must(t, wake(s, a))
			events.Await(api.EventTerminal, func(event api.Event) bool { return !event.Terminal.Standby })
			s.setIdleTime(0) // or it would be paused again
			s.awaitStandby(a, false)
		})
	}
}

func TestNoProcessStaysStopped(t *testing.T) {
	for name, end := range map[string]func(scene, agent){
		"a closed tab":     func(s scene, a agent) { testkit.Must(s.t, s.Client.CloseTerminal(s.t.Context(), a.ID)) },
		"a stopped daemon": func(s scene, _ agent) { s.Stop() },
		"a killed daemon":  func(s scene, _ agent) { s.Kill() },
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			// The kernel wakes only a terminal's first process, and this one outlives the hang-up.
			id := s.Open(api.NewTerminal{Command: []string{"sh", "-c", "trap '' HUP; bash --login; exit"}})
			s.AwaitText(id, testkit.Prompt)
			a := s.startIn(id)
			s.setIdleTime(1)
			s.awaitStandby(a, true)
			root := s.Terminal(id).PID
			family := process.Descendants(root)
			t.Cleanup(func() {
				for _, member := range family {
					if now, err := process.Inspect(member.PID); err == nil && now.Started.Equal(member.Started) {
						_ = syscall.Kill(member.PID, syscall.SIGKILL)
					}
				}
			})
			end(s, a)
			testkit.Eventually(t, "no process is stopped", func() bool {
				return !isStopped(root) && !slices.ContainsFunc(family, func(member process.Info) bool { return isStopped(member.PID) })
			})
		})
	}
}
