package facts

import (
	"time"

	"heed/backend/api"
	"heed/backend/session/prompt"
)

// Memo is a Terminal as the next daemon reads it, without the status, which has a memo of its own.
type Memo struct {
	Launch   Launch      `json:"launch"`
	Shell    prompt.Memo `json:"shell"`
	Exited   bool        `json:"exited,omitempty"`
	ExitCode int         `json:"exitCode,omitempty"`
	LastKey  time.Time   `json:"lastKey,omitzero"`
	ParentID string      `json:"parentId,omitempty"`
	Call     api.Call    `json:"call,omitzero"`
	// IsAwaited and HoldsAnswer are of the Answers.
	IsAwaited   bool `json:"isAwaited,omitempty"`
	HoldsAnswer bool `json:"holdsAnswer,omitempty"`

	Interactive        string `json:"interactive,omitempty"`
	InteractiveIsRelay bool   `json:"interactiveIsRelay,omitempty"`
	InteractiveLine    int    `json:"interactiveLine,omitempty"`
}

// Memo describes the terminal for Recall.
func (t *Terminal) Memo() Memo {
	return Memo{
		Launch: t.Launch, Shell: t.Shell.Memo(), Exited: t.Exited, ExitCode: t.ExitCode, LastKey: t.LastKey,
		ParentID: t.ParentID, Call: t.Call, IsAwaited: t.Answers.Waiters > 0, HoldsAnswer: t.Answers.isHeld,
		Interactive: t.interactive.name, InteractiveIsRelay: t.interactive.isRelay, InteractiveLine: t.interactive.line,
	}
}

// Recall takes on what an earlier daemon knew.
func (t *Terminal) Recall(memo Memo) {
	t.Launch, t.Shell = memo.Launch, memo.Shell.Recall()
	t.Exited, t.ExitCode = memo.Exited, memo.ExitCode
	t.LastKey, t.ParentID, t.Call = memo.LastKey, memo.ParentID, memo.Call
	t.Answers = Answers{WasAwaited: memo.IsAwaited, isHeld: memo.HoldsAnswer}
	t.interactive = interactiveProgram{name: memo.Interactive, isRelay: memo.InteractiveIsRelay, line: memo.InteractiveLine}
}
