package daemon

import (
	"net/http"
	"path/filepath"
	"slices"

	"heed/backend/api"
	"heed/backend/feature/messages"
	"heed/backend/session/manager"
	"heed/backend/terminal/input"
)

func (d *Daemon) startMessages() {
	office := messages.New(messages.Options{
		Folder: filepath.Join(d.paths.State, "messages"), Report: d.problems.set,
		Publish: func(message api.Message) { d.feed.Publish(api.Event{Type: api.EventMessage, Message: &message}) },
	})
	d.losses.Messages = office.List
	d.presence.editingChanged = append(d.presence.editingChanged, office.SetEditing)
	warden := d.startStandby(office.Busy)
	open := func(entry *manager.Entry) {
		office.Open(messages.Recipient{
			ID: entry.ID, Terminal: entry.Terminal, Status: entry.Monitor.Status,
			Title:       func() string { return entry.Info().Title },
			Wake:        func() { warden.Wake(entry.ID) },
			CountParked: func(count int) { entry.Annotate(func(notes *manager.Notes) { notes.Parked = count }) },
		})
	}
	d.terminals.Subscribe(manager.Subscriber{
		Input:  func(entry *manager.Entry, keys input.Keys) { office.Input(entry.ID, keys.Bytes) },
		Output: func(entry *manager.Entry) { office.Output(entry.ID) },
		Changed: func(change manager.Change) {
			if change.Closed {
				office.Closed(change.Entry.ID)
				return
			}
			open(change.Entry)
			office.Changed(change.Entry.ID, change.Status)
		},
	})
	d.onRestored(func() {
		for _, entry := range d.terminals.Entries() {
			open(entry)
		}
		office.Restore(d.saver.IsGone)
	})
	d.onStop(office.Stop)
	d.handle("POST /api/terminals/{id}/messages", withTerminalAndBody(d, func(r *http.Request, entry *manager.Entry, request api.NewMessage) (any, error) {
		open(entry) // its first change may still be on its way
		return office.Send(r.Context(), entry.ID, d.senderOf(r, request), request)
	}))
	d.serveMessages(office)
}

func (d *Daemon) serveMessages(office *messages.Service) {
	d.handle("GET /api/terminals/{id}/messages", d.withTerminal(func(_ *http.Request, entry *manager.Entry) (any, error) {
		return office.List(entry.ID), nil
	}))
	d.handle("GET /api/messages/{message}", func(r *http.Request) (any, error) { return office.Get(r.PathValue("message")) })
	d.handle("GET /api/messages/{message}/result", func(r *http.Request) (any, error) {
		ctx, release := d.whileRunning(r)
		defer release()
		return office.Await(ctx, r.PathValue("message"))
	})
	d.handle("PATCH /api/messages/{message}", withBody(func(r *http.Request, request api.NewMessage) (any, error) {
		return office.Edit(r.PathValue("message"), request)
	}))
	d.handle("POST /api/messages/{message}/release", func(r *http.Request) (any, error) { return office.Release(r.PathValue("message")) })
	d.handle("PUT /api/messages/{message}/hold", func(r *http.Request) (any, error) { return noContent, office.Hold(r.PathValue("message"), true) })
	d.handle("DELETE /api/messages/{message}/hold", func(r *http.Request) (any, error) { return noContent, office.Hold(r.PathValue("message"), false) })
	d.handle("POST /api/messages/{message}/dismiss", func(r *http.Request) (any, error) {
		return noContent, office.Dismiss(r.PathValue("message"))
	})
	d.handle("DELETE /api/messages/{message}", func(r *http.Request) (any, error) {
		return noContent, office.Cancel(r.PathValue("message"))
	})
}

// senderOf goes by the caller's ancestry, never by its HEED_TERMINAL_ID: a shared server
// gives every tool the environment of the terminal that started it.
func (d *Daemon) senderOf(r *http.Request, request api.NewMessage) messages.Sender {
	caller, onSocket := peerOf(r)
	if !onSocket {
		return messages.Sender{}
	}
	id, shared := d.hub.Origin(caller.pid)
	if entry := d.terminals.ByID(id); entry != nil {
		return messages.Sender{TerminalID: id, Agent: entry.Info().Agent != ""}
	}
	if shared && request.Conversation != "" {
		holders := slices.DeleteFunc(d.terminals.Entries(), func(entry *manager.Entry) bool { return entry.Info().ConversationID != request.Conversation })
		if len(holders) == 1 {
			return messages.Sender{TerminalID: holders[0].ID, Agent: true}
		}
	}
	return messages.Sender{Agent: shared}
}
