package daemon

import (
	"fmt"
	"net/http"

	"heed/backend/api"
	"heed/backend/daemon/manager"
)

func (d *Daemon) serveResume() {
	d.handle("POST /api/terminals/{id}/resume", d.withTerminal(func(_ *http.Request, entry *manager.Entry) (any, error) {
		return noContent, d.resume(entry)
	}))
	d.handle("DELETE /api/terminals/{id}/resume", d.withTerminal(func(_ *http.Request, entry *manager.Entry) (any, error) {
		entry.DeclineResume()
		d.problems.set(resumeProblem(entry), nil)
		return noContent, nil
	}))
	d.handle("POST /api/terminals/{id}/rerun", d.withTerminal(func(_ *http.Request, entry *manager.Entry) (any, error) {
		return noContent, entry.Rerun()
	}))
	d.handle("DELETE /api/terminals/{id}/rerun", d.withTerminal(func(_ *http.Request, entry *manager.Entry) (any, error) {
		entry.DeclineRerun()
		return noContent, nil
	}))
	d.terminals.Subscribe(manager.Subscriber{Changed: func(change manager.Change) {
		if change.Closed || change.Previous.Resume != nil && change.Terminal.Agent != "" {
			d.problems.set(resumeProblem(change.Entry), nil)
		}
	}})
	d.onRestored(func() {
		if !d.config.Settings().AutoResume {
			return
		}
		for _, entry := range d.terminals.Entries() {
			if entry.View().Resume != nil {
				d.problems.set(resumeProblem(entry), d.resume(entry))
			}
		}
	})
}

func (d *Daemon) resume(entry *manager.Entry) error {
	d.problems.set(resumeProblem(entry), nil)
	return entry.Resume(func(offer api.ResumeOffer) {
		d.problems.set(resumeProblem(entry), fmt.Errorf("could not resume %s in %q: %s ended at once, and the terminal shows why",
			offer.AgentName, entry.View().Title, offer.Command))
	})
}

func resumeProblem(entry *manager.Entry) string { return "resume-" + entry.ID }
