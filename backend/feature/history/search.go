package history

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"heed/backend/api/apierr"
)

// Query picks turns. Its zero value picks all.
type Query struct {
	// Text must be in the prompt or the reply, in any case.
	Text       string
	TerminalID string
	// Skip leaves out so many of the newest matches. A Limit of zero is none.
	Skip, Limit int
}

// search calls found with the JSON of each matching turn, newest first, until that fails. The JSON is valid only during the call.
// Seen holds the turns to leave out, and is added to.
func (s *Store) search(ctx context.Context, query Query, seen map[key]struct{}, found func(turn []byte) error) error {
	var wanted *matcher
	var ofTerminal []byte
	if query.TerminalID != "" {
		ofTerminal = fmt.Appendf(nil, `{"terminalId":%s`, encode(query.TerminalID))
	}
	count := 0
	return s.eachFile(ctx, func(path string, data []byte, lines []line) (isDone bool, err error) {
		if wanted == nil {
			wanted = newMatcher(query.Text, data)
		}
		for _, each := range slices.Backward(lines) {
			if _, isReplaced := seen[each.key()]; isReplaced || each.isOrigin() {
				continue
			}
			isMatch := bytes.HasPrefix(each.body(), ofTerminal) && wanted.matches(each.body())
			if isMatch && !each.isSound() {
				s.tellDamage(path)
				continue
			}
			seen[each.key()] = struct{}{}
			if !isMatch {
				continue
			}
			if count++; count <= query.Skip {
				continue
			}
			if err := found(each.body()); err != nil || count-query.Skip == query.Limit {
				return true, err
			}
		}
		return false, nil
	})
}

// find returns one turn.
func (s *Store) find(ctx context.Context, id key) (result entry, err error) {
	isFound := false
	err = s.eachFile(ctx, func(_ string, _ []byte, lines []line) (bool, error) {
		turn := lastWithKey(lines, id)
		if isFound = turn != nil; !isFound {
			return false, nil
		}
		if origin := lastWithKey(lines, turn.origin()); origin != nil {
			_ = json.Unmarshal(origin.body(), &result.origin) // without it, the turn only cannot be resumed
		}
		return true, json.Unmarshal(turn.body(), &result.turn)
	})
	if err == nil && !isFound {
		err = apierr.NotFound("that turn is no longer in the history")
	}
	return result, err
}

func lastWithKey(lines []line, id key) line {
	for _, each := range slices.Backward(lines) {
		if each.key() == id && each.isSound() {
			return each
		}
	}
	return nil
}

// eachFile visits the files, newest first. One that cannot be read is reported, and costs no other.
func (s *Store) eachFile(ctx context.Context, visit func(path string, data []byte, lines []line) (isDone bool, err error)) error {
	files, err := s.kept()
	if err != nil {
		return err
	}
	var buffer bytes.Buffer
	var lines []line
	for _, each := range files {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		s.read(each.path, &buffer)
		var isDamaged bool
		if lines, isDamaged = cutLines(lines[:0], buffer.Bytes()); isDamaged {
			s.tellDamage(each.path)
		}
		if isDone, err := visit(each.path, buffer.Bytes(), lines); isDone || err != nil {
			return err
		}
	}
	return nil
}

// read fills the buffer with a file, and cuts a torn last line off the file.
func (s *Store) read(path string, buffer *bytes.Buffer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	buffer.Reset()
	opened, err := os.Open(path)
	if err == nil {
		defer opened.Close()
		_, err = buffer.ReadFrom(opened)
	}
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			s.tell(problemDamaged, path, fmt.Errorf("some of the history is not searched: %w", err))
		}
		return
	}
	whole := bytes.LastIndexByte(buffer.Bytes(), '\n') + 1
	if info, err := opened.Stat(); err == nil && whole < buffer.Len() {
		s.tell(problemDamaged, path, fmt.Errorf("the last turn in %s was only partly written, as after a power cut, and is lost. The others are kept", path))
		// If either fails, the fault is only told again. The time is what the file's age goes by.
		_ = os.Truncate(path, int64(whole))
		_ = os.Chtimes(path, info.ModTime(), info.ModTime())
	}
}

func (s *Store) tellDamage(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tell(problemDamaged, path, fmt.Errorf("a turn in %s is damaged, and is left out of the history. The others are kept", path))
}
