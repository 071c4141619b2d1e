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

// call is one notification in its two wordings. Scripts get a body of one line. A banner, which
// desktops cut short, leads with what is asked or was said, and names the repository.
type call struct {
	api.Notification

	banner api.Notification
}

func compose(terminal api.Terminal, kind api.Attention, reminder bool) call {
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
	detail := text.Line(cmp.Or(terminal.Brief, terminal.Detail), maxDetail)
	if kind == api.AttentionFailed && !terminal.LimitedUntil.IsZero() {
		detail = api.DescribeLimit(terminal.LimitedUntil, time.Now())
	}
	title := cmp.Or(text.Line(terminal.Title, maxTitle), "Heed")
	if terminal.Host != "" {
		title = terminal.Host + ": " + title // first, where a long title cannot hide it
	}
	plain := api.Notification{
		TerminalID: terminal.ID,
		Kind:       kind,
		Title:      title,
		Body:       subject + " " + verb,
		Agent:      terminal.Agent,
		Cwd:        folder,
		Relay:      terminal.Relay,
		Host:       terminal.Host,
		Repository: text.Line(terminal.Repository, maxTitle),
		Reminder:   reminder,
	}
	worded := call{plain, plain}
	if detail != "" {
		worded.Body += ": " + detail
		worded.banner.Body = detail + "\n" + plain.Body
	}
	if plain.Repository != "" && plain.Repository != terminal.Title {
		worded.banner.Title += " · " + plain.Repository
	}
	return worded
}
