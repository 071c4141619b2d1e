// Package terminal runs one program on one pty. It reads the output once, into
// a journal that the screen and any number of views follow, and writes input in
// order. It knows nothing of agents, status, tabs or the network.
//
// Terminal.mu is held while output is parsed, and lock.go says how keys avoid it. The input
// queue, the sizer, the mode watch and the deferred changes each have a small lock, which
// may be taken under that one, and under which no other is taken.
package terminal

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"heed/backend/api"
	"heed/backend/sys/guard"
	"heed/backend/sys/mapped"
	"heed/backend/sys/pty"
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
	// History comes from SavedHistory or UnsavedHistory, and is shown above the program's output. The terminal keeps it.
	History []byte
	// Divider, if set, is a line of Heed's own between the two.
	Divider string
	// Handover comes from Detach, and replaces Size, History and Divider. The terminal keeps parts
	// of it until Compact, and never writes to it. One that cannot be read counts as a crash.
	Handover *mapped.Bytes
	// Memo says that the program has outlived a daemon's crash. Without a Handover, History is
	// shown with no divider, the memo gives the size and the modes, and the program is made to redraw.
	Memo     *Memo
	Observer Observer
	// Report, if set, raises a problem. The terminal's lock is held.
	Report func(problem string, cause error)
}

// Observer is told what passes through a terminal. It may call back in,
// apart from AwaitObserver, but it must be quick. Output and Exited come in order from one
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
	pty          *pty.Pty
	argv         []string
	observer     Observer
	isHandedOver bool
	start        Beginning
	// journalID tells the positions in this journal from those in any other, such as the last daemon's.
	journalID uint64
	// progress wakes the reader when it is holding the program back.
	progress signal
	// drained is closed once the last output is in the journal, or is left for the next daemon.
	drained               chan struct{}
	closing, detaching    chan struct{}
	closeOnce, detachOnce sync.Once
	guard                 *guard.Guard

	// These need no lock of the terminal's.
	input     inputQueue
	sizer     sizer
	focus     focusHolder
	modeWatch modeWatch
	// keyWatch needs the lock, and lastKeyWatch is a copy for the memo.
	keyWatch     KeyWatch
	lastKeyWatch atomic.Pointer[KeyWatch]
	lastListener atomic.Pointer[vt.Listener]
	deferred     deferredChanges
	published    atomic.Pointer[published]
	// lasting is the state that a Memo holds.
	lasting         atomic.Pointer[vt.State]
	lastingRevision atomic.Uint64
	// keys counts the writes that held a key.
	keys atomic.Uint64
	// unobserved is locked from when output goes into the journal until the observer has taken it. Its
	// only writer is the pty's reader, and its readers hold no other lock, so it has no place in the order of locks.
	unobserved sync.RWMutex
	loadOnce   sync.Once

	// mu guards the rest. Take it with lock.
	mu         sync.Mutex
	scanner    *vt.Scanner
	journal    *journal.Journal
	follower   follower
	scrollback int
	views      []*view
	// cursorDue is set from a resize until a view says where the cursor went.
	cursorDue          time.Time
	sizeRepeat         *time.Timer
	redrawing          bool
	hasScannerPanicked bool
	// isRestored is set if the program began below saved history, and unloaded holds that until loadHistory.
	isRestored bool
	unloaded   []byte
	saved      savePoint
	// lender is the handover, for as long as the journal has parts of it.
	lender *mapped.Bytes
}

// Start runs a program on a new pty.
func Start(options Options) (*Terminal, error) {
	command := pty.Command{Argv: options.Argv, Dir: options.Dir, Env: options.Env}
	return Open(options, func(size pty.Size) (*pty.Pty, error) { return pty.Start(command, size) })
}

// Open is Start for a pty from any source. It asks for the pty only if the options are sound, and ignores Dir and Env.
func Open(options Options, source func(pty.Size) (*pty.Pty, error)) (t *Terminal, err error) {
	if t = takeOver(options); t == nil {
		if t, err = fromHistory(options); err != nil {
			return nil, err
		}
	}
	if t.pty, err = source(ptySize(t.sizer.size, options.Appearance)); err != nil {
		return nil, err
	}
	t.sizer.pty = t.pty
	t.input.start(t.pty)
	t.reportColours()
	if options.isAdopted() && !t.isHandedOver {
		t.recoverFromCrash(options)
	}
	go t.readOutput()
	return t, nil
}

// isAdopted reports whether the program was running before this terminal.
func (o *Options) isAdopted() bool { return o.Memo != nil || o.Handover != nil }

// fromHistory makes everything but the pty and the program, where there is no handover.
func fromHistory(options Options) (*Terminal, error) {
	if options.Memo != nil && options.Memo.size().Valid() {
		options.Size = options.Memo.size()
	}
	if err := CheckSize(options.Size); err != nil {
		return nil, err
	}
	history, err := parseHistory(options.History)
	if err != nil && !options.isAdopted() { // a living program matters more than its history
		return nil, err
	}
	t := blankTerminal(options)
	hasHistory := history != nil && err == nil
	if hasHistory {
		t.restore(history)
	}
	if hasHistory && !options.isAdopted() {
		t.start = Beginning{HistoryBytes: len(history.data), Divider: options.Divider}
		t.isRestored = true
	}
	if hasHistory && len(history.data) == t.start.HistoryBytes { // so nothing of this program's is in it
		t.startBelow(options.Size, t.start.Divider)
	}
	if options.isAdopted() {
		t.recall(cmp.Or(options.Memo, &Memo{}), options.Size)
	}
	t.trimAndPublish()
	return t, nil
}

