package api

import "time"

// Turn is one exchange with an agent. TerminalID and StartedAt together identify it.
type Turn struct {
	TerminalID     string    `json:"terminalId"`
	Title          string    `json:"title"`
	Cwd            string    `json:"cwd"`
	Agent          string    `json:"agent"`
	ConversationID string    `json:"conversationId"`
	Prompt         string    `json:"prompt"`
	Reply          string    `json:"reply"`
	Outcome        Outcome   `json:"outcome"`
	StartedAt      time.Time `json:"startedAt"`
	EndedAt        time.Time `json:"endedAt"`
	// QueuedIn is set for a prompt that was queued in another turn and followed it with no pause.
	// It is that turn's StartedAt, under which the changes of both are kept.
	QueuedIn time.Time `json:"queuedIn,omitzero"`
}

// MaxTurnText is how much of a prompt, and of a reply, the history keeps: 256 KiB.
const MaxTurnText = 262_144

// TurnReference names a turn of the history.
type TurnReference struct {
	TerminalID string    `json:"terminalId"`
	StartedAt  time.Time `json:"startedAt"`
}
