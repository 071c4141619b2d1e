package prompt

// Step is what one mark or one write of keys has changed in a Shell.
type Step struct {
	// Returned is set if the shell has shown a prompt, or has said that it will mark nothing more.
	Returned bool
	// Began is set if a line has started. That line is now Shell.Line.
	Began bool
	// Ended is the line that ran until this step, or nil. EndedNumber counts as Shell.Lines does.
	Ended       *Line
	EndedNumber int
	// SetUp is what the running line's set-up command has left, if that has just succeeded.
	SetUp *SetUp
	// InnerLines are those that an inner shell has been given. One that is not known is empty.
	InnerLines []string
}

// step makes a change, and describes it.
func (s *Shell) step(change func()) Step {
	before := *s
	change()
	stoppedMarking := s.Phase == Unmarked && before.Phase != Unmarked
	step := Step{Returned: s.Prompts != before.Prompts || stoppedMarking, Began: s.Lines != before.Lines}
	step.InnerLines, s.innerLines = s.innerLines, nil
	if before.Phase == Running && (step.Returned || step.Began) {
		line := before.Line
		step.Ended, step.EndedNumber = &line, before.Lines
	}
	if s.Line.SetUp != before.Line.SetUp {
		step.SetUp = s.Line.SetUp
	}
	return step
}