func blankTerminal(options Options) *Terminal {
	t := &Terminal{
		argv:       options.Argv,
		observer:   options.Observer,
		journalID:  rand.Uint64() | 1,
		progress:   newSignal(),
		drained:    make(chan struct{}),
		closing:    make(chan struct{}),
		detaching:  make(chan struct{}),
		sizer:      sizer{size: options.Size, look: options.Appearance},
		scrollback: limitScrollback(options.Scrollback),
	}
	if t.observer == nil {
		t.observer = noObserver{}
	}
	if options.Report == nil {
		options.Report = func(string, error) {}
	}
	t.guard = guard.New("a terminal", options.Report)
	t.scanner = vt.NewScanner(options.Size, host{t})
	t.scanner.SetAppearance(options.Appearance)
	if options.Memo != nil {
		t.start = options.Memo.Start
		t.scanner.SetListener(options.Memo.Listener)
	}
	t.lastListener.Store(new(t.scanner.Listener()))
	t.journal = journal.New(options.Size, t.scrollback)
	t.follower = follower{reader: t.journal.NewReader(), onRebuild: t.screenRebuilt}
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
func (t *Terminal) PID() int { return t.pty.PID() }

// Argv is the command line that Start ran. Callers must not change it.
func (t *Terminal) Argv() []string { return t.argv }

// ForegroundGroup is the process group that has the keyboard, or zero.
func (t *Terminal) ForegroundGroup() int { return t.pty.ForegroundGroup() }

// LineMode reports whether the pty gathers input into lines, and whether it echoes.
func (t *Terminal) LineMode() (canonical, echo bool) { return t.pty.LineMode() }

// Size is the current size.
func (t *Terminal) Size() Size { return t.published.Load().size }

// Modes are the modes in force.
func (t *Terminal) Modes() Modes { return t.published.Load().modes }

// Revision grows whenever the journal does.
func (t *Terminal) Revision() uint64 { return t.published.Load().revision }

// MainRevision grows whenever SavedHistory may change, and so not with output on the alternate screen.
func (t *Terminal) MainRevision() uint64 { return t.published.Load().mainRevision }

// Screen returns the visible screen.
func (t *Terminal) Screen() screen.Snapshot {
	t.lock()
	defer t.unlock()
	return t.follower.parseAll().Snapshot()
}

// Text returns the screen, or with lines above zero the last so many rows of
// history and screen. Blank rows at the end are left out.
func (t *Terminal) Text(lines int) []string {
	if lines <= 0 {
		return screen.TrimBlank(t.Screen().Lines)
	}
	text := t.rememberedText(lines)
	if len(text) < lines {
		text = t.replayedText(lines)
	}
	return text[max(len(text)-lines, 0):]
}

// rememberedText is what the screen is sure of, or nil if so many lines would reach past that.
// It may hold more rows, but those can be from before output that it has jumped over.
func (t *Terminal) rememberedText(lines int) []string {
	t.lock()
	defer t.unlock()
	if lines > min(screen.ReflowRows, t.scrollback) {
		return nil
	}
	return append(t.follower.parseAll().MainTextWithin(screen.ReflowRows), t.alternateText()...)
}

// replayedText plays the journal on a screen of its own. Where a program has repainted, that takes all of the journal.
func (t *Terminal) replayedText(lines int) []string {
	t.loadHistory()
	t.lock()
	scrollback := min(lines, t.scrollback)
	unpack, alternate := t.journal.History(scrollback), t.alternateText()
	t.unlock()
	return append(render(unpack(), scrollback).MainText(), alternate...)
}

// alternateText needs the lock, and is nil while the main screen shows.
func (t *Terminal) alternateText() []string {
	if !t.scanner.State().Alternate {
		return nil
	}
	return screen.TrimBlank(t.follower.parseAll().Snapshot().Lines)
}

// Notice adds a faint line of Heed's own.
func (t *Terminal) Notice(note string) {
	t.lock()
	defer t.unlock()
	t.notice(note)
}

func (t *Terminal) notice(note string) {
	state := *t.scanner.State()
	line := "\x1b[0;2m" + text.Printable(note) + "\x1b[0m\r\n"
	if col, _ := t.follower.parseAll().Cursor(); col > 0 {
		line = "\r\n" + line
	}
	t.inject(append([]byte(line), state.Restore(state)...))
	t.trimAndPublish()
}

// SetAppearance sets what colour and pixel queries are answered with, and tells a program that has asked for it of new colours.
func (t *Terminal) SetAppearance(look api.Appearance) {
	t.sizer.setLook(look)
	t.lock()
	defer t.unlock()
	t.scanner.SetAppearance(look)
	if !t.isLeaving() { // or the next daemon, which has the memo, would report it again
		t.reportColours()
	}
}

// SetScrollback sets how many lines of history the views keep.
func (t *Terminal) SetScrollback(lines int) {
	t.lock()
	defer t.unlock()
	if limitScrollback(lines) < t.scrollback {
		t.saved.addedBytes = maxHistoryBytes // so that the next save cuts the file too
	}
	t.scrollback = limitScrollback(lines)
	t.journal.SetScrollback(t.scrollback)
}

// Compact compresses the output retained so far, a little at a time so that nothing waits for it.
// It packs the screen too, if nothing was printed since the last call.
func (t *Terminal) Compact() {
	t.lock()
	t.follower.packIfStill(t.journal.End())
	t.unlock()
	for end, more := t.Revision(), true; more; {
		t.lock()
		if more = t.journal.Pack(end); !more {
			t.lender = nil
		}
		t.unlock()
	}
}

// Close hangs up, kills what outlasts a grace period, and ends the views. It
// returns once the program is reaped; Observer.Exited may come a moment later.
func (t *Terminal) Close() {
	t.closeOnce.Do(func() {
		close(t.closing)
		if isClosed(t.detaching) {
			t.pty.Close()
		} else {
			t.pty.HangUp()
		}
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
