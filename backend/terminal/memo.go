package terminal

import "heed/backend/terminal/vt"

// Memo is the little that a terminal must know to carry on with a living program after the daemon has crashed.
type Memo struct {
	Cols int `json:"cols"`
	Rows int `json:"rows"`
	// Setup is the output that gives a new terminal the program's screen, modes, margins and colours.
	Setup string `json:"setup,omitempty"`
	// Group is the one from ResetModesAfter, while the modes are its own.
	Group int `json:"group,omitempty"`
}

func (m *Memo) size() Size { return Size{Cols: m.Cols, Rows: m.Rows} }

// Memo never waits for a parse.
func (t *Terminal) Memo() Memo {
	state := t.lasting.Load()
	return Memo{Cols: state.Size.Cols, Rows: state.Size.Rows, Setup: string(state.Restore(vt.State{})), Group: t.modeWatch.owner()}
}

// MemoRevision grows after Memo may have changed, which most output does not do.
func (t *Terminal) MemoRevision() uint64 {
	return t.lastingRevision.Load() + t.modeWatch.revision.Load()
}

// publishLasting is part of publish.
func (t *Terminal) publishLasting() {
	state := t.scanner.State().Lasting()
	if known := t.lasting.Load(); known == nil || *known != state {
		t.lasting.Store(new(state))
		t.lastingRevision.Add(1)
	}
}

// recall follows saved history with the memo's state. The cursor stays where the
// history left it, since a shell paints its prompt again over the line that it is on.
func (t *Terminal) recall(memo *Memo, size Size) {
	setup := vt.NewScanner(size, vt.Discard{})
	setup.Inject([]byte(memo.Setup))
	t.recordSize(size)
	t.inject(setup.State().Resume(*t.scanner.State()))
	t.modeWatch.group = max(memo.Group, 0)
}
