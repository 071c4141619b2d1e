package autotitle

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"heed/backend/sys/guard"
	"heed/backend/sys/memo"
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

// Change is where a terminal's agent stands after a change of status.
type Change struct {
	TerminalID   string
	Conversation Conversation
	// Prompt is a message that the user has just sent, or empty.
	Prompt string
	// Fresh tells that Prompt's conversation began here, and was not resumed.
	Fresh bool
}

// Titles asks once for a title for each fresh conversation, and shows the title of the
// one in front. It is safe for concurrent use.
type Titles struct {
	show    func(terminalID, title string)
	report  func(error)
	memos   memo.Table[[]requestMemo]
	guard   *guard.Guard
	slots   chan struct{}
	running sync.WaitGroup

	mu        sync.Mutex
	model     Model
	isStopped bool
	terminals map[string]*terminalState
}

// terminalState is a terminal in which the user has sent a message.
type terminalState struct {
	current Conversation
	// shown is nil until a title is set, since the last daemon may have left one.
	shown    *string
	requests []*request
}

// request is the one chance of a conversation to get a title.
type request struct {
	conversation Conversation
	title        string
	// message is the first one, for as long as the next daemon would have to ask about it.
	message string
	cancel  context.CancelFunc
}

// NewTitles returns Titles that are off. Show sets a terminal's auto-title, or clears it, and report
// hears how each request went that was not cancelled. Neither may call back.
func NewTitles(show func(terminalID, title string), report func(error), memos *memo.Store, guard *guard.Guard) *Titles {
	return &Titles{
		show: show, report: report, guard: guard,
		memos:     memo.NewTable[[]requestMemo](memos, "auto-title.1"),
		slots:     make(chan struct{}, maxRequests),
		terminals: map[string]*terminalState{},
	}
}

// SetModel picks the model for the conversations to come. Nil turns titles off, and cancels the requests under way.
func (t *Titles) SetModel(model Model) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.model = model
	if model == nil {
		for id, terminal := range t.terminals {
			terminal.cancelAll()
			t.keepMemo(id, terminal)
		}
	}
}

// Observe follows one terminal's changes, in order. It never waits for a model.
func (t *Titles) Observe(change Change) {
	t.mu.Lock()
	defer t.mu.Unlock()
	isMessage := strings.TrimSpace(change.Prompt) != "" && change.Conversation != Conversation{}
	terminal := t.terminals[change.TerminalID]
	if terminal == nil {
		terminal = t.recall(change.TerminalID)
	}
	if terminal == nil {
		if !isMessage {
			return
		}
		terminal = &terminalState{}
		t.terminals[change.TerminalID] = terminal
	}
	terminal.current = change.Conversation
	if isMessage && terminal.currentRequest() == nil {
		// It is noted even while titles are off, since a later message is not the first.
		r := terminal.addRequest(terminal.current)
		if change.Fresh && t.model != nil {
			r.message = fmt.Sprintf("%.*s", MaxMessage, strings.TrimSpace(change.Prompt))
			t.start(change.TerminalID, terminal, r, r.message)
		}
		t.keepMemo(change.TerminalID, terminal)
	}
	t.showCurrent(change.TerminalID, terminal)
}

// Closed cancels a terminal's requests and forgets it.
func (t *Titles) Closed(terminalID string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if terminal := t.terminals[terminalID]; terminal != nil {
		terminal.cancelAll()
		delete(t.terminals, terminalID)
	}
	t.memos.Drop(terminalID)
}

// Stop cancels every request, and returns when they have ended. Their memos stay, for the next daemon to ask again.
func (t *Titles) Stop() {
	t.mu.Lock()
	t.isStopped = true
	for _, terminal := range t.terminals {
		for _, r := range terminal.requests {
			r.cancel()
		}
	}
	t.mu.Unlock()
	t.running.Wait()
}

func (t *Titles) start(terminalID string, terminal *terminalState, r *request, message string) {
	if t.isStopped {
		return
	}
	var ctx context.Context
	ctx, r.cancel = context.WithCancel(context.Background())
	model := t.model
	// finish ends the request, unless it was cancelled.
	finish := func(title string, err error) {
		t.mu.Lock()
		defer t.mu.Unlock()
		if ctx.Err() != nil {
			return
		}
		r.title = title
		r.message = ""
		t.keepMemo(terminalID, terminal)
		t.report(err)
		t.showCurrent(terminalID, terminal)
	}
	t.running.Go(func() {
		defer r.cancel()
		select {
		case t.slots <- struct{}{}:
			defer func() { <-t.slots }()
		case <-ctx.Done():
			return
		}
		t.guard.RunOrReset(func() { finish(Ask(ctx, model, message)) }, func() { finish("", nil) })
	})
}

// showCurrent shows the title of the conversation in front. So a title goes with its agent, and is back after Ctrl-Z and fg.
func (t *Titles) showCurrent(terminalID string, terminal *terminalState) {
	title := ""
	if r := terminal.currentRequest(); r != nil {
		title = r.title
	}
	if terminal.shown == nil || title != *terminal.shown {
		terminal.shown = &title
		t.show(terminalID, title)
	}
}

func (terminal *terminalState) currentRequest() *request {
	for _, r := range terminal.requests {
		if r.conversation == terminal.current {
			return r
		}
	}
	return nil
}

func (terminal *terminalState) addRequest(conversation Conversation) *request {
	if len(terminal.requests) == maxRemembered {
		terminal.requests[0].cancel()
		terminal.requests = slices.Delete(terminal.requests, 0, 1)
	}
	r := &request{conversation: conversation, cancel: func() {}}
	terminal.requests = append(terminal.requests, r)
	return r
}

func (terminal *terminalState) cancelAll() {
	for _, r := range terminal.requests {
		r.cancel()
		r.message = ""
	}
}
