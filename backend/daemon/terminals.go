package daemon

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"strings"

	"github.com/coder/websocket"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/api/client"
	"heed/backend/session/manager"
	"heed/backend/terminal"
	"heed/backend/terminal/input"
)

func (d *Daemon) serveTerminals() {
	d.handle("GET /api/terminals", d.listTerminals)
	d.handle("POST /api/terminals", withBody(d.openTerminal))
	d.handle("GET /api/terminals/{id}", d.withTerminal(func(_ *http.Request, entry *manager.Entry) (any, error) {
		return entry.Info(), nil
	}))
	d.handle("PATCH /api/terminals/{id}", withTerminalAndBody(d, changeTerminal))
	d.handle("POST /api/terminals/{id}/input", d.withTerminal(typeKeys))
	d.handle("GET /api/terminals/{id}/text", d.withTerminal(readText))
	d.handle("GET /api/terminals/{id}/explain", d.withTerminal(func(_ *http.Request, entry *manager.Entry) (any, error) {
		signals := append([]api.SignalRecord{}, entry.Monitor.Signals()...)
		return api.Explanation{Terminal: entry.Info(), Focused: d.presence.isFocused(entry.ID), Signals: signals}, nil
	}))
	d.handle("POST /api/terminals/{id}/focus", d.withTerminal(func(_ *http.Request, entry *manager.Entry) (any, error) {
		return noContent, d.show(entry)
	}))
	d.handle("GET /api/ended/{id}", func(r *http.Request) (any, error) { return d.terminals.Ended(r.PathValue("id")) })
	d.handle("PUT /api/appearance", withBody(func(_ *http.Request, appearance api.Appearance) (any, error) {
		d.terminals.SetAppearance(appearance)
		return noContent, nil
	}))
	d.routes.HandleFunc("GET /api/terminals/{id}/attach", d.attach)
}

func (d *Daemon) listTerminals(*http.Request) (any, error) {
	list := []api.Terminal{}
	for _, entry := range d.terminals.Entries() {
		list = append(list, entry.Info())
	}
	return list, nil
}

func (d *Daemon) openTerminal(r *http.Request, request api.NewTerminal) (any, error) {
	if err := d.placeTerminal(r, &request); err != nil {
		return nil, err
	}
	entry, err := d.terminals.Open(request)
	if err != nil {
		return nil, err
	}
	return entry.Info(), nil
}

func changeTerminal(_ *http.Request, entry *manager.Entry, change api.TerminalChange) (any, error) {
	if change.Name != nil {
		name := strings.TrimSpace(*change.Name)
		if err := manager.CheckName(name); err != nil {
			return nil, err
		}
		entry.Annotate(func(notes *manager.Notes) { notes.Name = name })
	}
	if change.Muted != nil {
		entry.Annotate(func(notes *manager.Notes) { notes.Muted = *change.Muted })
	}
	if change.Unread != nil {
		entry.Monitor.SetAttention(markFor(entry.Info(), *change.Unread))
	}
	return entry.Info(), nil
}

func typeKeys(r *http.Request, entry *manager.Entry) (any, error) {
	keys, err := readBody(r, api.MaxInput)
	if err != nil {
		return nil, err
	}
	if err := entry.Terminal.Write(input.FromUser, keys); err != nil {
		return nil, apierr.Conflict("cannot type into %s: %w", entry.ID, err)
	}
	return noContent, nil
}

func readText(r *http.Request, entry *manager.Entry) (any, error) {
	given := cmp.Or(r.URL.Query().Get("lines"), "0")
	lines, err := strconv.Atoi(given)
	if err != nil || lines < 0 {
		return nil, apierr.Invalid("lines must be a whole number from 0 up, not %q", given)
	}
	return api.Text{Lines: append([]string{}, entry.Terminal.Text(lines)...)}, nil
}

// show selects a terminal's pane, in an open window or in the next one.
func (d *Daemon) show(entry *manager.Entry) error {
	if err := d.terminals.ChangeTab(entry.Info().TabID, api.TabChange{ActiveTerminalID: &entry.ID, Selected: true}); err != nil {
		return err
	}
	d.feed.Publish(api.Event{Type: api.EventSelect, TerminalID: entry.ID})
	return nil
}

func (d *Daemon) attach(w http.ResponseWriter, r *http.Request) {
	entry, err := d.terminals.Find(r.PathValue("id"))
	if err != nil {
		writeError(w, err)
		return
	}
	d.upgrade(w, r, func(ctx context.Context, conn *websocket.Conn) {
		conn.SetReadLimit(int64(terminal.MaxInput) + 1)          // the kind of the frame comes first
		_ = entry.Terminal.Serve(ctx, client.Frames{Conn: conn}) // the view's own reconnection deals with any end
	})
}
