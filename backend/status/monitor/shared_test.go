package monitor

import (
	"fmt"
	"testing"
	"time"

	"heed/backend/api"
)

// codexWithPrompt opens a Codex that has just been given a prompt, and shows it.
func (s *simulation) codexWithPrompt(prompt string) *tab {
	tab := s.open(prompt)
	tab.launch("codex")
	tab.press(prompt + "\r")
	tab.print(prompt)
	s.clock.advance(100 * time.Millisecond)
	return tab
}

// codexServer returns a way to send the hooks of a shared server.
func (s *simulation) codexServer() func(event, conversation, prompt string) {
	sender := s.processes.start(s.processes.start(0, "codex", "app-server"), "heed", "hook")
	return func(event, conversation, prompt string) {
		payload := fmt.Appendf(nil, `{"session_id":%q,"prompt":%q,"cwd":%q}`, conversation, prompt, fakeFolder)
		s.hub.Hook("", "codex", event, payload, Sender{PID: sender})
	}
}

func TestAConversationDoesNotWaitForAnotherToFindItsTerminal(t *testing.T) {
	s := newSimulation()
	send := s.codexServer()
	roof := s.codexWithPrompt("mend the roof")
	send("UserPromptSubmit", "roof", "mend the roof")
	door := s.codexWithPrompt("paint the door")
	door.stallScreen(t, func() { send("UserPromptSubmit", "door", "paint the door") })

	mustReturn(t, "the other conversation's event is taken", func() { send("Interrupt", "roof", "") })
	if got := roof.Status(); got.Outcome != api.OutcomeInterrupted {
		t.Errorf("got %+v", got)
	}
}

func TestASharedServersEventDoesNotWaitForATerminalWithoutItsAgent(t *testing.T) {
	s := newSimulation()
	send := s.codexServer()
	other := s.open("other")
	other.stallInTick(t)

	door := s.open("door")
	door.launch("codex")
	door.press("paint the door\r")
	door.print("paint the door")
	mustReturn(t, "the prompt is taken", func() { send("UserPromptSubmit", "door", "paint the door") })
	if got := door.Status(); got.ConversationID != "door" {
		t.Errorf("got %+v", got)
	}
}

func TestAConversationsEventsWaitInOrderUntilItsPromptShows(t *testing.T) {
	s := newSimulation()
	send := s.codexServer()
	tab := s.codexWithPrompt("...")
	send("SessionStart", "roof", "")
	send("UserPromptSubmit", "roof", "mend the roof")
	send("Interrupt", "roof", "")
	if got := tab.Status(); got.ConversationID != "" {
		t.Fatalf("before the prompt shows, got %+v", got)
	}

	tab.print("mend the roof")
	s.clock.advance(bindRetry)
	if got := tab.Status(); got.ConversationID != "roof" || got.Outcome != api.OutcomeInterrupted {
		t.Errorf("got %+v", got)
	}
}

func TestAPromptThatTwoTerminalsShowGoesToNeither(t *testing.T) {
	s := newSimulation()
	tabs := []*tab{s.codexWithPrompt("mend the roof"), s.codexWithPrompt("mend the roof now")}
	s.codexServer()("UserPromptSubmit", "roof", "mend the roof")
	s.clock.advance(2 * bindPatience)
	for _, tab := range tabs {
		if got := tab.Status(); got.ConversationID != "" {
			t.Errorf("got %+v", got)
		}
	}
}
