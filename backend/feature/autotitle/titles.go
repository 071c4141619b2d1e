package autotitle

import (
	"context"
	"slices"
	"strings"
	"sync"
)

const (
	// maxRequests keeps fifty agents that start together from starting fifty more.
	maxRequests = 4
	// maxRemembered is how many of one terminal's conversations keep their title for a return to them.
	maxRemembered = 32
)

// Conversation identifies what an agent's process is talking about. It is zero with no agent in front.
type Conversation struct {
	AgentPID int
	ID       string
}

// Step is what a terminal's agent is at.
type Step struct {
	TerminalID   string
	Conversation Conversation
	// Prompt is a message that the user has just sent, or empty.
	Prompt string
	// Fresh tells that Prompt's conversation began here, and was not resumed.
	Fresh bool
}

// Namer gives each fresh conversation one shot at a title. It is safe for concurrent use.
type Namer struct {
	show     func(terminalID, title string)
	report   func(error)
	slots    chan struct{}
	requests sync.WaitGroup

	mu    sync.Mutex
	model Model
	tabs  map[string]*tab
}

// tab is a terminal in which the user has sent a message.
type tab struct {
	current Conversation
	shown   string
	shots   []*shot
}

type shot struct {
	conversation Conversation
	title        string
	cancel       context.CancelFunc
}

// NewNamer returns a namer that is off. Show sets a terminal's auto-title, or clears it, and report
// hears how each request went that was not cancelled. Neither may call back.
func NewNamer(show func(terminalID, title string), report func(error)) *Namer {
	return &Namer{show: show, report: report, slots: make(chan struct{}, maxRequests), tabs: map[string]*tab{}}
}

// SetModel picks the model for the conversations to come. Nil turns titles off, and cancels the requests under way.
func (n *Namer) SetModel(model Model) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.model = model; model == nil {
		for _, t := range n.tabs {
			t.cancel()
		}
	}
}

// Observe follows one terminal's steps, in order. It never waits for a model.
func (n *Namer) Observe(step Step) {
	n.mu.Lock()
	defer n.mu.Unlock()
	isMessage := strings.TrimSpace(step.Prompt) != "" && step.Conversation != Conversation{}
	t := n.tabs[step.TerminalID]
	if t == nil {
		if !isMessage {
			return
		}
		t = &tab{}
		n.tabs[step.TerminalID] = t
	}
	t.current = step.Conversation
	if isMessage && t.currentShot() == nil {
		// The shot is spent even while titles are off: a later message is not the first.
		s := t.addShot()
		if step.Fresh && n.model != nil {
			n.fire(step, t, s)
		}
	}
	n.present(step.TerminalID, t)
}

// Closed cancels a terminal's requests and forgets it.
func (n *Namer) Closed(terminalID string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if t := n.tabs[terminalID]; t != nil {
		t.cancel()
		delete(n.tabs, terminalID)
	}
}

// Stop cancels every request, and returns when they have ended.
func (n *Namer) Stop() {
	n.SetModel(nil)
	n.requests.Wait()
}

func (n *Namer) fire(step Step, t *tab, s *shot) {
	var ctx context.Context
	ctx, s.cancel = context.WithCancel(context.Background())
	model := n.model
	n.requests.Go(func() {
		defer s.cancel()
		select {
		case n.slots <- struct{}{}:
			defer func() { <-n.slots }()
		case <-ctx.Done():
			return
		}
		title, err := Ask(ctx, model, step.Prompt)
		n.mu.Lock()
		defer n.mu.Unlock()
		if ctx.Err() != nil {
			return
		}
		n.report(err)
		if err == nil {
			s.title = title
			n.present(step.TerminalID, t)
		}
	})
}

// present shows the title of the conversation in front. So a title goes with its agent, and is back after Ctrl-Z and fg.
func (n *Namer) present(terminalID string, t *tab) {
	title := ""
	if s := t.currentShot(); s != nil {
		title = s.title
	}
	if title != t.shown {
		t.shown = title
		n.show(terminalID, title)
	}
}

func (t *tab) currentShot() *shot {
	for _, s := range t.shots {
		if s.conversation == t.current {
			return s
		}
	}
	return nil
}

func (t *tab) addShot() *shot {
	if len(t.shots) == maxRemembered {
		t.shots[0].cancel()
		t.shots = slices.Delete(t.shots, 0, 1)
	}
	s := &shot{conversation: t.current, cancel: func() {}}
	t.shots = append(t.shots, s)
	return s
}

func (t *tab) cancel() {
	for _, s := range t.shots {
		s.cancel()
	}
}
