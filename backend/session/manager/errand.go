package manager

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/rivo/uniseg"

	"heed/backend/session/prompt"
	"heed/backend/sys/shellword"
	"heed/backend/terminal/input"
	"heed/backend/terminal/screen"
)

// None of these times ever leads to typing where no prompt was marked. They only end a wait.
const (
	promptPoll = 10 * time.Millisecond
	// promptPatience is how long start-up files may take, counted from the last key, which may have answered one.
	promptPatience = 30 * time.Second
	// strangerPatience is how long they may keep another shell or a relay in front.
	strangerPatience = 3 * time.Second
	// editorPatience is how long a shell that has marked its prompt gets to start its line editor. It may have none.
	editorPatience = 2 * time.Second
	// readingTime lets a shell read and show the keys that came before its prompt.
	readingTime = 150 * time.Millisecond
	// startPatience is how long a shell gets to start a line that it was given.
	startPatience = 10 * time.Second
)

// Why a line was not run. Each follows "because".
var (
	errNoPrompt   = errors.New("the shell has not shown its prompt")
	errOtherShell = errors.New("another shell has the terminal, and Heed types only into its own")
	errUnmarked   = errors.New("this shell does not tell Heed when it is at its prompt")
	errDraft      = errors.New("something is typed at the prompt, which Ctrl+C clears")
	errOvertaken  = errors.New("another command was started first")
	errShellEnded = errors.New("the shell has ended")
	errNotStarted = errors.New("the shell has not started it, so it may be incomplete")
	errTooLong    = errors.New("it is longer than this shell can be given")
	errWithdrawn  = errors.New("it was declined")
)

// errand is a line that Heed is to type into the shell. It lasts until the shell has run it.
// The manager's lock guards it.
type errand struct {
	line string
	// offer is what the terminal offers if the line cannot be typed. A resume has an offer of its own.
	offer Command
	// hold leaves the line at the prompt, with no Enter.
	hold bool
	// prepare has the last word on line and hold, with the lock held and the shell at its prompt.
	prepare func(*errand) error
	// lines is how many the shell had started when the errand began.
	lines int
	sent  bool
	// keys is what is being typed, until the observer has seen it.
	keys string
}

// begin makes an errand the terminal's. The caller holds the lock.
func (e *Entry) begin(next *errand) { next.lines, e.errand = e.shell.Lines, next }

// hasPendingLine reports whether an errand still waits for the prompt. The caller holds the lock.
func (e *Entry) hasPendingLine() bool { return e.errand != nil && !e.errand.sent }

// obstacle says what keeps a new errand from starting, if waiting would not help. The caller holds the lock.
func (e *Entry) obstacle() error {
	switch {
	case e.exitCode != nil:
		return errShellEnded
	case e.shell.Phase == prompt.Unmarked:
		return errUnmarked
	case e.isRelayed():
		return fmt.Errorf("%s has the terminal", e.status.Relay)
	case e.status.OtherShell && e.shell.Phase != prompt.Resting:
		return errOtherShell
	case e.hasPendingLine():
		return errNoPrompt
	case e.shell.Phase == prompt.Running && e.status.Running:
		return fmt.Errorf("%s is running", e.status.Program)
	case e.shell.Phase == prompt.Resting && e.shell.HasDraft():
		return errDraft
	}
	return nil
}

// isRelayed also knows the tmux or ssh that bash's start-up files run, which is no job of its own.
// Only such a one takes keys singly before the first prompt. The caller holds the lock.
func (e *Entry) isRelayed() bool {
	canonical, _ := e.Terminal.LineMode()
	return e.status.Remote || e.status.Relay != "" && e.shell.Phase == prompt.Starting && !canonical
}

// carryOut waits for the shell's own empty prompt, types the line, and returns once the shell has taken it.
func (e *Entry) carryOut(task *errand) error {
	err := e.typeAtPrompt(task)
	if err == nil && !task.hold {
		err = e.awaitStart(task)
	}
	return err
}

// finish drops an errand that is held at the prompt or has failed. The caller holds the lock.
func (e *Entry) finish(task *errand) {
	if e.errand == task {
		e.errand = nil
	}
}

func (e *Entry) typeAtPrompt(task *errand) error {
	wait := promptWait{Entry: e, task: task, start: time.Now()}
	for ; ; time.Sleep(promptPoll) {
		if keys, err := wait.look(time.Now()); err != nil {
			return err
		} else if keys != "" {
			return e.Terminal.Write(input.FromHeed, []byte(keys))
		}
	}
}

func (e *Entry) awaitStart(task *errand) error {
	for deadline := time.Now().Add(startPatience); time.Now().Before(deadline); time.Sleep(promptPoll) {
		e.manager.mu.Lock()
		isTaken := e.errand != task || e.shell.Lines != task.lines || e.status.Running || e.exitCode != nil
		e.manager.mu.Unlock()
		if isTaken {
			return nil
		}
	}
	return errNotStarted
}

