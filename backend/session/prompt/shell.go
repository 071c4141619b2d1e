package prompt

import (
	"cmp"
	"crypto/rand"
	"strconv"
	"strings"

	"heed/backend/session/invocation"
	"heed/backend/sys/loginenv"
)

// Phase is where a shell is between one prompt and the next.
type Phase int

// The phases. Memos hold their numbers, so a new one goes last.
const (
	// Starting lasts until the first prompt, so for good in a shell that prints no marks.
	Starting Phase = iota
	AtPrompt
	// Entered follows Enter or Ctrl-C at the prompt: the shell is about to run or drop the line, or asks for more of it.
	Entered
	Running
	// Unmarked is for a shell that is known to print no marks.
	Unmarked
)

// UnknownCode stands for an exit code that the shell did not give.
const UnknownCode = -1

// Line is a command line that a shell has started. It is part of a Memo.
type Line struct {
	// Text is empty if it is not known, or starts with a space, which is how users keep a line off the record.
	Text string `json:"text,omitempty"`
	// Folder is where it began, or empty.
	Folder string `json:"folder,omitempty"`
	// Environment is the shell's as the line began, or nil.
	Environment *invocation.Environment `json:"environment,omitempty"`
	// SetUp is what its set-up command left, once that has succeeded.
	SetUp *SetUp `json:"setUp,omitempty"`
}

// Shell follows one terminal's shell. It does no I/O, and is not safe for concurrent use. Its fields are for reading.
type Shell struct {
	// Key is what the shell's marks must carry.
	Key   string
	Phase Phase
	// Prompts and Lines count the prompts shown and the lines started.
	Prompts, Lines int
	// Line is the latest one started, and Code its exit code once it is over.
	Line Line
	Code int
	// Environment is the latest that the shell has reported, and FirstEnvironment the first. Both are nil until then.
	Environment, FirstEnvironment *invocation.Environment
	// MarksOnlyPrompts is set for a shell such as dash, which marks no start of a line and may have no line editor.
	MarksOnlyPrompts bool
	// Reporting is set while the shell reports a line that it will run even if Ctrl-C ends that report.
	Reporting bool
	// TypedAhead is set if keys came before this prompt, which the shell may have yet to read.
	TypedAhead bool
	// Leftover is the last character of such keys, if a program may have taken them instead.
	// Only the screen can tell whether they are on the prompt's line.
	Leftover string

	Inner Inner

	// filled is set if the shell has said that this prompt has text on its line, which no key need account for.
	filled bool
	// draft is what has been typed since the last Enter, and entered what that Enter sent.
	draft, entered draft
	// report gathers the parts of a report until the mark that it belongs to.
	report []byte
	// innerLines gathers what one step enters in an inner shell.
	innerLines []string
}

// NewShell returns a shell that is starting.
func NewShell() Shell { return Shell{Key: rand.Text(), Code: UnknownCode} }

// HasDraft reports whether something may be typed at the prompt, leaving Leftover aside.
func (s *Shell) HasDraft() bool { return s.filled || !s.draft.isEmpty() }

// Mark takes the body of an OSC 7771 sequence. It ignores one that is not this shell's.
func (s *Shell) Mark(body string) Step { return s.step(func() { s.mark(body) }) }

// IsFromHeir reports whether a mark claims to come from an heir, as package loginenv defines one, while there can be one.
func (s *Shell) IsFromHeir(body string) bool {
	return s.Phase == Starting && strings.HasPrefix(body, loginenv.HeirKey(s.Key)+";")
}

// PassToHeir takes the heir's marks from now on.
func (s *Shell) PassToHeir() { s.Key = loginenv.HeirKey(s.Key) }

// FolderIn returns the shell's $PWD if a mark tells it, and else "". Each control character in it has become U+FFFD.
func (s *Shell) FolderIn(body string) string {
	if folder, tellsIt := strings.CutPrefix(body, s.Key+";"+markFolder+";"); tellsIt {
		return folder
	}
	return ""
}

