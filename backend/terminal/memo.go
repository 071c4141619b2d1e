package terminal

import (
	"errors"

	"heed/backend/terminal/input"
	"heed/backend/terminal/vt"
)

// Memo is the little that a terminal must know to carry on with a living program after the daemon has crashed.
type Memo struct {
	Cols int `json:"cols"`
	Rows int `json:"rows"`
	// Setup is the output that gives a new terminal the program's screen, modes, margins and colours.
	Setup string `json:"setup,omitempty"`
	// Group is the one from ResetModesAfter, while the modes are its own.
	Group int       `json:"group,omitempty"`
	Start Beginning `json:"start,omitzero"`
	// Keyboard has the stacks, which Setup leaves out.
	Keyboard vt.Keyboard `json:"keyboard,omitzero"`
	KeyWatch KeyWatch    `json:"keyWatch,omitzero"`
	// Listener is in no handover, so a planned restart takes it from here too.
	Listener vt.Listener `json:"colourListener,omitzero"`
	// IsPasting is set while part of a user's paste waits for the program to read.
	IsPasting bool `json:"isPasting,omitempty"`
	// IsDetached is set from Detach until another daemon has used the handover.
	IsDetached bool `json:"isDetached,omitempty"`
}

// Beginning is the saved history that a program began below. Its file says nothing of that until the program has had a key.
type Beginning struct {
	HistoryBytes int    `json:"historyBytes"`
	Divider      string `json:"divider"`
}

func (m *Memo) size() Size { return Size{Cols: m.Cols, Rows: m.Rows} }

// Memo never waits for a parse.
func (t *Terminal) Memo() Memo {
	state := t.lasting.Load()
	return Memo{
		Cols: state.Size.Cols, Rows: state.Size.Rows, Setup: string(state.Restore(vt.State{})), Group: t.modeWatch.owner(),
		Keyboard: state.Keyboard, KeyWatch: *t.lastKeyWatch.Load(), Listener: *t.lastListener.Load(),
		Start: t.start, IsPasting: t.input.pasteRevision.Load()%2 == 1, IsDetached: isClosed(t.detaching),
	}
}

// MemoRevision grows after Memo may have changed, which most output does not do.
func (t *Terminal) MemoRevision() uint64 {
	return t.lastingRevision.Load() + t.modeWatch.revision.Load() + t.input.pasteRevision.Load()
}

// publishLasting is part of publish.
func (t *Terminal) publishLasting() {
	state := t.scanner.State().Lasting()
	if known := t.lasting.Load(); known == nil || *known != state || *t.lastKeyWatch.Load() != t.keyWatch {
		t.lastKeyWatch.Store(new(t.keyWatch))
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
	t.scanner.SetKeyboard(memo.Keyboard)
	t.keyWatch = memo.KeyWatch
	t.modeWatch.group = max(memo.Group, 0)
}

// recoverFromCrash makes up for the output and the input that were in the last daemon's memory.
func (t *Terminal) recoverFromCrash(options Options) {
	t.askForRedraw()
	if options.Memo == nil || !options.Memo.IsPasting {
		return
	}
	t.input.reply([]byte(input.PasteEnd)) // until then the program would take every key for more of the paste
	if options.Report != nil {
		options.Report("cut-paste", errors.New("the daemon ended during a paste, so the program may have got only its start"))
	}
}
