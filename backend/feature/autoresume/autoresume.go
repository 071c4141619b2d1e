// Package autoresume resumes the restored agents when the daemon starts. A resume can fail after its request was answered,
// so this package also shows each failure as a problem, whoever asked. What is offered, and how it runs, is package resume's.
package autoresume

import (
	"heed/backend/session/manager"
	"heed/backend/sys/guard"
)

// Service is safe for concurrent use.
type Service struct {
	terminals *manager.Manager
	report    func(problem string, cause error)
	guard     *guard.Guard
}

// New subscribes to the terminals. Report raises a problem, or clears it with nil.
func New(terminals *manager.Manager, report func(problem string, cause error)) *Service {
	s := &Service{terminals: terminals, report: report, guard: guard.New("resuming", report)}
	terminals.Subscribe(manager.Subscriber{Changed: func(change manager.Change) {
		hasResumed := change.Previous.Resume != nil && change.Terminal.Agent != ""
		if change.Closed || hasResumed {
			s.reportFor(change.Entry, nil)
		}
	}})
	return s
}

// Resume takes up a terminal's offer.
func (s *Service) Resume(entry *manager.Entry, onlyIfSure bool) error {
	s.reportFor(entry, nil)
	return entry.Resume(onlyIfSure, s.reportFor)
}

// ResumeInBackground is Resume for a caller that does not wait for the shell's prompt. A refusal is shown as a problem.
func (s *Service) ResumeInBackground(entry *manager.Entry) {
	go s.guard.Run(func() {
		if err := s.Resume(entry, false); err != nil {
			s.reportFor(entry, err)
		}
	})
}

// Decline drops a terminal's offer, and its problem with it.
func (s *Service) Decline(entry *manager.Entry) {
	entry.Offers.DeclineResume()
	s.reportFor(entry, nil)
}

// ResumeAll takes up, in the background, each of the terminals' offers that Heed is sure of.
func (s *Service) ResumeAll(entries []*manager.Entry) {
	for _, entry := range entries {
		if entry.Info().Resume == nil {
			continue
		}
		go s.guard.Run(func() {
			if err := s.Resume(entry, true); err != nil {
				s.reportFor(entry, err)
			}
		})
	}
}

func (s *Service) reportFor(entry *manager.Entry, cause error) {
	s.report("resume-"+entry.ID, cause)
}
