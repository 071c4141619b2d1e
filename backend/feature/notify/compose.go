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
	subject, folder := cmp.Or(terminal.AgentName, "Terminal"), terminal.Cwd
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
	return api.Notification{
		TerminalID: terminal.ID,
		Kind:       kind,
		Title:      cmp.Or(text.Line(terminal.Title, maxTitle), "Heed"),
		Body:       body,
		Agent:      terminal.Agent,
		Cwd:        folder,
		Relay:      terminal.Relay,
		Reminder:   reminder,
	}
}
