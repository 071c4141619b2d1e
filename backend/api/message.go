package api

import "time"

// Receipt is how far a message has come.
type Receipt string

// The receipts.
const (
	ReceiptParked    Receipt = "parked"
	ReceiptDelivered Receipt = "delivered"
	ReceiptAccepted  Receipt = "accepted"
	ReceiptFailed    Receipt = "failed"
)

// Message is text for a terminal's agent.
type Message struct {
	ID         string `json:"id"`
	TerminalID string `json:"terminalId"`
	// From is the id of the terminal that sent it, or empty.
	From string `json:"from"`
	// Text is only the start when Truncated is set. Size is the whole length, in bytes.
	Text      string    `json:"text"`
	Truncated bool      `json:"truncated,omitempty"`
	Size      int       `json:"size,omitempty"`
	SentAt    time.Time `json:"sentAt"`
	Receipt   Receipt   `json:"receipt"`
	// Reason says why the message is parked or failed, or what its turn asks or ended with.
	Reason string `json:"reason"`

	// First is set on a task's text, which waits for an agent to start.
	First bool `json:"first,omitempty"`
	// Continues is set on the message that Heed parks for "Continue when the limit resets".
	Continues bool `json:"continues,omitempty"`
	// OnHold is set on a parked message that is kept back until it is edited or released.
	OnHold bool `json:"onHold,omitempty"`
	// AwaitsUser is set on a parked message that needs releasing, as after a failed turn. Reason says why.
	AwaitsUser bool `json:"awaitsUser,omitempty"`
	// Dismissed is set once the user has taken note that the message, or its turn, failed.
	Dismissed bool `json:"dismissed,omitempty"`

	// NeedsInput is set while the turn that it began waits for the user.
	NeedsInput bool `json:"needsInput,omitempty"`
	// Outcome is set once that turn has ended, and is "none" for a command that began no turn.
	Outcome Outcome `json:"outcome,omitempty"`
	// FinishedTurn is the number of that turn in its terminal, once it has finished.
	FinishedTurn int `json:"finishedTurn,omitempty"`
	// Reply is the agent's last message in that turn. Lists and events leave it out.
	Reply string `json:"reply,omitempty"`
}

// NewMessage sends a message, or replaces the text of a parked one.
type NewMessage struct {
	Text string `json:"text"`
	// Raw allows a command: text that starts with !, or with a / that begins no longer path.
	Raw bool `json:"raw,omitempty"`
	// Conversation names the sender where its agent runs tools outside its terminal.
	Conversation string `json:"conversation,omitempty"`
}

// ContinueAtReset asks Heed to tell an agent to go on once its usage limit has reset.
type ContinueAtReset struct {
	// Conversation is as in NewMessage.
	Conversation string `json:"conversation,omitempty"`
}

// Wait tells the daemon that the sender waits for terminals' answers.
type Wait struct {
	TerminalIDs []string `json:"terminalIds"`
	// Conversation is as in NewMessage.
	Conversation string `json:"conversation,omitempty"`
}

// Answer names a finished turn whose end the sender has waited for.
type Answer struct {
	Turn int `json:"turn"`
	// Conversation is as in NewMessage.
	Conversation string `json:"conversation,omitempty"`
}
