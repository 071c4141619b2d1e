package tracker

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"heed/backend/terminal/input"
)

const (
	// echoDelay is how long after a key output may be its echo.
	echoDelay = 60 * time.Millisecond
	// cancelWindow is how long an agent may take to stop after Esc or Ctrl-C.
	cancelWindow = 3 * time.Second
	// lookInterval spaces the readings of a changing screen. It is no multiple of a common spinner's period.
	lookInterval = 230 * time.Millisecond
	// repaint is how long a program may take between clearing its screen and drawing it again.
	repaint = time.Second
	// maxTyped is enough of a line to recognise a slash command.
	maxTyped = 16
	// minAbbreviation is the shortest start of a slash command that a menu completes to it alone.
	minAbbreviation = 4
)

// senses holds what is known of the terminal itself, whichever program has it.
type senses struct {
	// outputAt is the last output that was not the echo of a key.
	outputAt time.Time
	// runAt is when the current run of output began, and animatedAt when a run was last long enough to be an animation.
	runAt, animatedAt time.Time
	// keyAt is the last key, and cancelAt the last Esc or Ctrl-C since a line was submitted.
	keyAt, cancelAt time.Time
	lastKey         input.Class
	// typed is the start of the line being typed.
	typed string
	// menuOpen is set while the word being typed is one that agents complete from a menu: /command or @file.
	menuOpen bool

	lookedAt time.Time
	// unseen is set by output, and cleared by a look at the screen.
	unseen bool
	// question is what the screen asked at the last look, and has since questionAt.
	question   string
	questionAt time.Time
	// nextQuestionAt is when an answer last led to another question.
	nextQuestionAt time.Time
	// vanishedAt is when a look first missed a question that nobody had answered.
	vanishedAt time.Time
	// hinted is set if the screen then offered a way to interrupt.
	hinted bool
}

// press notes a key, and returns the start of the line that it submitted.
func (s *senses) press(pressed input.Class, data []byte, now time.Time) (line string) {
	s.keyAt, s.lastKey = now, pressed
	data = bytes.TrimPrefix(data, []byte(input.PasteStart))
	for _, b := range data[:min(len(data), maxTyped)] {
		if b == '\x1b' || b == '\r' || b == '\n' {
			break
		}
		s.edit(b)
	}
	switch pressed {
	case input.Cancel:
		s.cancelAt, s.menuOpen = now, false
	case input.Submit:
		line, s.typed, s.cancelAt, s.menuOpen = s.typed, "", time.Time{}, false
	}
	return line
}

func (s *senses) edit(b byte) {
	const ctrlC, ctrlU, backspace = 0x03, 0x15, 0x7f
	switch {
	case b == ctrlC || b == ctrlU:
		s.typed = ""
	case b == backspace:
		s.typed = s.typed[:max(len(s.typed)-1, 0)]
	case b >= ' ' && len(s.typed) < maxTyped:
		s.typed += string(rune(b))
	}
	s.menuOpen = s.typed == "/" || b == '@' || s.menuOpen && b > ' ' && s.typed != ""
}

func (s *senses) noteOutput(now time.Time) {
	s.unseen = true
	if now.Sub(s.keyAt) < echoDelay {
		return
	}
	if now.Sub(s.outputAt) > stillness {
		s.runAt = now
	} else if now.Sub(s.runAt) > stillness {
		s.animatedAt = now
	}
	s.outputAt = now
}

// cancelled reports whether the user has just tried to stop the program.
func (m *moment) cancelled() bool { return m.within(cancelWindow, m.cancelAt) }

// answeredSince reports whether the user's last key came after a time, and is one that closes a dialog.
func (s *senses) answeredSince(at time.Time) bool {
	return s.keyAt.After(at) && s.lastKey != input.Text && s.lastKey != input.Move
}

// mayBeRepainting doubts, for a while, a look in which a question has vanished with no key to answer it.
func (m *moment) mayBeRepainting(vanished bool) bool {
	if !vanished || m.lastKey != input.Move && m.within(cancelWindow, m.keyAt) {
		m.vanishedAt = time.Time{}
		return false
	}
	if m.vanishedAt = earliest(m.vanishedAt, m.now); !m.within(repaint, m.vanishedAt) {
		m.vanishedAt = time.Time{}
	}
	return !m.vanishedAt.IsZero()
}

// isHousekeeping recognises the slash commands that look like a turn but leave nothing to read.
func isHousekeeping(line string) bool {
	word, _, _ := strings.Cut(line, " ")
	commands := []string{"/clear", "/new", "/compact", "/compress", "/resume", "/model", "/exit", "/quit"}
	return len(word) >= minAbbreviation &&
		slices.ContainsFunc(commands, func(command string) bool { return strings.HasPrefix(command, word) })
}
