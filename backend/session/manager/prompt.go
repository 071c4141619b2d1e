package manager

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"heed/backend/session/invocation"
	"heed/backend/session/prompt"
	"heed/backend/sys/shell"
	"heed/backend/terminal/vt"
)

// ShellLine returns the command line that the terminal's own shell is running, or "" if there is
// none or it is not known.
func (e *Entry) ShellLine() (line string) {
	e.manager.mu.Lock()
	defer e.manager.mu.Unlock()
	if line = e.runningLine(); prompt.IsSetUp(line) {
		line = "set-up: " + e.launch.env[prompt.SetUpVariable]
	}
	return line
}

// runningLine leaves out `exec zsh` and the like, which never end. The caller holds the lock.
func (e *Entry) runningLine() string {
	line := e.shell.Line.Remaining()
	words := strings.Fields(line)
	isReplaced := len(words) > 1 && words[0] == "exec" && shell.Is(words[1])
	if e.shell.Phase != prompt.Running || isReplaced {
		return ""
	}
	return line
}

// isRunning also counts what the processes alone would show as a shell at rest: a builtin,
// the gap between two commands, and a line that has yet to be typed. The caller holds the lock.
func (e *Entry) isRunning() bool {
	runsLine := e.errand != nil || e.shell.Phase == prompt.Running
	return e.status.Running || e.hasPendingLine() || runsLine && !e.status.OtherShell
}

func (e *Entry) followMarks(events []vt.Event) {
	if !slices.ContainsFunc(events, func(event vt.Event) bool { return event.Kind == vt.KeyedMark }) {
		return
	}
	e.update(Change{}, func() {
		for _, event := range events {
			if event.Kind == vt.KeyedMark {
				e.followShell(func() { e.shell.Mark(event.Text) })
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
	if e.run != nil && e.run.leftAt.IsZero() && bytes.ContainsAny(keys, quitKeys) {
		e.run.quitKeyAt = time.Now()
	}
	if !canonical && e.status.Running && e.shell.Phase == prompt.Running {
		e.listener = listenerIn(e.status, e.shell.Lines)
	}
	if e.shell.Phase == prompt.Entered && bytes.Contains(keys, []byte(interruptKey)) {
		go e.passInterruptOn(e.shell.Prompts)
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
	e.changes.first = cmp.Or(e.changes.first, e.shell.Environment)
	isOver := e.shell.Prompts != before.Prompts || e.shell.Phase == prompt.Unmarked && before.Phase != prompt.Unmarked
	if isOver && e.errand != nil && e.errand.sent && e.errand.keys == "" {
		e.errand, e.resuming = nil, nil
	}
	hasBegun := e.shell.Lines != before.Lines
	if before.Phase == prompt.Running && (isOver || hasBegun) {
		e.changes.follow(before.Line, before.Lines)
		e.offerAfterCrash()
	}
	if setUp := e.shell.Line.SetUp; setUp != nil && setUp != before.Line.SetUp {
		e.lineFolder = cmp.Or(setUp.Folder, e.lineFolder)
		if setUp.ChangedVariables {
			e.changes.note(invocation.SetsChoice, "the worktree's set-up command", e.shell.Lines)
		}
		e.lineBegan()
	}
	if hasBegun {
		e.lineFolder = cmp.Or(e.shell.Line.Folder, e.view.Cwd)
		e.lineBegan()
		if text := e.shell.Line.Text; text == e.rerun.Line || text == e.view.Rerun {
			e.rerun = Command{}
		}
	}
}
