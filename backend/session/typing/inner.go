package typing

import (
	"errors"
	"fmt"
	"time"

	"heed/backend/session/invocation"
	"heed/backend/session/prompt"
)

// An inner shell, as package prompt defines one, marks no prompts. So it is given only a line that has run behind
// the same wrapper before, and only while it has the keyboard, is quiet, and shows a prompt of the same look.

var (
	errNoWrapper = errors.New("the start-up files no longer run the shell that it ran in")
	errOtherLook = errors.New("the shell does not show the empty prompt at which it was started")
)

// InnerRefusal is Refusal for a line that belongs in an inner shell.
func (s *Slot) InnerRefusal(canonical bool) error {
	status, shell := &s.terminal.Status, &s.terminal.Shell
	switch {
	case s.terminal.Exited, s.terminal.IsRelayed(canonical):
		return s.Refusal(canonical)
	case shell.Phase != prompt.Starting:
		return errNoWrapper
	case status.Running && shell.Inner.AtPrompts > 0:
		return fmt.Errorf("%s is running", status.Program)
	case shell.HasInnerDraft():
		return errDraft
	}
	return nil
}

// BeginInner is Begin for a line that belongs in the shell behind a wrapper.
func (s *Slot) BeginInner(wrapper *invocation.Wrapper, prepare func() (Line, error)) *Request {
	request := s.Begin(prepare)
	request.wrapper, request.linesBefore = wrapper, s.terminal.Shell.Inner.AtPrompts
	return request
}

// LookForInnerPrompt shows the shell's follower the screen, if an inner shell may be at an empty prompt.
// Follow hears of such a prompt, with the lock held.
func (t *Typer) LookForInnerPrompt(follow func(prompt.Step)) {
	var mayBeThere, mayBeUnnoticed bool
	t.Lock.Read(func() {
		shell := &t.Facts.Shell
		mayBeThere = shell.AwaitsInnerLine()
		awaitsFirstLine := t.Facts.Launch.IsShell && shell.Phase == prompt.Starting && shell.Inner.AtPrompts == 0
		mayBeUnnoticed = awaitsFirstLine && !shell.Inner.IsInFront && t.Facts.Status.Relay == "" && t.Facts.Status.AgentPID == 0
	})
	// A script can type the first line before the status has caught up with the start-up files.
	if mayBeUnnoticed && t.wrapperInFront() != nil {
		mayBeThere = true
		t.Lock.Update(func() { follow(t.Facts.Shell.FollowOtherShell(true)) })
	}
	if mayBeThere {
		row := beforeCursor(t.Terminal.Screen())
		t.Lock.Update(func() { follow(t.Facts.Shell.SeeRow(row)) })
	}
}

// wrapperInFront asks the system. It is nil unless there is an inner shell, and that has its keyboard.
func (t *Typer) wrapperInFront() *invocation.Wrapper {
	shell, wrapper := invocation.FindInnerShell(t.Terminal.PID(), t.Terminal.Argv())
	if shell.FrontGroup != shell.Group {
		return nil
	}
	return wrapper
}

// pollInner is poll for an inner shell.
func (w *promptWait) pollInner(now time.Time) (keys string, err error) {
	var isInFront bool
	var lastKey time.Time
	w.Lock.Read(func() {
		isInFront, lastKey = w.Facts.Shell.HasInnerInFront(), w.Facts.LastKey
		err = w.reasonToGiveUpInner(now)
	})
	if revision := w.Terminal.Revision(); revision != w.revision || !isInFront || w.Terminal.HasUnreadInput() {
		w.revision, w.quietSince = revision, now
	}
	if err != nil || now.Sub(w.quietSince) < readingTime || now.Sub(lastKey) < readingTime {
		return "", err
	}
	row := beforeCursor(w.Terminal.Screen())
	if prompt.LookOf(row) == "" { // a question may wait for as long as start-up files may
		return "", nil
	}
	if err := w.checkInner(row); err != nil {
		if now.Sub(w.quietSince) < otherShellTimeout { // the start-up files may not be done
			return "", nil
		}
		return "", err
	}
	w.Lock.Update(func() {
		switch {
		case !w.Slot.Holds(w.request), !w.Facts.LastKey.Equal(lastKey), w.Terminal.Revision() != w.revision:
		case !w.Facts.Shell.SeeRow(row).Returned:
			err = errDraft
		default:
			// The inner pty may gather keys into lines, and only an editor shows that it does not.
			keys, err = w.commit(!w.Terminal.Modes().BracketedPaste)
		}
	})
	return keys, err
}

// checkInner says why a row is not the prompt that the request waits for, or is nil.
func (w *promptWait) checkInner(row string) error {
	if prompt.LookOf(row) != w.request.wrapper.Prompt {
		return errOtherLook
	}
	present := w.wrapperInFront()
	if present == nil {
		return errOtherShell
	}
	if difference := w.request.wrapper.DifferenceFrom(present); difference != "" {
		return errors.New(difference)
	}
	return nil
}

// reasonToGiveUpInner needs the entry's lock.
func (w *promptWait) reasonToGiveUpInner(now time.Time) error {
	switch {
	case !w.Slot.Holds(w.request), !w.Facts.IsOpen:
		return ErrWithdrawn
	case w.Facts.Shell.Inner.AtPrompts != w.request.linesBefore:
		return errOvertaken
	case now.Sub(w.start) > firstPromptTimeout && now.Sub(w.Facts.LastKey) > firstPromptTimeout:
		return ErrNoPrompt
	}
	return w.Slot.InnerRefusal(w.IsCanonical())
}
