package messages

import (
	"sync"
	"time"

	"heed/backend/api"
	"heed/backend/status/monitor"
	"heed/backend/sys/guard"
	"heed/backend/sys/memo"
	"heed/backend/terminal/input"
	"heed/backend/terminal/screen"
)

const (
	// typingPause is how long after a key the user still counts as typing.
	typingPause = 2 * time.Second
	// A burst of output is gathered into one look at the screen. The first sight of the empty
	// prompt box of an agent at rest must come before the first key; other looks are in no hurry.
	learnDelay   = 10 * time.Millisecond
	relearnDelay = 100 * time.Millisecond
)

const (
	holdsDraft   = "the prompt box holds a draft"
	awaitsRedraw = "the daemon crashed, and the prompt box may hold a draft until the agent has drawn it again"
)

// display is the part of a terminal that a draftWatcher looks at.
type display interface {
	// Screen may wait for output to be parsed. Revision does not.
	Screen() screen.Snapshot
	Revision() uint64
}

// draftWatcher tells whether an agent's prompt box is empty. The screen says how the box
// looks, and the keys say when not to believe it: a menu's search line looks like an
// empty box, and a draft with the cursor at its start looks like a placeholder.
// To tell these apart, it learns how the box looks before anything is typed.
type draftWatcher struct {
	terminal display
	guard    *guard.Guard
	memo     *memo.Writer
	// redraw is nil unless a crash may have taken a draft off the screen.
	redraw *redraw

	// mu is taken by every key, so it is never held while the screen is read.
	mu    sync.Mutex
	agent agentInFront
	keys  keyHistory
	since sinceSubmit
	// empty is the prompt box as it was last seen with nothing in it, or nil.
	empty *promptBox
	// lookIsDue is set while a timer runs for the next look at the screen.
	lookIsDue bool
}

// agentInFront is what a draftWatcher needs of a terminal's status.
type agentInFront struct {
	// pid is 0 when there is none.
	pid  int
	turn int
	idle bool
	// hasPromptBox is false for an agent that can take no message.
	hasPromptBox bool
	// isShell is set while a shell is in front instead.
	isShell bool
}

// keyHistory sums up the keys that a terminal has had.
type keyHistory struct {
	// fromUser counts the writes that held a key and were not part of a message.
	fromUser int
	// lastAt is the time of the last key, whoever sent it.
	lastAt time.Time
	// endsWithMessage is set while the last key is the Enter after a message.
	endsWithMessage bool
	// endsWithUser is set while the last key is not part of a message.
	endsWithUser bool
	// atShell is set by a line of the user's while no agent is in front, until one is.
	atShell bool
	// hasOwnLine is set from a line that Heed types, as for Resume, until an agent is in front or the user changes the shell's line.
	hasOwnLine bool
}

// sinceSubmit is what has been typed, by anyone, since a prompt last began a turn.
type sinceSubmit struct {
	touched bool
	// entered is set while the last key is Enter.
	entered bool
	// strayed is set once the cursor may have left the end of the text.
	strayed bool
	// unechoed is the screen's revision at the last key, if that key was text.
	unechoed uint64
}

// note takes input before it is written.
func (w *draftWatcher) note(keys input.Keys) {
	w.change(func() { w.count(keys) })
}

// count needs the lock.
func (w *draftWatcher) count(keys input.Keys) {
	if keys.Click && w.since.touched { // it can move the cursor within a draft
		w.since.strayed = true
	}
	if keys.Origin == input.FromHeed {
		w.keys.atShell, w.keys.hasOwnLine = false, true
		return
	}
	if !keys.HasKey() {
		return
	}
	isMessage := keys.Origin == input.FromMessage
	if !isMessage {
		w.keys.fromUser++
	}
	w.keys.lastAt = time.Now()
	w.keys.endsWithUser = !isMessage
	w.keys.endsWithMessage = isMessage && keys.Edit == input.Enters
	if w.agent.pid == 0 {
		if w.agent.isShell && changesLine(keys) {
			w.keys.hasOwnLine = false
		}
		w.keys.atShell = w.keys.atShell || keys.Class == input.Submit && !w.keys.hasOwnLine
		return
	}
	w.since.touched = true
	w.since.entered = keys.Edit == input.Enters
	w.since.unechoed = 0
	switch keys.Edit {
	case input.Enters:
		w.since.strayed = false
	case input.Inserts:
		w.since.unechoed = w.terminal.Revision()
	case input.Strays:
		w.since.strayed = true
	}
}

