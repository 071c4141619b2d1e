package agent

import (
	"time"

	"heed/backend/sys/lazyregexp"
)

// codexLimitLines picks the first sentence and the time out of Codex's paragraph about a limit, however that is wrapped.
const codexLimitLines = `(You’ve\s+hit\s+your\s+usage\s+limit(?:\s+for\s+\S+)?\.)(?:\n?.)*?(\s[Tt]ry\s+again\s+at\s[\w\s,:]+?[AP]M\.)`

func codexLimits() *Limits {
	return &Limits{
		// As in "… try again at 7:30 PM." and "… try again at Jan 3rd, 2027 9:40 AM."
		reason: lazyregexp.New(`^You’ve hit your usage limit.* [Tt]ry again at ` +
			`(?:(?P<month>[A-Z][a-z]{2}) (?P<day>\d\d?)[a-z]{2}, (?P<year>\d{4}) )?(?P<hour>\d\d?):(?P<minute>[0-5]\d) (?P<half>[AP]M)\.`),
		// It shows no date for today.
		latest: func(_ string, failedAt time.Time) time.Time {
			return time.Date(failedAt.Year(), failedAt.Month(), failedAt.Day(), 23, 59, 0, 0, failedAt.Location())
		},
		menu: lazyregexp.New(`(?m)^ *Approaching rate limits\n(?:.*\n){0,16}.*esc (?:to go )?back\z`),
	}
}
