package autotitle

import (
	"context"
	"fmt"

	"heed/backend/api"
	"heed/backend/session/manager"
	"heed/backend/sys/guard"
	"heed/backend/sys/memo"
)

// sampleMessage stands in for the user's when they test the settings.
const sampleMessage = "The checkout page charges twice when I double-click Pay. Find out why and fix it."

// Service joins Titles to the open terminals and to the settings.
type Service struct {
	terminals *manager.Manager
	report    func(problem string, cause error)
	titles    *Titles
	// applied sums up the settings of the last Configure.
	applied string
}

// NewService subscribes to the terminals. Report raises a problem, or clears it with nil.
func NewService(terminals *manager.Manager, memos *memo.Store, report func(problem string, cause error)) *Service {
	s := &Service{terminals: terminals, report: report}
	s.titles = NewTitles(s.show, s.reportFailure, memos, guard.New("auto-titles", report))
	terminals.Subscribe(manager.Subscriber{Changed: s.terminalChanged})
	return s
}

// KeepOnly drops what the last daemon knew of terminals that did not come back.
func (s *Service) KeepOnly(isOpen func(terminalID string) bool) { s.titles.KeepOnly(isOpen) }

// Stop cancels every request, and returns when they have ended.
func (s *Service) Stop() { s.titles.Stop() }

// Configure applies the settings. Its calls must not overlap.
func (s *Service) Configure(settings api.Settings) {
	var model Model
	if settings.AutoTitle {
		model = ModelFor(settings, s.terminals.Environment.Login)
	}
	s.titles.SetModel(model)
	// A failure says nothing about other settings than those that it came with.
	now := fmt.Sprintln(settings.AutoTitle, settings.TitleProvider, settings.TitleURL, settings.TitleModel, settings.TitleKeyVariable)
	if now != s.applied {
		s.applied = now
		s.reportFailure(nil)
	}
}

// Test names a sample message. It works with auto-titles off too, so that a model can be tried first.
func (s *Service) Test(ctx context.Context, settings api.Settings) api.Check {
	title, err := Ask(ctx, ModelFor(settings, s.terminals.Environment.Login), sampleMessage)
	if err != nil {
		return api.Check{Name: "Auto-title", Detail: err.Error()}
	}
	s.reportFailure(nil)
	return api.Check{Name: "Auto-title", OK: true, Detail: fmt.Sprintf("A sample message was named %q.", title)}
}

func (s *Service) terminalChanged(change manager.Change) {
	if change.Closed {
		s.titles.Closed(change.Terminal.ID)
		return
	}
	observed := Change{TerminalID: change.Terminal.ID, Prompt: change.Prompt, Fresh: change.FreshConversation}
	if change.Status.Agent != nil && !change.Terminal.Exited {
		observed.Conversation = Conversation{AgentPID: change.Status.AgentPID, ID: change.Status.ConversationID}
	}
	s.titles.Observe(observed)
}

func (s *Service) show(terminalID, title string) {
	if entry := s.terminals.ByID(terminalID); entry != nil {
		entry.Annotate(func(notes *manager.Notes) { notes.AutoTitle = title })
	}
}

func (s *Service) reportFailure(err error) {
	if err != nil {
		err = fmt.Errorf("a tab got no auto-title: %w", err)
	}
	s.report("auto-title", err)
}
