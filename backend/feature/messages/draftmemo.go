package messages

import (
	"sync/atomic"
	"time"
)

// redrawTime is how long an agent gets to draw its whole screen again after a crash.
const redrawTime = time.Second

// draftMemo is what a draftWatcher leaves for the next daemon. It holds nothing that was typed.
type draftMemo struct {
	draftFacts

	UserKeys  int       `json:"userKeys,omitempty"`
	LastKeyAt time.Time `json:"lastKeyAt,omitzero"`
	// IsUnechoed is set if the screen has not changed since the last key, and that was text.
	IsUnechoed bool `json:"isUnechoed,omitempty"`
}

// draftFacts are the part of a draftMemo that few keys change, and that no crash may lose.
type draftFacts struct {
	AgentPID        int  `json:"agentPid,omitempty"`
	Turn            int  `json:"turn,omitempty"`
	Touched         bool `json:"touched,omitempty"`
	Entered         bool `json:"entered,omitempty"`
	Strayed         bool `json:"strayed,omitempty"`
	EndsWithMessage bool `json:"endsWithMessage,omitempty"`
	EndsWithUser    bool `json:"endsWithUser,omitempty"`
	AtShell         bool `json:"atShell,omitempty"`
	HasOwnLine      bool `json:"hasOwnLine,omitempty"`
	// Frame and Placeholder describe the empty prompt box, if it is known.
	Frame       frame  `json:"frame,omitempty"`
	Placeholder string `json:"placeholder,omitempty"`
}

// endsWithPaste proves that a message's Enter was not sent, since a key is in the memo before it is in the pty.
func (f draftFacts) endsWithPaste() bool { return f.Touched && !f.EndsWithMessage && !f.EndsWithUser }

// change calls edit under the lock. If that changes the facts, the memo has them before
// change returns, and so before a key reaches the program.
func (w *draftWatcher) change(edit func()) {
	hasNewFacts, hasNewKey := w.apply(edit)
	if hasNewFacts {
		w.memo.Now()
	} else if hasNewKey {
		w.memo.Soon()
	}
}

func (w *draftWatcher) apply(edit func()) (hasNewFacts, hasNewKey bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	facts, keys := w.facts(), w.keys
	edit()
	return w.facts() != facts, w.keys != keys && w.agent.pid != 0
}

// facts needs the lock.
func (w *draftWatcher) facts() draftFacts {
	facts := draftFacts{
		AgentPID: w.agent.pid, Turn: w.agent.turn,
		Touched: w.since.touched, Entered: w.since.entered, Strayed: w.since.strayed,
		EndsWithMessage: w.keys.endsWithMessage, EndsWithUser: w.keys.endsWithUser,
		AtShell: w.keys.atShell, HasOwnLine: w.keys.hasOwnLine,
	}
	if w.empty != nil {
		facts.Frame = w.empty.frame
		facts.Placeholder = w.empty.after
	}
	return facts
}

func (w *draftWatcher) describe() any {
	w.mu.Lock()
	defer w.mu.Unlock()
	return draftMemo{
		draftFacts: w.facts(),
		UserKeys:   w.keys.fromUser,
		LastKeyAt:  w.keys.lastAt,
		IsUnechoed: w.since.unechoed != 0 && w.terminal.Revision() <= w.since.unechoed,
	}
}

// redraw is the one that a program is asked for after a crash, which may have lost the echo of the last keys.
type redraw struct {
	dueAt      time.Time
	hasPrinted atomic.Bool
}

func (r *redraw) isAwaited() bool {
	return r != nil && (!r.hasPrinted.Load() || time.Now().Before(r.dueAt))
}

// recall comes before anything else uses the watcher.
func (w *draftWatcher) recall(left draftMemo) {
	w.agent = agentInFront{pid: left.AgentPID, turn: left.Turn}
	w.since = sinceSubmit{touched: left.Touched, entered: left.Entered, strayed: left.Strayed}
	w.keys = keyHistory{
		fromUser: left.UserKeys, lastAt: left.LastKeyAt,
		endsWithMessage: left.EndsWithMessage, endsWithUser: left.EndsWithUser,
		atShell: left.AtShell, hasOwnLine: left.HasOwnLine,
	}
	if left.Frame != noFrame {
		w.empty = &promptBox{frame: left.Frame, after: left.Placeholder}
	}
	if left.IsUnechoed {
		w.since.unechoed = w.terminal.Revision()
	}
}

// awaitRedraw follows recall after a crash.
func (w *draftWatcher) awaitRedraw(awaited *redraw) {
	awaited.dueAt = time.Now().Add(redrawTime)
	w.redraw = awaited
	w.since.unechoed = 0 // the redraw may have come already
}
