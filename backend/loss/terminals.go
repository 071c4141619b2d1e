package loss

import (
	"cmp"
	"fmt"

	"heed/backend/api"
	"heed/backend/daemon/manager"
)

// Terminals accounts for what lives in terminals.
type Terminals struct {
	// Messages lists a terminal's messages.
	Messages func(terminalID string) []api.Message
}

// Closing lists what closing terminals loses: their programs and their parked messages.
func (t *Terminals) Closing(entries ...*manager.Entry) []Item {
	items := t.Programs(entries...)
	for _, entry := range entries {
		for _, message := range t.Messages(entry.ID) {
			if message.Receipt == api.ReceiptParked {
				items = append(items, Item{api.Loss{Kind: api.LossMessage, Text: message.Text}, message.ID})
			}
		}
	}
	return items
}

// Programs lists the programs that end with terminals.
func (t *Terminals) Programs(entries ...*manager.Entry) []Item {
	var items []Item
	for _, entry := range entries {
		if view := entry.View(); view.Running {
			text := fmt.Sprintf("%s in “%s”", cmp.Or(view.AgentName, view.Program), view.Title)
			items = append(items, Item{api.Loss{Kind: api.LossProgram, Text: text}, view.ID + view.Agent})
		}
	}
	return items
}