func (s *Shell) mark(body string) {
	body, isOwn := strings.CutPrefix(body, s.Key+";")
	if !isOwn {
		return
	}
	kind, text, _ := strings.Cut(body, ";")
	if kind == markFolder {
		return
	}
	if kind == markReport {
		if len(s.report) < maxReport {
			s.report = append(s.report, text...)
		}
		return
	}
	reported := readReport(s.report)
	s.report = nil
	s.Environment = cmp.Or(reported.Environment, s.Environment)
	s.FirstEnvironment = cmp.Or(s.FirstEnvironment, s.Environment)
	s.Reporting = kind == markEntered
	switch kind {
	case markPrompt, markBarePrompt, markFilledPrompt:
		s.MarksOnlyPrompts = kind == markBarePrompt
		s.filled = kind == markFilledPrompt
		s.reachPrompt(text)
	case markRun:
		s.start(reported)
	case markSetUp:
		changed, folder, _ := strings.Cut(text, ";")
		s.Line.SetUp = &SetUp{Folder: folder, ChangedVariables: changed != ""}
	case markEnd:
		s.Phase = Unmarked
	}
}

func (s *Shell) reachPrompt(code string) {
	s.Prompts++
	if number, err := strconv.Atoi(code); err == nil && s.Phase == Running {
		s.Code = number
	}
	if s.Phase != AtPrompt && s.draft.raw {
		s.Leftover, s.draft = s.draft.lastCharacter(), draft{}
	}
	s.Phase = AtPrompt
	s.forgetEntered()
}

func (s *Shell) start(reported report) {
	text := reported.Line
	mayBeUnrecorded := reported.Stale && s.entered.mayStartWithSpace()
	if text == "" || mayBeUnrecorded {
		text = s.entered.line()
	}
	if strings.HasPrefix(text, " ") {
		text = ""
	}
	if text != reported.Line { // the shell has reported the definitions of another line's words
		reported.Environment = reported.Environment.For("", nil)
	}
	s.Phase = Running
	s.Line = Line{Text: strings.TrimSpace(text), Folder: reported.Folder, Environment: reported.Environment}
	s.Code = UnknownCode
	s.Leftover = ""
	s.Lines++
	s.forgetEntered()
}

// StartUnreported says that the line runs, though its report was cut short.
func (s *Shell) StartUnreported() Step {
	s.Reporting, s.report = false, nil
	return s.step(func() { s.start(report{}) })
}

// forgetEntered makes the entered line unknown. It may then have started with a space, and so be private.
func (s *Shell) forgetEntered() { s.entered = draft{text: []byte(" "), edited: true} }

// Input takes keys on their way to the terminal. Canonical says that the pty gathers them into lines.
func (s *Shell) Input(keys []byte, canonical bool) Step {
	return s.step(func() { s.input(keys, canonical) })
}

func (s *Shell) input(keys []byte, canonical bool) {
	for len(keys) > 0 {
		early := s.Phase != AtPrompt
		if key := keys[0]; key == keyEscape {
			keys = s.draft.takeSequence(keys)
		} else {
			keys = keys[1:]
			s.press(key, canonical)
			s.TypedAhead = s.TypedAhead || early
		}
		if early && !s.draft.isEmpty() {
			s.TypedAhead, s.draft.raw = true, !canonical
		}
	}
}

func (s *Shell) press(key byte, canonical bool) {
	switch key {
	case '\r', '\n':
		s.enter()
	case keyCancel:
		// The keys may have opened some picker, which only the shell's next prompt proves closed.
		if s.Phase == AtPrompt && s.HasDraft() {
			s.Phase = Entered
		}
		s.draft = draft{}
		s.Leftover = ""
		s.filled = false
	case keyEnd, keySuspend, keyQuit:
		if canonical {
			s.draft = draft{}
		}
	default:
		s.draft.press(key)
	}
}

func (s *Shell) enter() {
	s.forgetEntered()
	if s.HasInnerInFront() {
		s.enterInner()
	}
	if s.Phase == AtPrompt {
		if s.Leftover == "" && !s.filled {
			s.entered = s.draft
		}
		s.Phase, s.TypedAhead = Entered, false
		if s.MarksOnlyPrompts && !s.draft.isEmpty() {
			s.start(report{})
		}
	}
	s.draft, s.Leftover = draft{}, ""
}

// AssumeEmpty says that the line is known to be empty.
func (s *Shell) AssumeEmpty() { s.Leftover, s.TypedAhead = "", false }
