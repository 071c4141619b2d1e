package messages

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"heed/backend/api"
	"heed/backend/status/monitor"
	"heed/backend/sys/guard"
	"heed/backend/sys/memo"
	"heed/backend/terminal/input"
	"heed/backend/terminal/screen"
)

var idleAgent, workingAgent = agentIn(api.StateIdle), agentIn(api.StateWorking)

func agentIn(state api.State) (status monitor.Status) {
	status.AgentPID = 1234
	status.State = state
	return status
}

const (
	emptyBox   drawing = "────\n❯ ¡\n────"
	searchMenu drawing = "\n> ¦\n\n  one"
)

// canvas is a screen that a test redraws.
type canvas struct {
	shown    atomic.Value
	revision atomic.Uint64
	reads    atomic.Int32
	// parsed, if set, must be closed before a read returns.
	parsed chan struct{}
}

func (c *canvas) Revision() uint64 { return c.revision.Load() }

func (c *canvas) Screen() screen.Snapshot {
	c.reads.Add(1)
	shown, _ := c.shown.Load().(drawing)
	if c.parsed != nil {
		<-c.parsed
	}
	return shown.Screen()
}

// draw shows a drawing, and gives the watcher time to look.
func (c *canvas) draw(watcher *draftWatcher, shown drawing) {
	c.shown.Store(shown)
	c.revision.Add(1)
	watcher.noteOutput()
	time.Sleep(2 * relearnDelay)
}

func watch(terminal display) *draftWatcher {
	watcher := &draftWatcher{terminal: terminal, guard: guard.New("messages", func(_ string, cause error) { panic(cause) })}
	watcher.memo = memo.InMemory().Writer(draftPrefix, watcher.describe)
	return watcher
}

func press(watcher *draftWatcher, keys ...string) {
	for _, key := range keys {
		watcher.note(input.Classify([]byte(key)))
	}
}

func TestAKeyWaitsForNoScreenAndNoOtherTerminal(t *testing.T) {
	service := New(Options{Folder: t.TempDir(), Memos: memo.InMemory()})
	service.Open(Recipient{ID: "one"})
	slow := &canvas{parsed: make(chan struct{})}
	defer close(slow.parsed)
	service.inbox("one").draft.terminal = slow
	go service.Changed("one", idleAgent)
	for slow.reads.Load() == 0 {
		time.Sleep(time.Millisecond)
	}
	service.mu.Lock()
	defer service.mu.Unlock()

	typed := make(chan struct{})
	go func() {
		service.Input("one", input.Classify([]byte("a")))
		service.Output("one")
		close(typed)
	}()
	select {
	case <-typed:
	case <-time.After(20 * time.Second):
		t.Fatal("the key is still waiting")
	}
}

func TestAMenuIsToldFromABoxThatWasDrawnAfterTheReport(t *testing.T) {
	for name, status := range map[string]monitor.Status{"idle": idleAgent, "started with a prompt": workingAgent} {
		synctest.Test(t, func(t *testing.T) {
			terminal := &canvas{}
			watcher := watch(terminal)
			watcher.follow(status)
			terminal.draw(watcher, emptyBox)
			press(watcher, "/model", "\r")
			terminal.draw(watcher, searchMenu)
			watcher.follow(idleAgent)
			if watcher.objection() == "" {
				t.Errorf("%s: the menu would take a message", name)
			}
			press(watcher, "\x1b")
			terminal.draw(watcher, emptyBox)
			if objection := watcher.objection(); objection != "" {
				t.Errorf("%s: after the menu, %s", name, objection)
			}
		})
	}
}

func TestAWorkingAgentWithNoBoxIsReadSeldom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		terminal := &canvas{}
		watcher := watch(terminal)
		watcher.follow(workingAgent)
		for range 1000 {
			watcher.noteOutput()
			time.Sleep(time.Millisecond)
		}
		time.Sleep(relearnDelay)
		if reads := terminal.reads.Load(); reads > 12 {
			t.Errorf("the screen was read %d times in a second", reads)
		}
	})
}

func TestAPlaceholderThatChangesAtRestIsNoDraft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const hinted drawing = "────\n❯ ¡Type your message\n────"
		terminal := &canvas{}
		watcher := watch(terminal)
		watcher.follow(idleAgent)
		terminal.draw(watcher, emptyBox)
		terminal.draw(watcher, hinted)
		press(watcher, "\x1b[A", "\x15")
		terminal.draw(watcher, hinted)
		if objection := watcher.objection(); objection != "" {
			t.Error(objection)
		}
	})
}

func TestADraftTypedBeforeTheBoxWasSeenIsNeverLearnedAsAPlaceholder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		terminal := &canvas{}
		watcher := watch(terminal)
		watcher.follow(idleAgent)
		press(watcher, "abc", "\x1b[H")
		terminal.draw(watcher, "────\n❯ ¡abc\n────")
		if objection := watcher.objection(); objection != holdsDraft {
			t.Errorf("the objection is %q", objection)
		}
	})
}

func TestTheScreenIsNotReadForShellsOrAgentsAtWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		terminal := &canvas{}
		watcher := watch(terminal)
		terminal.draw(watcher, "$ ¦")
		if reads := terminal.reads.Load(); reads != 0 {
			t.Errorf("a shell's screen was read %d times", reads)
		}
		terminal.draw(watcher, emptyBox)
		watcher.follow(workingAgent)
		terminal.draw(watcher, emptyBox)
		if reads := terminal.reads.Load(); reads != 1 {
			t.Errorf("a working agent's screen was read %d times, where once is enough to learn its box", reads)
		}
	})
}

// An agent may be guessed idle before it draws its box, and a script may type as soon as it reports.
func TestTheBoxIsLearnedAtAReportThatChangesNoState(t *testing.T) {
	terminal := &canvas{}
	watcher := watch(terminal)
	watcher.follow(idleAgent)
	terminal.shown.Store(emptyBox)
	watcher.follow(idleAgent)
	press(watcher, "/model", "\r")
	terminal.shown.Store(searchMenu)
	if watcher.objection() == "" {
		t.Error("the menu would take a message")
	}
}
