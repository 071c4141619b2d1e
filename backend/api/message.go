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
	From    string    `json:"from"`
	Text    string    `json:"text"`
	SentAt  time.Time `json:"sentAt"`
	Receipt Receipt   `json:"receipt"`
	// Reason says why the message is parked or failed.
	Reason string `json:"reason"`
}

// NewMessage sends a message, or replaces the text of a parked one.
type NewMessage struct {
	Text string `json:"text"`
	// Raw allows text that starts with ! or /.
	Raw bool `json:"raw,omitempty"`
}
