package typing

import (
	"strings"
	"time"

	"heed/backend/session/prompt"
	"heed/backend/terminal/grapheme"
	"heed/backend/terminal/screen"
)

// None of these times ever leads to typing where no prompt was seen. They only end a wait.
const (
	// firstPromptTimeout is how long start-up files may take, counted from the last key, which may have answered one.
	firstPromptTimeout = 30 * time.Second
	// laterPromptTimeout is the same for a shell that has already shown a prompt.
	laterPromptTimeout = 3 * time.Second
	// otherShellTimeout is how long another shell or a relay may stay in front.
	otherShellTimeout = 3 * time.Second
	// editorTimeout is how long a shell that has marked its prompt gets to start its line editor. It may have none.
	editorTimeout = 2 * time.Second
	// readingTime lets a shell read and show the keys that came before its prompt.
	readingTime = 150 * time.Millisecond
)

// promptWait is one request's wait for the prompt.
type promptWait struct {
	*Typer

	request *Request
	start   time.Time
	// ownShellAt is when neither another shell nor a relay was last in front.
	ownShellAt time.Time
	// promptSince is when the prompt came. It is zero while there is none.
	promptSince time.Time
	// quietSince is when the terminal, now at revision, last printed or held unread keys.
	quietSince time.Time
	revision   uint64
	// line is what the request chose, once it has.
	line Line
}

// poll returns the keys to type, or "" while it is too early.
func (w *promptWait) poll(now time.Time) (keys string, err error) {
	if w.request.wrapper != nil {
		return w.pollInner(now)
	}
	var shell prompt.Shell
	w.Lock.Read(func() {
		shell = w.Facts.Shell
		canonical := w.IsCanonical()
		if w.isOwnShellInFront(canonical) {
			w.ownShellAt = now
		}
		err = w.reasonToGiveUp(canonical, now)
	})
	if err != nil || shell.Phase != prompt.AtPrompt {
		w.promptSince = time.Time{}
		return "", err
	}
	if !w.followEditor(&shell, now) {
		return "", nil
	}
	// The monitor may not yet have seen a command that was typed ahead, and dash marks none.
	if w.Terminal.ForegroundGroup() != w.Terminal.PID() {
		return "", nil
	}
	if shell.Leftover != "" && strings.HasSuffix(beforeCursor(w.Terminal.Screen()), shell.Leftover) {
		return "", errDraft
	}
	w.Lock.Update(func() {
		isSamePrompt := w.Facts.Shell.Phase == prompt.AtPrompt && w.Facts.Shell.Prompts == shell.Prompts
		if isSamePrompt && w.Slot.Holds(w.request) && !w.Facts.Status.Running {
			keys, err = w.commit(w.IsCanonical())
		}
	})
	return keys, err
}

// isOwnShellInFront needs the entry's lock.
func (w *promptWait) isOwnShellInFront(canonical bool) bool {
	if w.Facts.Shell.Phase == prompt.AtPrompt {
		return true
	}
	return !w.Facts.IsRelayed(canonical) && !w.Facts.Status.OtherShell
}

// reasonToGiveUp is nil while the wait should go on. It needs the entry's lock.
func (w *promptWait) reasonToGiveUp(canonical bool, now time.Time) error {
	shell := &w.Facts.Shell
	timeout := firstPromptTimeout
	if shell.Prompts > 0 {
		timeout = laterPromptTimeout
	}
	isAtPrompt := shell.Phase == prompt.AtPrompt && !w.Facts.Status.Running
	isOverdue := now.Sub(w.start) > timeout && now.Sub(w.Facts.LastKey) > timeout
	switch {
	case !w.Slot.Holds(w.request), !w.Facts.IsOpen:
		return ErrWithdrawn
	case w.Facts.Exited, shell.Phase == prompt.Unmarked, now.Sub(w.ownShellAt) > otherShellTimeout:
		return w.Slot.Refusal(canonical)
	case shell.Lines != w.request.linesBefore:
		return errOvertaken
	case !isAtPrompt && isOverdue:
		return ErrNoPrompt
	}
	return nil
}

// followEditor watches a shell that is at its prompt, and reports whether it is ready for keys. Its line
// editor must have started, or the pty would show the keys too. And it must have read any keys typed ahead.
func (w *promptWait) followEditor(shell *prompt.Shell, now time.Time) (isReady bool) {
	if w.promptSince.IsZero() {
		w.promptSince, w.quietSince = now, now
	}
	isLate := now.Sub(w.promptSince) > editorTimeout
	awaitsEditor := w.IsCanonical() && !shell.MarksOnlyPrompts && !isLate
	hasUnreadKeys := w.Terminal.HasUnreadInput()
	revision := w.Terminal.Revision()
	isPrinting := revision != w.revision && !isLate
	if hasUnreadKeys || awaitsEditor || isPrinting {
		w.revision, w.quietSince = revision, now
	}
	// An editor that turns on bracketed paste has shown that it is reading. Of any other, only quiet tells.
	mayBeStarting := !shell.MarksOnlyPrompts && !w.Terminal.Modes().BracketedPaste
	if shell.TypedAhead || mayBeStarting {
		return now.Sub(w.quietSince) > readingTime
	}
	return !hasUnreadKeys && !awaitsEditor
}

// commit decides to type, and returns the keys. It needs the entry's lock.
func (w *promptWait) commit(canonical bool) (string, error) {
	if w.Facts.Shell.HasDraft() {
		return "", errDraft
	}
	line, err := w.request.prepare()
	if err != nil {
		return "", err
	}
	keys, err := keysFor(line, w.Terminal.Modes().BracketedPaste, canonical)
	if err != nil {
		return "", err
	}
	w.Facts.Shell.AssumeEmpty()
	w.request.stage = writing
	w.line = line
	return keys, nil
}

// beforeCursor returns the text of the cursor's row up to the cursor, without the spaces at its end.
func beforeCursor(shown screen.Snapshot) string {
	left, _ := grapheme.Cut(shown.Lines[shown.CursorRow], shown.CursorCol)
	return strings.TrimRight(left, " ")
}
