package manager

import (
	"cmp"
	"time"

	"heed/backend/agent"
	"heed/backend/api"
	"heed/backend/monitor"
	"heed/backend/refusal"
	"heed/backend/shellword"
)

const (
	// killGrace keeps the conversation of an agent that ended with no key from the user:
	// at shutdown, the system may end it a moment before the daemon.
	killGrace = 10 * time.Second
	// A resume has failed if, within resumeWatch, the shell is back in front for shellIsBack.
	resumeWatch, shellIsBack = 30 * time.Second, 2 * time.Second
)

// Conversation is how to take up an agent's work again. It is part of a stored format.
type Conversation struct {
	Agent string `json:"agent"`
	// ID is empty when it is not known, and Argv then opens the agent's picker.
	ID   string   `json:"id,omitempty"`
	Argv []string `json:"argv"`
	Cwd  string   `json:"cwd"`
}

// resumable is what a terminal knows of conversations that no longer run in it.
type resumable struct {
	offered *Conversation
	offer   *api.ResumeOffer
	// resumed supplies the id until the agent names it, which Codex does only at the next prompt.
	resumed *Conversation
	ended   *Conversation
	endedAt time.Time
}

func (r *resumable) propose(conversation *Conversation) {
	r.offered, r.offer = nil, nil
	if conversation == nil {
		return
	}
	if provider := agent.ByID(conversation.Agent); provider != nil {
		r.offered = conversation
		r.offer = &api.ResumeOffer{Agent: provider.ID, AgentName: provider.Name, Command: shellword.Join(conversation.Argv...), Exact: conversation.ID != ""}
	}
}

func (r *resumable) follow(previous, status monitor.Status) {
	switch {
	case status.Agent != nil && previous.Agent == nil:
		r.propose(nil)
	case status.Agent == nil && previous.Agent != nil:
		r.ended, r.endedAt, r.resumed = r.running(previous), time.Now(), nil
	}
}

func (r *resumable) running(status monitor.Status) *Conversation {
	if status.Headless || status.ConversationEmpty { // the agent has saved nothing that it could take up
		return nil
	}
	if status.Agent == nil || status.Remote || len(status.AgentArgv) == 0 {
		return r.resumed
	}
	id := status.ConversationID
	if r.resumed != nil && r.resumed.Agent == status.Agent.ID {
		id = cmp.Or(id, r.resumed.ID)
	}
	for _, id := range []string{id, ""} { // an id that the provider refuses leaves the picker
		if argv, err := status.Agent.ResumeArgv(status.AgentArgv, id); err == nil {
			return &Conversation{Agent: status.Agent.ID, ID: id, Argv: argv, Cwd: cmp.Or(status.AgentCwd, status.Cwd)}
		}
	}
	return nil
}

func (e *Entry) conversation() *Conversation {
	e.manager.mu.Lock()
	defer e.manager.mu.Unlock()
	r := &e.resumable
	if current := cmp.Or(r.running(e.status), r.offered); current != nil {
		return current
	}
	if lastKey := time.Unix(0, e.lastKey.Load()); time.Since(r.endedAt) < killGrace && r.endedAt.Sub(lastKey) > killGrace {
		return r.ended
	}
	return nil
}

// DeclineResume drops the offer to resume.
func (e *Entry) DeclineResume() { e.update(Change{}, func() { e.resumable.propose(nil) }) }

// Resume has the shell run the offered command. If the agent does not stay, the offer returns and failed is called.
func (e *Entry) Resume(failed func(api.ResumeOffer)) (err error) {
	var conversation *Conversation
	var before api.Terminal
	e.update(Change{}, func() {
		conversation, before = e.resumable.offered, e.view
		switch {
		case conversation == nil:
			err = refusal.Conflict("%q has no conversation to resume", before.Title)
		case before.Exited:
			err = refusal.Conflict("the shell of %q has ended", before.Title)
		case before.Running && e.lastKey.Load() != 0: // before any key, it is only the shell's rc files at work
			err = refusal.Conflict("%s is running in %q: end it before resuming", before.Program, before.Title)
		default:
			e.resumable.propose(nil)
			e.resumable.resumed = conversation
		}
	})
	if err != nil {
		return err
	}
	line := before.Resume.Command
	if conversation.Cwd != before.Cwd {
		line = shellword.Join("cd", conversation.Cwd) + " && " + line
	}
	go func() {
		if e.carryOut(e.newErrand(line)) == nil && e.fallsBackToShell() {
			e.update(Change{}, func() { e.resumable = resumable{}; e.resumable.propose(conversation) })
			failed(*before.Resume)
		}
	}()
	return nil
}

// fallsBackToShell watches a command that was just typed, until the user takes over.
func (e *Entry) fallsBackToShell() bool {
	const pause = 100 * time.Millisecond
	start, lastKey := time.Now(), e.lastKey.Load()
	for lastBusy := start; time.Since(start) < resumeWatch; time.Sleep(pause) {
		switch {
		case e.lastKey.Load() != lastKey || e.manager.ByID(e.ID) != e:
			return false
		case e.View().Running:
			lastBusy = time.Now()
		case time.Since(lastBusy) > shellIsBack:
			return true
		}
	}
	return false
}

func (e *Entry) newErrand(line string) *errand {
	next := &errand{line: line}
	e.update(Change{}, func() { e.begin(next) })
	return next
}
