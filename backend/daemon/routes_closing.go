package daemon

import (
	"net/http"

	"heed/backend/session/loss"
	"heed/backend/session/manager"
)

// daemonLosses leaves out parked messages: they are on disk, and wait for the next daemon.
func (s *server) daemonLosses(r *http.Request) (any, error) {
	return loss.Account(s.lossesFor(r).Programs(loss.Each(s.terminals.Entries())...)), nil
}

func (s *server) terminalLosses(r *http.Request, entry *manager.Entry) (any, error) {
	return loss.Account(s.lossesFor(r).Closing(entry)), nil
}

func (s *server) closeTerminal(r *http.Request, entry *manager.Entry) (any, error) {
	if err := s.checkConfirmed(r, entry); err != nil {
		return nil, err
	}
	s.terminals.Close(entry)
	return noContent, nil
}

func (s *server) tabLosses(r *http.Request) (any, error) {
	panes, err := s.terminals.Panes(r.PathValue("tab"))
	if err != nil {
		return nil, err
	}
	return loss.Account(s.lossesFor(r).Closing(loss.Each(panes)...)), nil
}

func (s *server) closeTab(r *http.Request) (any, error) {
	panes, err := s.terminals.Panes(r.PathValue("tab"))
	if err != nil {
		return nil, err
	}
	if err := s.checkConfirmed(r, panes...); err != nil {
		return nil, err
	}
	return noContent, s.terminals.CloseTab(r.PathValue("tab"))
}

// lossesFor leaves the caller out of the account: a `heed` that asks in a tab is no work of the user's.
func (s *server) lossesFor(r *http.Request) loss.Terminals {
	return loss.Terminals{Messages: s.messages.List, Caller: callerPID(r)}
}

// checkConfirmed lets a request with no token pass, as scripts send it.
func (s *server) checkConfirmed(r *http.Request, entries ...*manager.Entry) error {
	if !r.URL.Query().Has("confirmed") {
		return nil
	}
	return loss.Check(r.URL.Query().Get("confirmed"), s.lossesFor(r).Closing(loss.Each(entries)...))
}
