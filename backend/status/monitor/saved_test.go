package monitor

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"heed/backend/api"
)

// clineHub stands for the server that runs Cline's hooks, and saves its conversations.
type clineHub struct {
	*simulation
	t        *testing.T
	sessions string
	sender   int
	// folder is where the next conversation is saved as working.
	folder string
}

func newClineHub(t *testing.T) *clineHub {
	h := &clineHub{simulation: newSimulation(), t: t, sessions: t.TempDir(), folder: fakeFolder}
	h.processes.environ = []string{"CLINE_SESSION_DATA_DIR=" + h.sessions}
	h.sender = h.processes.start(h.processes.start(0, ".cline", "--cline-hub-daemon"), "heed", "hook")
	return h
}

func (h *clineHub) save(conversation, prompt string, isInteractive bool) {
	folder := filepath.Join(h.sessions, conversation)
	session := fmt.Appendf(nil, `{"interactive":%t,"cwd":%q,"prompt":"<user_input mode=\"act\">%s</user_input>"}`, isInteractive, h.folder, prompt)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		h.t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, conversation+".json"), session, 0o600); err != nil {
		h.t.Fatal(err)
	}
}

func (h *clineHub) send(event, conversation string) { h.sendAs(event, conversation, h.clock.Now()) }

func (h *clineHub) sendAs(event, conversation string, at time.Time) {
	payload := fmt.Appendf(nil, `{"sessionContext":{"rootSessionId":%q},"timestamp":%q}`, conversation, at.Format(time.RFC3339Nano))
	h.hub.Hook("", "cline", event, payload, Sender{PID: h.sender})
}

func (h *clineHub) openWithPrompt(prompt string, options ...string) *tab {
	tab := h.open(prompt)
	tab.launch(append([]string{"cline"}, options...)...)
	tab.print("Cline\r\n")
	tab.press(prompt + "\r")
	tab.print(prompt)
	h.clock.advance(100 * time.Millisecond)
	return tab
}

func TestAnEventWithNoPromptGoesToTheTerminalThatShowsWhatWasSaved(t *testing.T) {
	h := newClineHub(t)
	roof, door := h.openWithPrompt("mend the roof"), h.openWithPrompt("paint the door")
	h.save("roof", "mend the roof", true)
	h.save("door", "paint the door", true)
	h.send("TaskStart", "door")
	h.send("TaskStart", "roof")
	h.send("TaskError", "door")
	h.clock.advance(time.Second)
	if got := roof.Status(); got.ConversationID != "roof" || got.State != api.StateWorking {
		t.Errorf("got %+v", got)
	}
	if got := door.Status(); got.ConversationID != "door" || got.Outcome != api.OutcomeFailed {
		t.Errorf("got %+v", got)
	}
}

func TestAConversationInAnotherFolderGoesToTheTerminalThatMadeOne(t *testing.T) {
	h := newClineHub(t)
	plain, apart := h.openWithPrompt("mend the roof"), h.openWithPrompt("mend the roof", "--worktree")
	h.save("plain", "mend the roof", true)
	h.folder = t.TempDir()
	h.save("apart", "mend the roof", true)
	h.send("TaskStart", "plain")
	h.send("TaskStart", "apart")
	h.clock.advance(time.Second)
	if got := plain.Status(); got.ConversationID != "plain" || got.OwnFolder != "" {
		t.Errorf("got %+v", got)
	}
	if got := apart.Status(); got.ConversationID != "apart" || got.OwnFolder != h.folder || got.Cwd != h.folder {
		t.Errorf("got %+v", got)
	}
}

func TestAnEventWaitsUntilItsConversationIsSaved(t *testing.T) {
	h := newClineHub(t)
	roof := h.openWithPrompt("mend the roof")
	h.send("TaskStart", "roof")
	h.save("roof", "mend the roof", true)
	h.clock.advance(bindRetry)
	if got := roof.Status(); got.ConversationID != "roof" {
		t.Errorf("got %+v", got)
	}
}

func TestASavedPromptBindsNoTerminalThatMayNotHaveSentIt(t *testing.T) {
	for name, play := range map[string]func(*clineHub){
		"a headless run": func(h *clineHub) { h.save("roof", "mend the roof", false); h.send("TaskStart", "roof") },
		"nothing saved":  func(h *clineHub) { h.send("TaskStart", "roof") },
		"an event from before its Enter": func(h *clineHub) {
			h.save("roof", "mend the roof", true)
			h.sendAs("TaskStart", "roof", h.clock.Now().Add(-time.Second))
		},
		"two terminals show it": func(h *clineHub) {
			h.openWithPrompt("mend the roof now")
			h.save("roof", "mend the roof", true)
			h.send("TaskStart", "roof")
		},
	} {
		h := newClineHub(t)
		roof := h.openWithPrompt("mend the roof")
		play(h)
		h.clock.advance(2 * bindPatience)
		if got := roof.Status(); got.ConversationID != "" {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestATerminalIsInTheFolderThatItsAgentsPluginNames(t *testing.T) {
	s := newSimulation()
	tab := s.open("one")
	sender := s.processes.start(tab.launch("kilo", "../other"), "heed", "hook")
	s.hub.Hook("one", "kilo", "submit", []byte(`{"conversation":"a","folder":"/other"}`), Sender{PID: sender})
	s.clock.advance(time.Second)
	if got := tab.Status(); got.Cwd != "/other" || got.AgentCwd != "/other" {
		t.Errorf("got %+v", got)
	}
}
