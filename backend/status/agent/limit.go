package agent

import (
	"strconv"
	"strings"
	"time"

	"heed/backend/sys/lazyregexp"
	"heed/backend/terminal/screen"
)

// longestLimit is how far off a date can be and still be a limit's reset.
const longestLimit = 366 * 24 * time.Hour

// Limits is how an agent tells of a usage limit.
type Limits struct {
	// reason matches why a turn failed, from its start. Its groups name the reset: hour, minute, half
	// ("am" or "pm") and, where they are shown, month, day, year and zone.
	reason lazyregexp.Pattern
	// latest is the furthest that a reset with no date can be from a failure.
	latest func(reason string, failedAt time.Time) time.Time
	// menu matches the screen while a menu about the limit is open, which Esc closes with nothing chosen.
	menu lazyregexp.Pattern
	// ownWait, if set, matches below the prompt box while the agent means to go on by itself.
	ownWait lazyregexp.Pattern
}

// ResetsAt reads the minute of a limit's reset from the reason for which a turn failed. It is zero for any other failure.
// Zone is asked only if the reason names none that is known, and gives the agent's own, or nil if that is not known.
func (l *Limits) ResetsAt(reason string, failedAt time.Time, zone func() *time.Location) time.Time {
	if l == nil {
		return time.Time{}
	}
	shown := namedGroups(l.reason, reason)
	if shown == nil {
		return time.Time{}
	}
	var place *time.Location
	if name := shown["zone"]; name != "" {
		place, _ = time.LoadLocation(name) // some systems lack old names, such as Asia/Calcutta
	}
	if place == nil {
		place = zone()
	}
	minute, _ := strconv.Atoi(shown["minute"])
	hour, err := time.Parse("3pm", shown["hour"]+strings.ToLower(shown["half"]))
	if place == nil || err != nil {
		return time.Time{}
	}
	onDay := func(day time.Time) time.Time {
		return time.Date(day.Year(), day.Month(), day.Day(), hour.Hour(), minute, 0, 0, place).UTC()
	}

	failedAt = failedAt.In(place)
	if shown["month"] == "" {
		latest := l.latest(reason, failedAt)
		if onDay(latest).After(latest) {
			latest = latest.AddDate(0, 0, -1)
		}
		return onDay(latest)
	}
	year := shown["year"]
	if year == "" {
		year = failedAt.Format("2006")
	}
	day, err := time.Parse("Jan 2 2006", shown["month"]+" "+shown["day"]+" "+year)
	if err != nil || day.Sub(failedAt).Abs() > longestLimit {
		return time.Time{}
	}
	return onDay(day)
}

// ShowsMenu reports whether a menu about the limit is open.
func (l *Limits) ShowsMenu(shown screen.Snapshot) bool {
	return l != nil && l.menu().MatchString(strings.TrimRight(strings.Join(shown.Lines, "\n"), "\n"))
}

// WillGoOn reports whether the agent says that it goes on by itself. What is above the prompt box may be old, or a quotation.
func (l *Limits) WillGoOn(shown screen.Snapshot) bool {
	return l != nil && l.ownWait != nil && l.ownWait().MatchString(strings.Join(shown.Lines[shown.CursorRow+1:], "\n"))
}

// namedGroups is nil if the pattern does not match.
func namedGroups(pattern lazyregexp.Pattern, text string) map[string]string {
	match := pattern().FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	groups := map[string]string{}
	for at, name := range pattern().SubexpNames() {
		groups[name] = match[at]
	}
	return groups
}
