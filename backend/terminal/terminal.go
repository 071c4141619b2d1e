// Package terminal runs one program on one pty. It reads the output once, into
// a journal that the screen and any number of views follow, and writes input in
// order. It knows nothing of agents, status, tabs or the network.
package terminal

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"heed/backend/api"
	"heed/backend/sys/text"
	"heed/backend/terminal/input"
	"heed/backend/terminal/journal"
	"heed/backend/terminal/screen"
	"heed/backend/terminal/vt"
)

// Lines of scrollback.
const (
	DefaultScrollback = 10_000
	MaxScrollback     = api.MaxScrollback
)

// ErrExited is the answer to input for a program that has ended.
var ErrExited = errors.New("the terminal's program has exited")

// Size is a terminal's size in cells.
type Size = vt.Size

// Modes are the switches that the program has thrown.
type Modes = vt.Modes

// Options describe a new terminal.
type Options struct {
	// Argv[0] is looked up in Env's PATH.
	Argv []string
	Dir  string
	// Env is the program's whole environment.
	Env  []string
	Size Size
	// Scrollback is in lines; zero means DefaultScrollback.
	Scrollback int
	Appearance api.Appearance
	// History comes from SavedHistory, and is shown above the program's output.
	History []byte
	// Divider, if set, is a line of Heed's own between the two.
	Divider  string
	Observer Observer
}

// Observer is told what passes through a terminal. No lock is held, so it may
// call back in, but it must be quick. Output and Exited come in order from one
// goroutine; Input and Resizing come from any.
type Observer interface {
	// Output follows each read. The slice is reused.
	Output(bytes int, events []vt.Event)
	// Input precedes each write of keys, pastes, and mouse and focus reports, but not of replies to queries.
	Input(keys input.Keys)
	// Resizing precedes each request of a view for a size.
	Resizing()
	// Exited follows the last output. Death by a signal gives 128 plus its number.
	Exited(code int)
}

type noObserver struct{}

func (noObserver) Output(int, []vt.Event) {}
func (noObserver) Input(input.Keys)       {}
func (noObserver) Resizing()              {}
func (noObserver) Exited(int)             {}

// Terminal is one pty with its journal, screen and views. It is safe for concurrent use.
type Terminal struct {
	child    *child
	input    *inputQueue
	observer Observer
	// progress wakes the reader when it is holding the program back.
	progress signal
	// drained is closed once the last output is in the journal.
	drained   chan struct{}
	closing   chan struct{}
	closeOnce sync.Once
	summary   sharedSummary

	mu         sync.Mutex
	scanner    *vt.Scanner
	journal    *journal.Journal
	follower   follower
	scrollback int
	look       api.Appearance
	// views is ordered by last use, the latest last.
	views []*view
	guard modeGuard
	// cursorDue is set from a resize until a view says where the cursor went.
	cursorDue time.Time
	redrawing bool
}

// Start runs a program on a new pty.
func Start(options Options) (*Terminal, error) {
	if err := CheckSize(options.Size); err != nil {
		return nil, err
	}
	history, err := decodeHistory(options.History)
	if err != nil {
		return nil, err
	}
	t := newTerminal(options, history)
	if t.child, err = startChild(options); err != nil {
		return nil, err
	}
	t.input = &inputQueue{pty: t.child}
	go t.readOutput()
	return t, nil
}

// newTerminal makes everything but the pty and the program.
func newTerminal(options Options, history []journal.Chunk) *Terminal {
	t := &Terminal{
		observer:   options.Observer,
		progress:   newSignal(),
		drained:    make(chan struct{}),
		closing:    make(chan struct{}),
		scrollback: limitScrollback(options.Scrollback),
		look:       options.Appearance,
	}
	if t.observer == nil {
		t.observer = noObserver{}
	}
	t.scanner = vt.NewScanner(options.Size, host{t})
	t.scanner.SetAppearance(t.look)
	t.journal = journal.New(options.Size, t.scrollback)
	t.follower.reader = t.journal.NewReader()
	t.restore(history, options.Size)
	if len(history) > 0 && options.Divider != "" {
		t.Notice("── " + options.Divider + " ──")
	}
	t.publish()
	return t
}

