package daemon

import (
	"net/http"

	"heed/backend/api"
)

func (d *Daemon) serveTabs() {
	d.handle("GET /api/layout", func(*http.Request) (any, error) { return d.terminals.Layout(), nil })
	d.handle("PATCH /api/tabs/{tab}", withBody(func(r *http.Request, change api.TabChange) (any, error) {
		if err := d.workspaces.resolveMove(&change); err != nil {
			return nil, err
		}
		return noContent, d.terminals.ChangeTab(r.PathValue("tab"), change)
	}))
	d.handle("POST /api/tabs/reopen", func(*http.Request) (any, error) {
		entry, err := d.terminals.Reopen()
		if err != nil {
			return nil, err
		}
		return entry.Info(), nil
	})
}
