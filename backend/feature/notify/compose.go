package notify

import (
	"cmp"
	"time"

	"heed/backend/api"
	"heed/backend/sys/text"
)

// Banners show about this much, in characters.
const (
	maxTitle  = 80
	maxDetail = 240
)

func compose(terminal api.Terminal, kind api.Attention, reminder bool) api.Notification {
	verb := "finished"
	switch {
	case reminder:
		verb = "still needs input"
	case kind == api.AttentionNeedsInput:
		verb = "needs input"
	case kind == api.AttentionFailed:
		verb = "failed"
	case terminal.Outcome == api.OutcomeEnded:
		verb = "ended"
	}
	subject, folder := cmp.Or(text.Line(terminal.AgentName, maxTitle), "Terminal"), terminal.Cwd
	if terminal.Relay != "" {
		subject += " via " + text.Line(terminal.Relay+" "+terminal.TmuxWindow, maxTitle)
		folder = ""
	}
	body := subject + " " + verb
	detail := text.Line(terminal.Detail, maxDetail)
	if kind == api.AttentionFailed && !terminal.LimitedUntil.IsZero() {
		detail = api.DescribeLimit(terminal.LimitedUntil, time.Now())
	}
	if detail != "" {
		body += ": " + detail
	}
	title := cmp.Or(text.Line(terminal.Title, maxTitle), "Heed")
	if terminal.Host != "" {
		title = terminal.Host + ": " + title // first, where a long title cannot hide it
	}
	return api.Notification{
		TerminalID: terminal.ID,
		Kind:       kind,
		Title:      title,
		Body:       body,
		Agent:      terminal.Agent,
		Cwd:        folder,
		Relay:      terminal.Relay,
		Host:       terminal.Host,
		Reminder:   reminder,
	}
}
