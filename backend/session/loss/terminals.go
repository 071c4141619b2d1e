package loss

import (
	"fmt"

	"heed/backend/api"
	"heed/backend/sys/process"
)

// Terminal is what an account needs to know of an open terminal.
type Terminal interface {
	Info() api.Terminal
	ForegroundGroup() int
	// ShellLine is the line that its shell is running, or "".
	ShellLine() string
	// WrappedShell is the shell behind a wrapper that has taken the place of its own, or the zero value.
	WrappedShell() process.Info
}

// Each converts a list of terminals for Closing or Programs.
func Each[T Terminal](terminals []T) []Terminal {
	converted := make([]Terminal, len(terminals))
	for i, terminal := range terminals {
		converted[i] = terminal
	}
	return converted
}

// Terminals accounts for what lives in terminals.
type Terminals struct {
	// Messages lists a terminal's messages.
	Messages func(terminalID string) []api.Message
	// Caller is the process that asks, or 0. It is left out where it is all that runs in front.
	Caller int
}

// Closing lists what closing terminals loses: their programs, parked messages and review comments.
func (t Terminals) Closing(terminals ...Terminal) []Item {
	items := t.Programs(terminals...)
	for _, terminal := range terminals {
		info := terminal.Info()
		items = append(items, Parked(t.Messages(info.ID))...)
		if info.Comments > 0 {
			comments := api.Loss{Kind: api.LossComment, Text: fmt.Sprintf("For %q", info.Title), Count: info.Comments}
			items = append(items, Item{Loss: comments, Identity: fmt.Sprint(info.ID, " ", info.Comments)})
		}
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
func (t Terminals) Programs(terminals ...Terminal) []Item {
	var items []Item
	for _, terminal := range terminals {
		items = append(items, programsOf(terminal, t.Caller)...)
	}
	return items
}
