package notify

import (
	"cmp"
	"strings"
	"unicode"

	"heed/backend/api"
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
		subject += " via " + oneLine(terminal.Relay, maxTitle)
		folder = ""
	}
	body := subject + " " + verb
	if detail := oneLine(terminal.Detail, maxDetail); detail != "" {
		body += ": " + detail
	}
	return api.Notification{
		TerminalID: terminal.ID,
		Kind:       kind,
		Title:      cmp.Or(oneLine(terminal.Title, maxTitle), "Heed"),
		Body:       body,
		Agent:      terminal.Agent,
		Cwd:        folder,
		Relay:      terminal.Relay,
		Reminder:   reminder,
	}
}

// oneLine also makes the text valid UTF-8 with no NUL, without which D-Bus refuses it.
func oneLine(text string, limit int) string {
	runes := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	}), " "))
	if len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return string(runes)
}
