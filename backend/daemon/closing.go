package daemon

import (
	"net/http"

	"heed/backend/session/loss"
	"heed/backend/session/manager"
)

func (d *Daemon) serveClosing() {
	d.handle("GET /api/daemon/losses", func(r *http.Request) (any, error) {
		// Parked messages are on disk, and wait for the next daemon.
		return loss.Account(d.lossesFor(r).Programs(loss.Each(d.terminals.Entries())...)), nil
	})
	d.handle("GET /api/terminals/{id}/losses", d.withTerminal(func(r *http.Request, entry *manager.Entry) (any, error) {
		return loss.Account(d.lossesFor(r).Closing(entry)), nil
	}))
	d.handle("DELETE /api/terminals/{id}", d.withTerminal(func(r *http.Request, entry *manager.Entry) (any, error) {
		if err := d.checkConfirmed(r, entry); err != nil {
			return nil, err
		}
		d.terminals.Close(entry)
		return noContent, nil
	}))
	d.handle("GET /api/tabs/{tab}/losses", func(r *http.Request) (any, error) {
		panes, err := d.terminals.Panes(r.PathValue("tab"))
		return loss.Account(d.lossesFor(r).Closing(loss.Each(panes)...)), err
	})
	d.handle("DELETE /api/tabs/{tab}", func(r *http.Request) (any, error) {
		panes, err := d.terminals.Panes(r.PathValue("tab"))
		if err != nil {
			return nil, err
		}
		if err := d.checkConfirmed(r, panes...); err != nil {
			return nil, err
		}
		return noContent, d.terminals.CloseTab(r.PathValue("tab"))
	})
}

// lossesFor leaves the caller out of the account: a `heed` that asks in a tab is no work of the user's.
func (d *Daemon) lossesFor(r *http.Request) loss.Terminals {
	losses := d.losses
	if caller, onSocket := peerOf(r); onSocket {
		losses.Caller = caller.pid
	}
	return losses
}

// checkConfirmed lets a request with no token pass, as scripts send it.
func (d *Daemon) checkConfirmed(r *http.Request, entries ...*manager.Entry) error {
	if !r.URL.Query().Has("confirmed") {
		return nil
	}
	return loss.Check(r.URL.Query().Get("confirmed"), d.lossesFor(r).Closing(loss.Each(entries)...))
}
