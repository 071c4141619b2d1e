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
}
