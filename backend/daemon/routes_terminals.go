package daemon

import (
	"cmp"
	"net/http"
	"strconv"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/session/manager"
	"heed/backend/terminal/input"
)

func (s *server) listTerminals(*http.Request) (any, error) {
	list := []api.Terminal{}
	for _, entry := range s.terminals.Entries() {
		list = append(list, entry.Info())
	}
	return list, nil
}

func (s *server) openTerminal(r *http.Request, request api.NewTerminal) (any, error) {
	caller, _ := s.callerOf(r)
	if agents := s.agentsBehind(r, request.Conversation); len(agents) == 1 {
		request.Parent = cmp.Or(request.Parent, agents[0].ID)
	}
	entry, err := s.workspaces.OpenTerminal(request, caller)
	if err != nil {
		return nil, err
	}
	return entry.Info(), nil
}

func getTerminal(_ *http.Request, entry *manager.Entry) (any, error) { return entry.Info(), nil }

func changeTerminal(_ *http.Request, entry *manager.Entry, change api.TerminalChange) (any, error) {
	if err := entry.Edit(change); err != nil {
		return nil, err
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
	shown := entry.Terminal.Text(lines)
	entry.Terminal.AwaitObserver() // a script that types at a prompt that it has read must not be ahead of the prompt's mark
	return api.Text{Lines: append([]string{}, shown...)}, nil
}

func (s *server) explain(_ *http.Request, entry *manager.Entry) (any, error) {
	signals := append([]api.SignalRecord{}, entry.Monitor.Signals()...)
	return api.Explanation{Terminal: entry.Info(), Focused: s.presence.IsFocused(entry.ID), Rule: entry.Monitor.Rule(), Signals: signals}, nil
}

func (s *server) focus(_ *http.Request, entry *manager.Entry) (any, error) {
	return noContent, s.terminals.Show(entry)
}

func (s *server) findFiles(_ *http.Request, entry *manager.Entry, list api.FileList) (any, error) {
	return api.FileList{Paths: s.editor.Existing(entry, list.Paths)}, nil
}

func (s *server) openEditor(_ *http.Request, entry *manager.Entry, location api.FileLocation) (any, error) {
	return noContent, s.editor.Open(entry, location)
}

func (s *server) locateFile(_ *http.Request, entry *manager.Entry, location api.FileLocation) (any, error) {
	return s.editor.Locate(entry, location)
}

func (s *server) openEditorInPane(_ *http.Request, entry *manager.Entry, request api.PaneEdit) (any, error) {
	return s.editor.OpenInPane(entry, request)
}

func (s *server) resume(_ *http.Request, entry *manager.Entry) (any, error) {
	return noContent, s.resumer.Resume(entry, false)
}

func (s *server) resumeIfSure(_ *http.Request, entry *manager.Entry, request api.ResumeIfSure) (any, error) {
	entry.Offers.Complete(request)
	return noContent, s.resumer.Resume(entry, true)
}

func (s *server) declineResume(_ *http.Request, entry *manager.Entry) (any, error) {
	s.resumer.Decline(entry)
	return noContent, nil
}

func rerun(_ *http.Request, entry *manager.Entry) (any, error) {
	return noContent, entry.Offers.Rerun()
}

func declineRerun(_ *http.Request, entry *manager.Entry) (any, error) {
	entry.Offers.DeclineRerun()
	return noContent, nil
}

func (s *server) getEnded(r *http.Request) (any, error) { return s.terminals.Ended(r.PathValue("id")) }

func (s *server) listDashboard(*http.Request) (any, error) { return s.dashboard.List(), nil }

func (s *server) getLayout(*http.Request) (any, error) { return s.terminals.Layout(), nil }

func (s *server) changeTab(r *http.Request, change api.TabChange) (any, error) {
	return noContent, s.workspaces.ChangeTab(r.PathValue("tab"), change)
}

func (s *server) movePanes(_ *http.Request, move api.PaneMove) (any, error) {
	return s.terminals.MovePanes(move)
}

func (s *server) reopenTab(*http.Request) (any, error) {
	entry, err := s.terminals.Reopen()
	if err != nil {
		return nil, err
	}
	return entry.Info(), nil
}
