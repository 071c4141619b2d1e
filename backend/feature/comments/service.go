// Package comments keeps the user's review comments for each terminal, and words them as one message for its agent.
package comments

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/session/manager"
	"heed/backend/sys/store"
)

const (
	formatVersion  = 1
	maxPerTerminal = 500
	problem        = "comments"
)

// record is what is stored of a comment.
type record struct {
	api.Comment

	TerminalID string `json:"terminalId"`
	// MessageID names the message that carries the comment. The comment is out of sight meanwhile, and comes back if that fails.
	MessageID string `json:"messageId,omitempty"`
}

func (r record) waitsIn(terminalID string) bool {
	return r.TerminalID == terminalID && r.MessageID == ""
}

// Options connect a Service to the rest of the daemon.
type Options struct {
	File      string
	Terminals *manager.Manager
	// Message looks up a message by its id.
	Message func(id string) (api.Message, error)
	Report  func(problem string, cause error)
}

// Service is safe for concurrent use.
type Service struct {
	Options

	file *store.File[[]record]

	// mu is held while a message is sent, so that no comment goes twice.
	mu      sync.Mutex
	records []record
}

// New subscribes to the terminals.
func New(options Options) *Service {
	s := &Service{Options: options, file: store.NewFile[[]record](options.File, formatVersion)}
	s.Terminals.Subscribe(manager.Subscriber{Changed: s.terminalChanged})
	return s
}

// Restore loads the comments, once the terminals and their messages are back.
func (s *Service) Restore(isGone func(terminalID string) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	stored, err := s.file.Load()
	s.Report("load-comments", err)
	s.records = stored
	s.follow(s.settled(without(stored, func(r record) bool { return isGone(r.TerminalID) })))
	s.showCounts(s.records)
}

// List gives the comments that have not been sent, oldest first.
func (s *Service) List(terminalID string) []api.Comment {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.waiting(terminalID)
}

// Put adds a comment, or replaces the one with its id.
func (s *Service) Put(terminalID string, comment api.Comment) error {
	if err := check(comment); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	next, added := slices.Clone(s.records), record{Comment: comment, TerminalID: terminalID}
	switch at := slices.IndexFunc(next, named(terminalID, comment.ID)); {
	case at >= 0:
		next[at] = added
	case len(s.waiting(terminalID)) >= maxPerTerminal:
		return apierr.Conflict("a terminal can have %d comments: send them first", maxPerTerminal)
	default:
		next = append(next, added)
	}
	return s.save(next)
}

// Delete deletes a comment, if it is there.
func (s *Service) Delete(terminalID, commentID string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.save(without(s.records, named(terminalID, commentID)))
}

// Rewrite stores the comments again, after their file was deleted.
func (s *Service) Rewrite() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.records) == 0 {
		return nil
	}
	return s.file.Save(s.records)
}

func (s *Service) terminalChanged(change manager.Change) {
	isNew := change.Previous.ID == ""
	if !isNew && !change.Closed {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if change.Closed {
		s.follow(without(s.records, func(r record) bool { return r.TerminalID == change.Entry.ID }))
	} else {
		s.showCount(change.Entry.ID) // a tab whose folder hung comes back late
	}
}

func (s *Service) waiting(terminalID string) []api.Comment {
	list := []api.Comment{}
	for _, r := range s.records {
		if r.waitsIn(terminalID) {
			list = append(list, r.Comment)
		}
	}
	return list
}

// save makes a change that the user asked for, unless it cannot be stored.
func (s *Service) save(next []record) error {
	if err := s.file.Save(next); err != nil {
		return fmt.Errorf("the comment could not be saved: %w", err)
	}
	s.Report(problem, nil)
	s.replace(next)
	return nil
}

// follow makes a change that holds even if it cannot be stored, such as that a message has gone.
func (s *Service) follow(next []record) {
	if !slices.Equal(next, s.records) {
		s.Report(problem, s.file.Save(next))
		s.replace(next)
	}
}

func (s *Service) replace(next []record) {
	touched := slices.Concat(s.records, next)
	s.records = next
	s.showCounts(touched)
}

func (s *Service) showCounts(of []record) {
	terminals := map[string]bool{}
	for _, r := range of {
		terminals[r.TerminalID] = true
	}
	for id := range terminals {
		s.showCount(id)
	}
}

func (s *Service) showCount(terminalID string) {
	count := len(s.waiting(terminalID))
	if entry := s.Terminals.ByID(terminalID); entry != nil && entry.Info().Comments != count {
		entry.Annotate(func(notes *manager.Notes) { notes.Comments = count })
	}
}

func named(terminalID, commentID string) func(record) bool {
	return func(r record) bool { return r.waitsIn(terminalID) && r.ID == commentID }
}

func without(records []record, isDropped func(record) bool) []record {
	return slices.DeleteFunc(slices.Clone(records), isDropped)
}

func check(c api.Comment) error {
	switch {
	case strings.TrimSpace(c.Text) == "":
		return apierr.Invalid("a comment needs text")
	case max(len(c.Text), len(c.Quote), len(c.Before), len(c.After)) > api.MaxCommentSize:
		return apierr.Invalid("a comment's text, and the lines that it quotes, can each have %d KiB", api.MaxCommentSize>>10)
	case !filepath.IsAbs(c.Root) || !filepath.IsLocal(c.Path):
		return apierr.Invalid("a comment needs an absolute root and a path inside it, not %q and %q", c.Root, c.Path)
	case c.Side != api.SideOld && c.Side != api.SideNew:
		return apierr.Invalid("%q is not a side: use old or new", c.Side)
	case c.StartLine < 1 || c.EndLine < c.StartLine:
		return apierr.Invalid("%d to %d is not a range of lines", c.StartLine, c.EndLine)
	}
	return nil
}
