package manager

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/session/invocation"
	"heed/backend/status/agent"
	"heed/backend/sys/secret"
	"heed/backend/sys/shellword"
)

const (
	// resumeWatch is how soon after a resume the agent's end means that it failed.
	resumeWatch = 30 * time.Second
	// answerPatience is how long a request to resume waits to hear that the line was typed.
	answerPatience = 3 * time.Second
)

const (
	unrecordedDoubt = "an earlier version of Heed saved it, without its launcher, account and server"
	unvouchedDoubt  = "it may have run in a sandbox or behind another launcher, which an earlier version of Heed did not save"
)

// resumeOffer is a conversation that waits to be taken up. The manager's lock guards it.
type resumeOffer struct {
	conversation *Conversation
	// sameShell is set if the agent ran in the terminal's present shell, which had started so many lines at the time of the offer.
	sameShell bool
	lines     int
	// afterExit is set if the agent's crash was the end of the terminal's own program.
	afterExit bool
}

// propose makes a conversation the one on offer, or with nil, none. The caller holds the lock.
func (e *Entry) propose(conversation *Conversation) {
	e.offer = resumeOffer{}
	if conversation != nil && agent.ByID(conversation.Agent) != nil {
		e.offer = resumeOffer{conversation: conversation, lines: e.shell.Lines}
	}
}

// resumeLine returns the line for the offer, what must come before it in the shell as it is, and any doubt. The caller holds the lock.
func (e *Entry) resumeLine() (exports, line, doubt string) {
	conversation := e.offer.conversation
	start := conversation.Start
	switch {
	case start == nil:
		return "", shellword.Join(conversation.Argv...), unrecordedDoubt
	case e.offer.sameShell:
		return "", start.Line, cmp.Or(start.InSameShell(), e.changedSince(e.offer.lines))
	}
	exports, doubt = start.InNewShell(e.shell.Environment, agent.ByID(conversation.Agent).Command)
	return exports, start.Line, cmp.Or(doubt, e.untold())
}

// describeOffer keeps the view's own pointer if nothing has changed, since views are compared. The caller holds the lock.
func (e *Entry) describeOffer() (offer *api.ResumeOffer, doubt string) {
	conversation := e.offer.conversation
	if conversation == nil {
		return nil, ""
	}
	exports, line, doubt := e.resumeLine()
	provider := agent.ByID(conversation.Agent)
	described := api.ResumeOffer{
		Agent: provider.ID, AgentName: provider.Name, Command: exports + line, Exact: conversation.ID != "",
		CutOff: conversation.CutOff, Elsewhere: conversation.Start != nil && conversation.Start.Elsewhere,
	}
	if e.view.Resume != nil && *e.view.Resume == described {
		return e.view.Resume, doubt
	}
	return &described, doubt
}

// DeclineResume drops the offer to resume, and the warning about a resumed agent.
func (e *Entry) DeclineResume() {
	e.update(Change{}, func() {
		e.propose(nil)
		if e.run != nil {
			e.run.difference = ""
		}
	})
}

// Witness completes an offer that was saved without its start, from what a caller saw of the agent while it ran.
func (e *Entry) Witness(seen api.ResumeIfSure) {
	var cutOff string
	e.update(Change{}, func() {
		saved := e.offer.conversation
		if saved == nil || saved.Start != nil || !seen.Witnessed && !seen.Looked {
			return
		}
		start := &invocation.Start{Line: secret.Hide(shellword.Join(saved.Argv...), seen.Environ), Doubt: unvouchedDoubt}
		if seen.Witnessed {
			start.Doubt, start.Environment = "", &invocation.Environment{Variables: invocation.Variables(seen.Environ)}
		}
		cutOff = cutOffReason(api.Terminal{Agent: saved.Agent, AgentName: agent.ByID(saved.Agent).Name, Activity: api.Activity{State: seen.State}})
		completed := *saved
		completed.Argv, completed.Start, completed.CutOff = nil, start, cutOff
		e.offer.conversation = &completed
	})
	e.restoreMark(TerminalRecord{Failure: cutOff})
}

// Resume has the shell run the offered line. If Heed is in doubt, the line is only put at the
// prompt, or with onlyIfSure, refused. Failed hears of what goes wrong after Resume has returned.
func (e *Entry) Resume(onlyIfSure bool, failed func(*Entry, error)) error {
	// A shell that has ended would most likely end again, so only the user asks for another.
	mayRenew := !onlyIfSure || !e.launch.isShell
	if before := e.Info(); before.Exited && before.Resume != nil && mayRenew {
		successor, err := e.manager.renew(e)
		if err != nil {
			return err
		}
		return successor.Resume(onlyIfSure, failed)
	}
	r := &resumption{Entry: e, onlyIfSure: onlyIfSure}
	var err error
	if e.update(Change{}, func() { err = r.begin() }); err != nil || r.task == nil {
		return err
	}
	typed := make(chan error, 1)
	go func() {
		err := r.typeLine()
		if typed <- err; err == nil && r.endsAtOnce() {
			failed(e, fmt.Errorf("could not resume %s: %s ended at once, and the terminal shows why", r.subject, r.task.line))
		}
	}()
	select {
	case err := <-typed:
		return err
	case <-time.After(answerPatience):
		go func() {
			if err := <-typed; err != nil {
				failed(e, err)
			}
		}()
		return nil
	}
}

