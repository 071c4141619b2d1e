package messages_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/fakeagent"
	"heed/backend/testkit/gittest"
)

// awkward would do harm in a shell, and would be cut up as keys.
const awkward = "-p \"two\" 'three'\n$(touch harm); `touch harm`\n\tgröße"

// startTask runs a task in a new worktree. The scene has no agent yet.
func startTask(t *testing.T, setup string, request api.NewTask) (scene, api.Task) {
	t.Helper()
	t.Parallel()
	s := scene{Daemon: testkit.Start(t), t: t}
	workspace, err := s.Client.NewWorkspace(t.Context(), api.NewWorkspace{Folder: gittest.Repository(t)})
	testkit.Must(t, err)
	_, err = s.Client.ChangeWorkspace(t.Context(), workspace.ID, api.WorkspaceChange{Setup: &setup})
	testkit.Must(t, err)
	request.Workspace, request.Branch, request.Base = workspace.ID, "topic", "main"
	task, err := s.Client.NewTask(t.Context(), request)
	testkit.Must(t, err)
	s.agent = &fakeagent.Agent{ID: task.Terminal.ID}
	return s, task
}

// runsNextLine stands for a saved command. It runs the line that fakeagent.StartSilent types.
const runsNextLine = `sh -c 'echo which$((6*7)); read -r line; eval "exec $line"'`

func (s scene) awaitTask(task api.Task, reason string) {
	s.t.Helper()
	s.awaitReceipt(api.Message{ID: task.MessageID}, api.ReceiptParked, reason)
}

func TestATaskWaitsThroughSetUpAndACrashAndArrivesOnce(t *testing.T) {
	s, task := startTask(t, `echo setting$((6*7)); read -r line; echo "set-up read <$line>"`, api.NewTask{Text: awkward, Run: runsNextLine})
	id := task.Terminal.ID
	if want := `-p "two" 'three'`; task.Terminal.Title != want {
		t.Errorf("the tab is titled %q, want %q", task.Terminal.Title, want)
	}
	s.AwaitText(id, "setting42")
	s.awaitTask(task, "set-up command")
	s.Crash()
	s.Type(id, "mine\r")
	s.AwaitText(id, "set-up read <mine>")
	s.AwaitText(id, "which42")

	s.agent = fakeagent.StartSilent(t, s.Daemon, id)
	s.agent.Do(fakeagent.Run, "true") // it draws its prompt box, and still reports nothing
	s.agent.AwaitPrompts(awkward)

	s.agent.Do(fakeagent.Finish, "")
	s.Crash()
	s.send("next")
	s.agent.AwaitPrompts(awkward, "next")
	if _, err := os.Stat(filepath.Join(task.Terminal.Cwd, "harm")); err == nil {
		t.Error("a shell ran the text")
	}
}

func TestATaskIsNotForAnAgentThatTheSetUpCommandRuns(t *testing.T) {
	s, task := startTask(t, runsNextLine, api.NewTask{Text: "work", Run: "true"})
	s.AwaitText(task.Terminal.ID, "which42")
	s.agent = fakeagent.StartIn(t, s.Daemon, task.Terminal.ID)
	s.Await(task.Terminal.ID, "the agent has settled", func(terminal api.Terminal) bool { return time.Since(terminal.ChangedAt) > 1500*time.Millisecond })
	s.awaitTask(task, "set-up command")
	s.wantNone(fakeagent.Paste)
}

func TestAfterAFailedSetUpAndARebootATaskGoesToTheAgentThatIsStartedInItsFolder(t *testing.T) {
	s, task := startTask(t, "exit 3", api.NewTask{Text: "/review it", Run: "claude"})
	id := task.Terminal.ID
	s.AwaitText(id, "failed with exit code 3")
	s.awaitTask(task, "no agent")

	s.Type(id, "cd web; echo moved$((6*7))\r")
	s.AwaitText(id, "moved42")
	s.agent = fakeagent.StartIn(t, s.Daemon, id)
	s.awaitTask(task, "another folder")
	s.agent.Do(fakeagent.Exit, "")
	s.awaitTask(task, "no agent")

	s.Type(id, "cd ..; echo back$((6*7))\r")
	s.AwaitText(id, "back42")
	s.Await(id, "the shell is back", func(terminal api.Terminal) bool { return terminal.Cwd == task.Terminal.Cwd })
	s.Stop()
	s.Launch()
	s.Type(id, "echo anew$((6*7))\r")
	s.AwaitText(id, "anew42")
	s.agent = fakeagent.StartIn(t, s.Daemon, id)
	s.agent.AwaitPrompts("Task:\n/review it")
}

func TestATaskWaitsForTheUserAtAPromptThatHeedDoesNotKnow(t *testing.T) {
	program := filepath.Join(t.TempDir(), "aider")
	testkit.WriteFile(t, program, "#!/bin/bash\nread -r -e -p '> ' line\necho \"heard <$line>\"; read\n")
	s, task := startTask(t, "", api.NewTask{Text: "/review it", Raw: true, Run: program})
	s.awaitTask(task, "has not shown its empty prompt box")
	_, err := s.Client.ReleaseMessage(t.Context(), task.MessageID)
	testkit.Must(t, err)
	s.AwaitText(task.Terminal.ID, "heard </review it>")
}

func TestARefusedTaskOpensNoTerminal(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	for words, request := range map[string]api.NewTask{
		"needs an agent": {Text: "work"},
		"needs a branch": {Run: "claude", Base: "main"},
	} {
		_, err := d.Client.NewTask(t.Context(), request)
		wantRefusal(t, err, http.StatusBadRequest, words)
	}
	_, err := d.Client.NewTask(t.Context(), api.NewTask{Text: strings.Repeat("x", api.MaxInput+1), Run: "claude"})
	wantRefusal(t, err, http.StatusRequestEntityTooLarge, "16 MiB")
	if terminals, err := d.Client.Terminals(t.Context()); err != nil || len(terminals) > 0 {
		t.Errorf("the terminals are %+v (%v)", terminals, err)
	}
}
