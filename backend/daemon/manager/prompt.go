package manager

import (
	"slices"
	"time"

	"heed/backend/prompt"
	"heed/backend/stream"
)

// ShellLine returns the command line that the terminal's own shell is running, or "" if there is
// none or it is not known, and when that shell showed its first prompt, or zero if it has not.
func (e *Entry) ShellLine() (line string, firstPrompt time.Time) {
	e.manager.mu.Lock()
	defer e.manager.mu.Unlock()
	if e.shell.Phase == prompt.Running {
		line = e.shell.Line.Text
	}
	return line, e.shell.FirstPrompt
}

// isRunning also counts what the processes alone would show as a shell at rest: a builtin,
// the gap between two commands, and a line that has yet to be typed. The caller holds the lock.
func (e *Entry) isRunning() bool {
	waits := e.errand != nil && !e.errand.sent
	runsLine := e.errand != nil || e.shell.Phase == prompt.Running
	return e.status.Running || waits || runsLine && !e.status.OtherShell
}

func (e *Entry) followMarks(events []stream.Event) {
	if !slices.ContainsFunc(events, func(event stream.Event) bool { return event.Kind == stream.KeyedMark }) {
		return
	}
	e.update(Change{}, func() {
		for _, event := range events {
			if event.Kind == stream.KeyedMark {
				e.followShell(func() { e.shell.Mark(event.Text, time.Now()) })
			}
		}
	})
}

// followKeys reports whether the keys are Heed's own.
func (e *Entry) followKeys(keys []byte) (isOwn bool) {
	canonical, _ := e.Terminal.LineMode()
	e.manager.mu.Lock()
	defer e.manager.mu.Unlock()
	if e.errand != nil && e.errand.keys == string(keys) {
		isOwn, e.errand.keys = true, ""
	}
	before := e.shell.Lines
	if e.followShell(func() { e.shell.Input(keys, canonical) }); e.shell.Lines != before {
		e.refresh(Change{})
	}
	return isOwn
}

// followShell takes one step of the shell's. The caller holds the lock.
func (e *Entry) followShell(step func()) {
	before := e.shell
	step()
	isOver := e.shell.Prompts != before.Prompts || e.shell.Phase == prompt.Unmarked && before.Phase != prompt.Unmarked
	if isOver && e.errand != nil && e.errand.sent && e.errand.keys == "" {
		e.errand = nil
	}
}
