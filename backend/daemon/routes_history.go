package daemon

import (
	"bufio"
	"errors"
	"math"
	"net/http"
	"strconv"
	"time"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/daemon/config"
	"heed/backend/feature/history"
)

// turnsBuffer makes few writes of a long list of turns.
const turnsBuffer = 128 << 10

func (s *server) historyRoutes() map[string]handler {
	return map[string]handler{
		"GET /api/history":         s.searchHistory,
		"DELETE /api/history":      s.clearHistory,
		"POST /api/history/resume": s.saved(withBody(s.resumeTurn)),
	}
}

// configureHistory gives half of the room to the history, and half to the snapshots of past turns.
func (p *parts) configureHistory(reading config.Reading) {
	settings := reading.Settings
	isSurelyOff := func(name string, isOn bool) bool { return !isOn && !reading.IsUncertain(name) }
	policy := history.Policy{
		Records: settings.SaveHistory && settings.SaveScrollback,
		Deletes: isSurelyOff("saveHistory", settings.SaveHistory) || isSurelyOff("saveScrollback", settings.SaveScrollback),
		Limits:  history.Limits{Age: time.Duration(settings.HistoryDays) * 24 * time.Hour, Bytes: int64(settings.HistoryMegabytes) << 20 / 2},
	}
	if reading.IsUncertain("historyDays") {
		policy.Age = math.MaxInt64
	}
	if reading.IsUncertain("historyMegabytes") {
		policy.Bytes = math.MaxInt64
	}
	p.history.Configure(policy)
	if policy.Deletes {
		policy.Age = 0
	}
	p.review.Keep(policy.Age, policy.Bytes)
}

func (s *server) searchHistory(r *http.Request) (any, error) {
	values := r.URL.Query()
	query := history.Query{Text: values.Get("text"), TerminalID: values.Get("terminal")}
	for name, number := range map[string]*int{"skip": &query.Skip, "limit": &query.Limit} {
		if !values.Has(name) {
			continue
		}
		var err error
		if *number, err = strconv.Atoi(values.Get(name)); err != nil || *number < 0 {
			return nil, apierr.Invalid("%s must be a whole number, from 0 up", name)
		}
	}
	if values.Has("terminal") {
		var err error
		if query.TerminalID, err = s.history.FindTerminal(r.Context(), values.Get("terminal")); err != nil {
			return nil, err
		}
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.writeTurns(w, r, query) }), nil
}

// writeTurns sends a JSON list with one turn to a line, as they are found, since it may be as large as the history.
func (s *server) writeTurns(w http.ResponseWriter, r *http.Request, query history.Query) {
	ctx, release := s.untilStop(r)
	defer release()
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	out := bufio.NewWriterSize(w, turnsBuffer)
	count := 0
	err := s.history.Search(ctx, query, func(turn []byte) error {
		before := ",\n"
		if count++; count == 1 {
			before = "[\n"
		}
		_, _ = out.WriteString(before) // the next write has the same error
		_, err := out.Write(turn)
		return err
	})
	switch {
	case err != nil && count == 0:
		writeError(w, err)
	case err != nil:
		panic(http.ErrAbortHandler) // so that a part of the list is not taken for all of it
	case count == 0:
		_, _ = w.Write([]byte("[]\n"))
	default:
		_, _ = out.WriteString("\n]\n")
		_ = out.Flush() // it fails only when the client has gone
	}
}

func (s *server) clearHistory(*http.Request) (any, error) {
	defer s.events.Publish(api.Event{Type: api.EventHistory})
	return noContent, errors.Join(s.history.Clear(), s.review.Clear())
}

func (s *server) resumeTurn(_ *http.Request, turn api.TurnReference) (any, error) {
	entry, isOnOffer, err := s.history.Reopen(turn, s.worktrees.Registry.Has)
	if err != nil {
		return nil, err
	}
	// A terminal that has ended would be replaced, so its own Resume button is left to do that.
	if isOnOffer && !entry.Info().Exited {
		s.resumer.ResumeInBackground(entry)
	}
	return entry.Info(), nil
}