// resumption is one attempt to take up an offer.
type resumption struct {
	*Entry

	onlyIfSure bool
	taken      resumeOffer
	task       *errand
	// subject names the agent and its terminal in messages.
	subject string
}

// begin refuses what is hopeless, or else starts the errand. The caller holds the lock.
func (r *resumption) begin() error {
	// Both autoResume and `heed daemon restart` may ask.
	isUnderWay := r.resuming != nil || r.hasPendingLine() && r.errand.offer.Line == "" || r.run != nil && r.run.resumed != nil && r.run.leftAt.IsZero()
	if isUnderWay && r.onlyIfSure {
		return nil
	}
	if r.offer.conversation == nil {
		return apierr.Conflict("%q has no conversation to resume", r.view.Title)
	}
	r.taken, r.subject = r.offer, fmt.Sprintf("%s in %q", r.view.Resume.AgentName, r.view.Title)
	r.task = &errand{prepare: r.prepare}
	if err := cmp.Or(r.decide(r.task), r.obstacle()); err != nil {
		return r.refuse(err)
	}
	r.Entry.begin(r.task)
	return nil
}

// decide fills in the errand for the shell as it is. The caller holds the lock.
func (r *resumption) decide(task *errand) error {
	conversation := r.offer.conversation
	if conversation != r.taken.conversation {
		return errWithdrawn
	}
	exports, line, doubt := r.resumeLine()
	switch {
	case doubt != "" && r.onlyIfSure:
		return fmt.Errorf("%s; check its line, and resume it by hand", doubt)
	case conversation.Start != nil && conversation.Start.Elsewhere:
		return fmt.Errorf("%s; start that shell again, and run this in it", doubt)
	}
	// An offer with no recorded start shows its whole line, and a request for just that offer runs it.
	task.line, task.hold = line, doubt != "" && (conversation.Start != nil || strings.Contains(line, secret.Placeholder))
	if conversation.Cwd != "" && conversation.Cwd != r.view.Cwd {
		task.line = shellword.Join("cd", conversation.Cwd) + " && " + line
	}
	task.line = exports + task.line
	return nil
}

func (r *resumption) prepare(task *errand) error {
	err := r.decide(task)
	if err == nil && !task.hold {
		r.resuming = r.offer.conversation
		r.propose(nil)
	}
	return err
}

func (r *resumption) refuse(cause error) error {
	line := ""
	if r.view.Resume != nil {
		line = ": " + r.view.Resume.Command
	}
	return apierr.Conflict("could not resume %s, because %w%s", r.subject, cause, line)
}

func (r *resumption) typeLine() error {
	err := r.typeAtPrompt(r.task)
	r.update(Change{}, func() {
		if err != nil || r.task.hold {
			r.finish(r.task)
		}
		if errors.Is(err, errWithdrawn) {
			err = nil
		} else if err != nil {
			if r.resuming == r.taken.conversation {
				r.resuming, r.offer = nil, r.taken
			}
			err = r.refuse(err)
		}
	})
	return err
}

// endsAtOnce watches the line that was typed, until the user takes over. If it ends, the offer is back.
func (r *resumption) endsAtOnce() (ended bool) {
	const pause = 100 * time.Millisecond
	lastKey := r.lastKey.Load()
	for start := time.Now(); r.task.sent && !r.task.hold && !ended && time.Since(start) < resumeWatch; time.Sleep(pause) {
		if r.lastKey.Load() != lastKey || r.manager.ByID(r.ID) != r.Entry {
			return false
		}
		r.manager.mu.Lock()
		if ended = r.errand != r.task && !r.status.Running; ended && r.offer.conversation == nil {
			r.run, r.resuming, r.offer = nil, nil, r.taken
			r.refresh(Change{})
		}
		r.manager.mu.Unlock()
	}
	return ended
}

// renew puts a new shell in the place of a terminal whose program has ended, with its history and its offer.
func (m *Manager) renew(ended *Entry) (*Entry, error) {
	record := ended.record()
	record.ID = NewID()
	successor := m.entryFrom(record, ended.Terminal.SavedHistory())
	err := m.start([]*Entry{successor}, func() error {
		if m.entries[ended.ID] != ended || ended.offer.conversation == nil {
			return apierr.Conflict("%q has no conversation to resume", ended.view.Title)
		}
		ended.propose(nil)
		return m.layout.Split(ended.tabID, ended.ID, successor.ID, api.DirectionRight)
	})
	if err != nil {
		return nil, err
	}
	if ended.Info().Parked == 0 { // its messages would go with it
		m.Discard(ended)
	}
	return successor, nil
}
