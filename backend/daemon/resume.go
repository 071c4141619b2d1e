package daemon

import (
	"net/http"

	"heed/backend/api"
	"heed/backend/session/manager"
)

func (d *Daemon) serveResume() {
	d.handle("POST /api/terminals/{id}/resume", d.withTerminal(func(_ *http.Request, entry *manager.Entry) (any, error) {
		return noContent, d.resume(entry, false)
	}))
	d.handle("POST /api/terminals/{id}/resume-if-sure", withTerminalAndBody(d, func(_ *http.Request, entry *manager.Entry, request api.ResumeIfSure) (any, error) {
		entry.Witness(request)
		return noContent, d.resume(entry, true)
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
			if entry.Info().Resume != nil {
				go d.resumeByItself(entry)
			}
		}
	})
}

func (d *Daemon) resume(entry *manager.Entry, onlyIfSure bool) error {
	d.problems.set(resumeProblem(entry), nil)
	return entry.Resume(onlyIfSure, func(failed *manager.Entry, err error) { d.problems.set(resumeProblem(failed), err) })
}

func (d *Daemon) resumeByItself(entry *manager.Entry) {
	if err := d.resume(entry, true); err != nil {
		d.problems.set(resumeProblem(entry), err)
	}
}

func resumeProblem(entry *manager.Entry) string { return "resume-" + entry.ID }