// changesLine is false for Enter alone, and for keys that move the cursor or redraw.
func changesLine(keys input.Keys) bool {
	return keys.Edit == input.Inserts || keys.Edit == input.Erases || keys.Class == input.Submit && len(keys.Bytes) > 1
}

// follow takes each change of status. It may read the screen.
func (w *draftWatcher) follow(status monitor.Status) {
	agent := agentInFront{
		pid:          status.AgentPID,
		turn:         status.Turn,
		idle:         status.State == api.StateIdle,
		hasPromptBox: status.AgentPID != 0 && !status.Remote && !status.Headless,
		isShell:      !status.Running || status.OtherShell,
	}
	canLearn := false
	w.change(func() { canLearn = w.setAgent(agent) })
	if canLearn {
		w.learn()
	}
}

// setAgent needs the lock.
func (w *draftWatcher) setAgent(agent agentInFront) (canLearn bool) {
	previous := w.agent
	w.agent = agent
	if agent.pid != previous.pid {
		w.since = sinceSubmit{}
		w.empty = nil
		if agent.pid != 0 {
			w.keys.atShell, w.keys.hasOwnLine = false, false
		}
	} else if agent.turn != previous.turn && w.since.entered {
		w.since = sinceSubmit{}
	}
	return w.canLearn()
}

// noteOutput arranges a look, since agents draw their prompt box some time after they report.
func (w *draftWatcher) noteOutput() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.lookIsDue || !w.canLearn() {
		return
	}
	w.lookIsDue = true
	delay := relearnDelay
	if w.empty == nil && w.agent.idle {
		delay = learnDelay
	}
	time.AfterFunc(delay, func() {
		w.mu.Lock()
		w.lookIsDue = false
		w.mu.Unlock()
		if !w.guard.Run(w.learn) {
			w.change(func() { w.empty = nil })
		}
	})
}

// canLearn reports whether an empty prompt box on the screen now would be worth remembering. The caller holds the lock.
func (w *draftWatcher) canLearn() bool {
	if !w.agent.hasPromptBox {
		return false
	}
	return w.empty == nil || w.agent.idle && !w.since.touched
}

// learn reads the screen, and remembers the prompt box if it is empty.
func (w *draftWatcher) learn() {
	w.mu.Lock()
	agent, keys := w.agent, w.keys
	w.mu.Unlock()
	box, revision := w.readBox()

	w.change(func() {
		if w.agent != agent || w.keys != keys || !w.canLearn() {
			return // what was read may be out of date
		}
		// A blank screen at start-up looks like a bare prompt.
		if box.frame != bare && w.objectionTo(box, revision) == "" {
			w.empty = &box
		}
	})
}

// objection reads the screen, and says why a message cannot go into the prompt box, or is "".
func (w *draftWatcher) objection() string {
	box, revision := w.readBox()
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.objectionTo(box, revision)
}

// readBox is called without the lock. The box is at least as new as the revision.
func (w *draftWatcher) readBox() (promptBox, uint64) {
	revision := w.terminal.Revision()
	return readPromptBox(w.terminal.Screen()), revision
}

// objectionTo judges a prompt box that was read at a revision of the screen. The caller holds the lock.
func (w *draftWatcher) objectionTo(box promptBox, revision uint64) string {
	// Text after the cursor is a placeholder, unless the cursor may have moved and the text is not the known one.
	isPlaceholder := box.after == "" || w.empty != nil && box.after == w.empty.after
	switch {
	case box.frame == noFrame:
		return "no empty prompt box is on the screen: a dialog, a menu or a draft may be open"
	case !box.looksEmpty():
		return holdsDraft
	case !w.since.touched:
		return ""
	case w.redraw.isAwaited():
		return awaitsRedraw
	case w.since.unechoed != 0 && revision <= w.since.unechoed:
		return holdsDraft
	case w.empty != nil && box.frame&w.empty.frame != w.empty.frame:
		return "a menu or a draft has taken the place of the empty prompt box"
	case w.since.strayed && !isPlaceholder:
		return holdsDraft
	}
	return ""
}

func (w *draftWatcher) typed() keyHistory {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.keys
}

// typingFor is how much longer the user counts as typing.
func (w *draftWatcher) typingFor() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.since.touched {
		return 0
	}
	return typingPause - time.Since(w.keys.lastAt)
}
