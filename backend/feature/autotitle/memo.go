package autotitle

// requestMemo is what the next daemon is told of one conversation.
type requestMemo struct {
	AgentPID       int    `json:"agentPid"`
	ConversationID string `json:"conversationId,omitempty"`
	Title          string `json:"title,omitempty"`
	// Message is set while the model has not answered.
	Message string `json:"message,omitempty"`
}

func (t *Titles) keepMemo(terminalID string, terminal *terminalState) {
	var requests []requestMemo
	for _, r := range terminal.requests {
		requests = append(requests, requestMemo{AgentPID: r.conversation.AgentPID, ConversationID: r.conversation.ID, Title: r.title, Message: r.message})
	}
	t.memos.Keep(terminalID, requests)
}

// recall returns what the last daemon knew of a terminal, or nil. A request that was cut short gets one more try.
func (t *Titles) recall(terminalID string) *terminalState {
	requests, found := t.memos.Recall(terminalID)
	if !found {
		return nil
	}
	terminal := &terminalState{}
	for _, recalled := range requests {
		r := terminal.addRequest(Conversation{AgentPID: recalled.AgentPID, ID: recalled.ConversationID})
		r.title = recalled.Title
		if recalled.Message != "" && t.model != nil {
			t.start(terminalID, terminal, r, recalled.Message)
		}
	}
	t.terminals[terminalID] = terminal
	t.keepMemo(terminalID, terminal)
	return terminal
}

// KeepOnly drops what the last daemon knew of terminals that did not come back.
func (t *Titles) KeepOnly(isOpen func(terminalID string) bool) { t.memos.KeepOnly(isOpen) }
