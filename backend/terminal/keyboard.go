package terminal

import (
	"bytes"
	"slices"

	"heed/backend/sys/lazyregexp"
	"heed/backend/sys/process"
	"heed/backend/terminal/codec"
	"heed/backend/terminal/input"
	"heed/backend/terminal/vt"
)

// KeyWatch knows which job asked for encoded keys, so that a shell gets plain ones once that job is killed or stopped.
type KeyWatch struct {
	// Group was in front when the keyboard was last set. It is zero while nothing is set.
	Group int `json:"group,omitempty"`
	// Stopped is the last group to be stopped without cleaning up. It gets Kept back when it is in front again.
	Stopped int         `json:"stopped,omitempty"`
	Kept    vt.Keyboard `json:"kept,omitzero"`
}

// keyboardCleanUp is what a program sends on its way out.
var keyboardCleanUp = lazyregexp.New(`\x1b\[(<\d*u|>4(;0?)?m)`)

// modeChange shows that a program is alive: it sets its keyboard, switches screens or turns bracketed paste off.
var modeChange = lazyregexp.New(`\x1b\[([<=>][\d;]*u|\?1049[hl]|\?2004l)`)

// scanForJob scans output with the keyboard of the job that is now in front. It may read more, and returns all that it took.
func (t *Terminal) scanForJob(data []byte, events []vt.Event) ([]byte, []vt.Event) {
	w := &t.keyWatch
	cut := 0
	if hasLeft, isStopped := t.followFront(); hasLeft {
		data = slices.Concat(data, t.pty.ReadWaiting(maxLeftInPty))
		if found := keyboardCleanUp().FindAllIndex(data, -1); found != nil {
			cut = found[len(found)-1][1]
		}
		events = t.scanner.Scan(data[:cut], events)
		if left := t.scanner.State().Keyboard; isStopped && !left.IsPlain() {
			w.Stopped, w.Kept = w.Group, left
		}
		t.scanner.SetKeyboard(vt.Keyboard{})
	} else if isPromptAfterDeath(t.scanner.State(), data) {
		t.scanner.SetKeyboard(vt.Keyboard{})
	}
	before := t.scanner.State().Keyboard
	events = t.scanner.Scan(data[cut:], events)
	t.noteKeyboard(before)
	return data, events
}

// isPromptAfterDeath tells of a death where no job can be seen, as behind ssh. A shell turns bracketed paste on for each
// prompt, and finds it on already only if its command did not clean up. Agents that turn it on twice ask for their keys again too.
func isPromptAfterDeath(state *vt.State, data []byte) bool {
	if state.Keyboard.Flags() == 0 || !state.BracketedPaste {
		return false
	}
	before, _, isTurnedOn := bytes.Cut(data, []byte("\x1b[?2004h"))
	return isTurnedOn && !modeChange().Match(before)
}

// followFront gives a job that is continued its keyboard back, or else reports whether the keyboard's job has ended or stopped.
func (t *Terminal) followFront() (hasLeft, isStopped bool) {
	w := &t.keyWatch
	if *w == (KeyWatch{}) {
		return false, false
	}
	front := t.pty.ForegroundGroup()
	if w.Stopped != 0 && front == w.Stopped {
		t.scanner.SetKeyboard(w.Kept)
		*w = KeyWatch{Group: front}
	} else if w.Stopped != 0 && !exists(-w.Stopped) {
		*w = KeyWatch{Group: w.Group}
	}
	if w.Group == 0 || front == w.Group {
		return false, false
	}
	leader, err := process.Inspect(w.Group) // a shell lives on while its command is in front
	return err != nil || leader.Stopped, leader.Stopped
}

func (t *Terminal) noteKeyboard(before vt.Keyboard) {
	switch t.scanner.State().Keyboard {
	case vt.Keyboard{}:
		if t.keyWatch.Group != 0 {
			t.input.dropReleases()
		}
		t.keyWatch.Group = 0
	case before:
	default:
		t.keyWatch.Group = t.pty.ForegroundGroup()
	}
}

// forProgram makes a view's encoded keys plain where the program no longer asks for them, as the view will soon learn.
// So it does for a key such as Ctrl+C while the pty gathers lines, since the pty knows only the plain one.
func (t *Terminal) forProgram(keys input.Keys) input.Keys {
	if keys.Encoded == nil {
		return keys
	}
	plain := input.Plain(keys.Encoded)
	isForPty := false
	if len(plain) == 1 && plain[0] < ' ' {
		isForPty, _ = t.pty.LineMode()
	}
	keyboard := t.Modes().Keyboard
	isLateRelease := len(keys.Bytes) == 0 && !keyboard.ReportsBareEvents()
	if isForPty || isLateRelease || keyboard.IsPlain() {
		return input.Classify(plain)
	}
	return keys
}

func (w *KeyWatch) transfer(c *codec.Codec) {
	c.Int(&w.Group, &w.Stopped)
	w.Kept.Transfer(c)
}
