package agent

import (
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/status/tracker"
	"heed/backend/sys/lazyregexp"
)

// claudeLimitReason matches "You've hit your weekly limit · resets Jan 3, 2027, 9:40am (Europe/Berlin)" and
// "You've hit your 5-hour limit · resets 3pm (UTC)". An error from the API starts with "API Error", whatever it quotes.
var claudeLimitReason = lazyregexp.New(`^You(?:'ve hit your|'ve reached your|'re out of) [^·]+· resets ` +
	`(?:(?P<month>[A-Z][a-z]{2}) (?P<day>\d\d?)(?:, (?P<year>\d{4}))?(?:,| at) )?` +
	`(?P<hour>\d\d?)(?::(?P<minute>[0-5]\d))?(?P<half>[ap]m) \((?P<zone>[\w/+-]+)\)`)

func claudeLimits() *Limits {
	return &Limits{
		reason: claudeLimitReason,
		// It shows no date for the next 24 hours. A time that has just passed is not tomorrow's.
		latest: func(reason string, failedAt time.Time) time.Time {
			if strings.Contains(reason, "5-hour limit") || strings.Contains(reason, "session limit") {
				return failedAt.Add(6 * time.Hour)
			}
			return failedAt.Add(24*time.Hour - 5*time.Minute)
		},
		menu:    lazyregexp.New(`(?m)^[ ❯]*\d\. Stop and wait for limit.*\n(?:.*\n){0,12}.*Esc to cancel\z`),
		ownWait: lazyregexp.New(`Continuing\s+(?:automatically|shortly)`),
	}
}

// claudeLimitRules keep a turn failed when the menu about its limit opens. Claude Code reports that as work, and then as a request.
func claudeLimitRules() []tracker.Rule {
	// menuDelay outlasts the wait for the menu, on a busy machine too.
	const menuDelay = 3 * time.Second
	menuDueBy := func(f tracker.Facts) time.Time { return f.ReportedFailure().At.Add(menuDelay) }
	followsLimit := func(f tracker.Facts) bool {
		return !f.TurnOpen() && f.At.Before(menuDueBy(f)) && claudeLimitReason().MatchString(f.ReportedFailure().Detail)
	}
	return []tracker.Rule{{
		Name:    "the menu about a usage limit may be opening",
		Applies: func(f tracker.Facts) bool { return f.State == api.StateWorking && followsLimit(f) },
		Until:   menuDueBy,
	}, {
		Name: "the menu about a usage limit is open",
		Applies: func(f tracker.Facts) bool {
			return f.State == api.StateBlocked && f.Detail == "dialog open" && followsLimit(f)
		},
		Gives: func(f tracker.Facts) tracker.Verdict { return tracker.Verdict{State: api.StateIdle, Source: f.Source} },
	}}
}
