package history

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"heed/backend/api/apierr"
	"heed/backend/sys/guard"
)

// Query picks turns. Its zero value picks all.
type Query struct {
	// Text must be in the prompt or the reply, in any case.
	Text       string
	TerminalID string
	// Skip leaves out so many of the newest matches. A Limit of zero is none.
	Skip, Limit int
}

const (
	// maxScanners leaves most of a large machine to the agents.
	maxScanners = 4
	// scanAhead is how many files a scanner may be ahead of what has been sent.
	scanAhead = 4
)

// search calls found with the JSON of each matching turn, newest first, until that fails.
// Hidden holds the turns to leave out, and is added to.
func (s *Store) search(ctx context.Context, query Query, hidden map[key]bool, found func(turn []byte) error) error {
	files, err := s.kept()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	queues := s.startScanners(ctx, files, query)
	count := 0
	for at := range files {
		inFile, ok := <-queues[at%len(queues)]
		if !ok || ctx.Err() != nil {
			return cmp.Or(context.Cause(ctx), errors.New("the search failed; see the daemon's log"))
		}
		for _, match := range inFile.matches {
			if hidden[match.key()] {
				continue
			}
			if count++; count <= query.Skip {
				continue
			}
			if err := found(match.body()); err != nil || count-query.Skip == query.Limit {
				return err
			}
		}
		maps.Copy(hidden, inFile.revised)
	}
	return nil
}

// startScanners returns a queue for each scanner. They take the files in turn, so the queues, read in turn, keep the order.
func (s *Store) startScanners(ctx context.Context, files []file, query Query) []chan findings {
	queues := make([]chan findings, min(runtime.GOMAXPROCS(0), maxScanners, len(files)))
	for first := range queues {
		queues[first] = make(chan findings, scanAhead)
		go guard.New("searching the history", s.report).Run(func() {
			defer close(queues[first])
			scanner := scanner{reader: reader{store: s}, query: query}
			for at := first; at < len(files) && ctx.Err() == nil; at += len(queues) {
				select {
				case queues[first] <- scanner.scan(files[at].path):
				case <-ctx.Done():
				}
			}
		})
	}
	return queues
}

// findings are those in one file.
type findings struct {
	// matches are newest first.
	matches []line
	// revised holds the turns that replace one in an older file.
	revised map[key]bool
}

// scanner searches one file after another.
type scanner struct {
	reader

	query Query
	// wanted is made at the first file, which serves as its sample.
	wanted *matcher
}

func (s *scanner) scan(path string) findings {
	lines := s.read(path)
	if s.wanted == nil {
		s.wanted = newMatcher(s.query.Text, s.buffer.Bytes())
	}
	var ofTerminal []byte
	if s.query.TerminalID != "" {
		ofTerminal = fmt.Appendf(nil, `{"terminalId":%s`, encode(s.query.TerminalID))
	}
	result := findings{revised: map[key]bool{}}
	for _, each := range slices.Backward(lines) {
		if each.kind() == kindOrigin {
			continue
		}
		if result.revised[each.key()] {
			if each.kind() == kindTurn { // there is none before it
				delete(result.revised, each.key())
			}
			continue
		}
		if bytes.HasPrefix(each.body(), ofTerminal) && s.wanted.matches(each.body()) {
			if !each.isSound() {
				s.store.tellDamage(path)
				continue
			}
			result.matches = append(result.matches, bytes.Clone(each))
		}
		if each.kind() == kindRevision {
			result.revised[each.key()] = true
		}
	}
	return result
}

// find returns one turn.
func (s *Store) find(id key) (result entry, err error) {
	files, err := s.kept()
	if err != nil {
		return entry{}, err
	}
	r := reader{store: s}
	for _, each := range files {
		lines := r.read(each.path)
		turn := lastWithKey(lines, id)
		if turn == nil {
			continue
		}
		if origin := lastWithKey(lines, turn.origin()); origin != nil {
			_ = json.Unmarshal(origin.body(), &result.origin) // without it, the turn only cannot be resumed
		}
		err = json.Unmarshal(turn.body(), &result.turn)
		return result, err
	}
	return entry{}, apierr.NotFound("that turn is no longer in the history")
}

func lastWithKey(lines []line, id key) line {
	for _, each := range slices.Backward(lines) {
		if each.key() == id && each.isSound() {
			return each
		}
	}
	return nil
}
