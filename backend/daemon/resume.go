package daemon

import "heed/backend/session/manager"

// resumer takes up offers to resume an agent, and reports each failure as a problem of its terminal.
type resumer struct {
	terminals *manager.Manager
	problems  *problems
}

func newResumer(terminals *manager.Manager, problems *problems) *resumer {
	r := &resumer{terminals: terminals, problems: problems}
	terminals.Subscribe(manager.Subscriber{Changed: func(change manager.Change) {
		hasResumed := change.Previous.Resume != nil && change.Terminal.Agent != ""
		if change.Closed || hasResumed {
			r.report(change.Entry, nil)
		}
	}})
	return r
}

func (r *resumer) resume(entry *manager.Entry, onlyIfSure bool) error {
	r.report(entry, nil)
	return entry.Resume(onlyIfSure, r.report)
}

func (r *resumer) decline(entry *manager.Entry) {
	entry.Offers.DeclineResume()
	r.report(entry, nil)
}

// resumeAll takes up, in the background, each offer that Heed is sure of.
func (r *resumer) resumeAll() {
	for _, entry := range r.terminals.Entries() {
		if entry.Info().Resume == nil {
			continue
		}
		go func() {
			if err := r.resume(entry, true); err != nil {
				r.report(entry, err)
			}
		}()
	}
}

func (r *resumer) report(entry *manager.Entry, cause error) {
	r.problems.set("resume-"+entry.ID, cause)
}