// promptWait is one errand's wait for the prompt.
type promptWait struct {
	*Entry

	task  *errand
	start time.Time
	// strangerSince is when a relay or another shell came to the front, and restingSince when the prompt came.
	strangerSince, restingSince time.Time
	// quietSince is when the terminal, now at revision, last printed or held unread keys.
	quietSince time.Time
	revision   uint64
}

// look returns the keys to type, or nothing while it is too early.
func (w *promptWait) look(now time.Time) (keys string, err error) {
	w.manager.mu.Lock()
	seen := w.shell
	err = w.hopeless(now)
	w.manager.mu.Unlock()
	if err != nil || seen.Phase != prompt.Resting {
		w.restingSince = time.Time{}
		return "", err
	}
	if !w.isSettled(&seen, now) {
		return "", nil
	}
	// The monitor may not yet have seen a command that was typed ahead, and dash marks none.
	if w.Terminal.ForegroundGroup() != w.Terminal.PID() {
		return "", nil
	}
	if seen.Stray != "" && strings.HasSuffix(beforeCursor(w.Terminal.Screen()), seen.Stray) {
		return "", errDraft
	}
	w.update(Change{}, func() {
		isUnchanged := w.errand == w.task && w.shell.Phase == prompt.Resting && w.shell.Prompts == seen.Prompts
		if isUnchanged && !w.status.Running {
			keys, err = w.commit()
		}
	})
	return keys, err
}

// hopeless says why the wait should end. The caller holds the lock.
func (w *promptWait) hopeless(now time.Time) error {
	if w.shell.Phase == prompt.Resting || !w.isRelayed() && !w.status.OtherShell {
		w.strangerSince = now
	} else if w.strangerSince.IsZero() {
		w.strangerSince = w.start
	}
	patience := promptPatience
	if w.shell.Prompts > 0 {
		patience = strangerPatience
	}
	switch {
	case w.errand != w.task || w.manager.entries[w.ID] != w.Entry:
		return errWithdrawn
	case w.exitCode != nil || w.shell.Phase == prompt.Unmarked || now.Sub(w.strangerSince) > strangerPatience:
		return w.obstacle()
	case w.shell.Lines != w.task.lines:
		return errOvertaken
	case w.shell.Phase != prompt.Resting || w.status.Running:
		if now.Sub(w.start) > patience && now.Sub(time.Unix(0, w.lastKey.Load())) > patience {
			return errNoPrompt
		}
	}
	return nil
}

// isSettled waits for the line editor, before which keys would be shown twice, and for it to take any keys typed ahead.
func (w *promptWait) isSettled(shell *prompt.Shell, now time.Time) bool {
	if w.restingSince.IsZero() {
		w.restingSince, w.quietSince = now, now
	}
	isLate := now.Sub(w.restingSince) > editorPatience
	canonical, _ := w.Terminal.LineMode()
	isUnread := w.Terminal.HasUnreadInput()
	if revision := w.Terminal.Revision(); isUnread || !isLate && (revision != w.revision || canonical && !shell.Bare) {
		w.revision, w.quietSince = revision, now
	}
	if shell.TypedAhead || !shell.Bare && !w.Terminal.Modes().BracketedPaste {
		return now.Sub(w.quietSince) > readingTime
	}
	return !isUnread && (shell.Bare || !canonical || isLate)
}

// commit returns the keys for the errand. The caller holds the lock.
func (w *promptWait) commit() (string, error) {
	task := w.task
	if w.shell.HasDraft() {
		return "", errDraft
	}
	if err := task.prepare(task); err != nil {
		return "", err
	}
	keys := task.line
	canonical, _ := w.Terminal.LineMode()
	switch {
	case w.Terminal.Modes().BracketedPaste:
		keys = "\x1b[200~" + keys + "\x1b[201~"
	case strings.ContainsAny(keys, "\r\n"):
		// As separate lines, the first would run at once, and take the others for its input.
		keys = shellword.Join("eval", keys)
	}
	if canonical && len(keys) > longestGatheredLine() {
		return "", errTooLong
	}
	if !task.hold {
		keys += "\r"
	}
	w.shell.Clear()
	task.sent, task.keys = true, keys
	return keys, nil
}

// longestGatheredLine is what a pty keeps of a line for a shell with no line editor. It drops the rest.
func longestGatheredLine() int {
	if runtime.GOOS == "linux" {
		return 4095
	}
	return 1023
}

// beforeCursor returns the text of the cursor's row up to the cursor, without the spaces at its end.
func beforeCursor(shown screen.Snapshot) string {
	row := shown.Lines[shown.CursorRow]
	rest := row
	for col := 0; col < shown.CursorCol && rest != ""; {
		var width int
		_, rest, width, _ = uniseg.FirstGraphemeClusterInString(rest, -1)
		col += width
	}
	return strings.TrimRight(row[:len(row)-len(rest)], " ")
}
