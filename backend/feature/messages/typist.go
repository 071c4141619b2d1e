package messages

import (
	"bytes"
	"sync"
	"time"

	"heed/backend/sys/lazyregexp"
	"heed/backend/terminal/screen"
)

const (
	// typingPause is how long after a key the user still counts as typing.
	typingPause = 2 * time.Second
	// maxReports is longer than any burst of mouse reports; longer input is a paste.
	maxReports = 4096
)

// reports matches what a terminal sends by itself: focus, the mouse in its three encodings, and the theme.
var reports = lazyregexp.New(`\x1b\[(?:[IO]|<?\d+;\d+;\d+[Mm]|M(?s:...)|\?997;\dn)`)

// display is the part of a terminal that a typist looks at.
type display interface {
	Screen() screen.Snapshot
	Revision() uint64
}

// typist follows the keys that go to an agent, the mailbox's own included. The
// screen says whether the prompt box is empty; the keys say when not to believe it.
type typist struct {
	mu       sync.Mutex
	hasAgent bool
	// typedAtShell is set by a key while no agent is in front.
	typedAtShell bool
	keys         int
	keyAt        time.Time
	since        sinceSubmit
	// usual is the empty prompt box as it last was before a first key, or nil.
	usual *promptBox
}

// sinceSubmit is what has been typed since a prompt last began a turn.
type sinceSubmit struct {
	touched bool
	// entered is set while the last key is Enter.
	entered bool
	// strayed is set once the cursor may have left the end of the text.
	strayed bool
	// unechoed is the screen's revision at the last key, if that key was text.
	unechoed uint64
}

// note takes input before it is written, and reports whether it held a key.
func (t *typist) note(input []byte, terminal display) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(input) <= maxReports && bytes.HasPrefix(input, []byte("\x1b[")) {
		// A click can move the cursor within a draft.
		t.since.strayed = t.since.strayed || bytes.Contains(input, []byte("\x1b[<0;"))
		if input = reports().ReplaceAll(input, nil); len(input) == 0 {
			return false
		}
	}
	t.keys, t.keyAt = t.keys+1, time.Now()
	if !t.hasAgent {
		t.typedAtShell = true
		return true
	}
	if !t.since.touched || t.usual == nil {
		// A blank screen at start-up looks like a bare prompt.
		if box := readPromptBox(terminal.Screen()); box.looksEmpty() && box.frame != bare {
			t.usual = &box
		}
	}
	if !t.since.touched {
		t.since = sinceSubmit{touched: true}
	}
	t.since.unechoed, t.since.entered = 0, bytes.HasSuffix(input, []byte(enter)) && !bytes.HasSuffix(input, []byte("\x1b\r"))
	switch {
	case t.since.entered:
		t.since.strayed = false
	case bytes.HasPrefix(input, []byte(pasteStart)) || !bytes.ContainsFunc(input, isControlKey):
		t.since.unechoed = terminal.Revision()
	case len(bytes.Trim(input, erasingKeys)) > 0:
		t.since.strayed = true
	}
	return true
}

// erasingKeys are Backspace in both its forms, Ctrl-C, Ctrl-U, Ctrl-W and Esc. They leave the cursor at the end.
const erasingKeys = "\x7f\b\x03\x15\x17\x1b"

func isControlKey(r rune) bool { return r < ' ' || r == '\x7f' }

// meet starts afresh with a new program in front.
func (t *typist) meet(isAgent bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.hasAgent, t.since, t.usual = isAgent, sinceSubmit{}, nil
	t.typedAtShell = t.typedAtShell && !isAgent
}

func (t *typist) hasTypedAtShell() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.typedAtShell
}

// turnBegan forgets the keys, if they ended in the Enter that began it.
func (t *typist) turnBegan() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.since.entered {
		t.since = sinceSubmit{}
	}
}

func (t *typist) count() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.keys
}

func (t *typist) lastKey() time.Time {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.keyAt
}

// typingFor is how much longer the user counts as typing.
func (t *typist) typingFor() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.since.touched {
		return 0
	}
	return typingPause - time.Since(t.keyAt)
}

// objection says why a message cannot go into the prompt box, or is empty.
func (t *typist) objection(terminal display) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	box := readPromptBox(terminal.Screen())
	switch {
	case box.frame == noFrame:
		return "no empty prompt box is on the screen: a dialog, a menu or a draft may be open"
	case !box.looksEmpty():
		return holdsDraft
	case !t.since.touched:
		return ""
	case t.since.unechoed != 0 && t.since.unechoed == terminal.Revision():
		return holdsDraft
	case t.usual != nil && box.frame&t.usual.frame != t.usual.frame:
		return "a menu or a draft has taken the place of the empty prompt box"
	case t.since.strayed && box.after != "" && (t.usual == nil || box.after != t.usual.after):
		return holdsDraft // text after the cursor is otherwise a placeholder
	}
	return ""
}

const holdsDraft = "the prompt box holds a draft"
