package loss

import (
	"heed/backend/api"
	"heed/backend/session/manager"
)

// Terminals accounts for what lives in terminals.
type Terminals struct {
	// Messages lists a terminal's messages.
	Messages func(terminalID string) []api.Message
	// Caller is the process that asks, or 0. It is left out where it is all that runs in front.
	Caller int
}

// Closing lists what closing terminals loses: their programs and their parked messages.
func (t Terminals) Closing(entries ...*manager.Entry) []Item {
	items := t.Programs(entries...)
	for _, entry := range entries {
		items = append(items, Parked(t.Messages(entry.ID))...)
	}
	return items
}

// Parked picks the messages that would never be sent.
func Parked(messages []api.Message) (items []Item) {
	for _, message := range messages {
		if message.Receipt == api.ReceiptParked {
			items = append(items, Item{Loss: api.Loss{Kind: api.LossMessage, Text: message.Text}, Identity: message.ID})
		}
	}
	return items
}

// Programs lists the programs that end with terminals.
func (t Terminals) Programs(entries ...*manager.Entry) []Item {
	var items []Item
	for _, entry := range entries {
		items = append(items, programsOf(entry, t.Caller)...)
	}
	return items
}