// CheckSize says why no terminal can have a size, if none can.
func CheckSize(size Size) error {
	if size.Valid() {
		return nil
	}
	return fmt.Errorf("a terminal cannot be %dx%d: it has 1 to %d columns and 1 to %d rows",
		size.Cols, size.Rows, vt.MaxCols, vt.MaxRows)
}

func limitScrollback(lines int) int {
	if lines <= 0 {
		return DefaultScrollback
	}
	return min(lines, MaxScrollback)
}

// PID is the process id of the program that Start ran.
func (t *Terminal) PID() int { return t.child.pid }

// Argv is the command line that Start ran. Callers must not change it.
func (t *Terminal) Argv() []string { return t.child.argv }

// ForegroundGroup is the process group that has the keyboard, or zero.
func (t *Terminal) ForegroundGroup() int { return t.child.foregroundGroup() }

// LineMode reports whether the pty gathers input into lines, and whether it echoes.
func (t *Terminal) LineMode() (canonical, echo bool) { return t.child.lineMode() }

// Size is the current size.
func (t *Terminal) Size() Size { return t.summary.get().size }

// Modes are the modes in force.
func (t *Terminal) Modes() Modes { return t.summary.get().modes }

// Revision grows whenever the journal does.
func (t *Terminal) Revision() uint64 { return t.summary.get().revision }

// Screen returns the visible screen.
func (t *Terminal) Screen() screen.Snapshot {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.follower.catchUp().Snapshot()
}

// Text returns the screen, or with lines above zero the last so many rows of
// history and screen. Blank rows at the end are left out.
func (t *Terminal) Text(lines int) []string {
	if lines <= 0 {
		return screen.TrimBlank(t.Screen().Lines)
	}
	t.mu.Lock()
	scrollback := min(lines, t.scrollback)
	unpack := t.journal.History(scrollback)
	var alternate []string
	if t.scanner.State().Alternate {
		alternate = screen.TrimBlank(t.follower.catchUp().Snapshot().Lines)
	}
	t.mu.Unlock()

	text := append(render(unpack(), scrollback).MainText(), alternate...)
	return text[max(len(text)-lines, 0):]
}

// Notice adds a faint line of Heed's own.
func (t *Terminal) Notice(note string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	state := *t.scanner.State()
	line := "\x1b[0;2m" + text.Printable(note) + "\x1b[0m\r\n"
	if col, _ := t.follower.catchUp().Cursor(); col > 0 {
		line = "\r\n" + line
	}
	t.scanner.Inject(append([]byte(line), state.Restore(state)...))
	t.publish()
}

// SetAppearance sets what colour and pixel queries are answered with.
func (t *Terminal) SetAppearance(look api.Appearance) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.look = look
	t.scanner.SetAppearance(look)
}

// SetScrollback sets how many lines of history the views keep.
func (t *Terminal) SetScrollback(lines int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.scrollback = limitScrollback(lines)
	t.journal.SetScrollback(t.scrollback)
}

// Compact compresses the output retained so far, a little at a time so that nothing waits for it.
func (t *Terminal) Compact() {
	for end, more := t.Revision(), true; more; {
		t.mu.Lock()
		more = t.journal.Pack(end)
		t.mu.Unlock()
	}
}

// Close hangs up, kills what outlasts a grace period, and ends the views. It
// returns once the program is reaped; Observer.Exited may come a moment later.
func (t *Terminal) Close() {
	t.closeOnce.Do(func() {
		close(t.closing)
		t.child.stop()
	})
}

// signal wakes one waiting goroutine, and is remembered if none waits.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
