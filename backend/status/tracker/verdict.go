package tracker

import (
	"strings"
	"time"
	"unicode"

	"heed/backend/api"
)

// maxDetail is about what a banner shows, in characters.
const maxDetail = 200

// verdict is what one witness believes now. The zero value has no opinion.
type verdict struct {
	state  api.State
	source api.Source
	// rule says why, for heed explain.
	rule   string
	detail string
	// outcome goes with idle, until the tracker has taken note of it.
	outcome api.Outcome
	// askedAt goes with blocked, and is when the newest request was made, where the witness can tell requests apart.
	askedAt time.Time
	// muted marks the tab without a notification.
	muted bool
}

func (v verdict) known() bool { return v.state != "" }

// active tells a verdict with news from one that only says "at rest".
func (v verdict) active() bool {
	return v.state == api.StateWorking || v.state == api.StateBlocked || v.outcome != ""
}

// ending is a witness's word that a turn is over. The zero value is no word.
type ending struct {
	outcome      api.Outcome
	detail, rule string
	at           time.Time
}

func (e ending) exists() bool { return e.outcome != "" }

func (e ending) verdict(source api.Source) verdict {
	return verdict{state: api.StateIdle, source: source, outcome: e.outcome, detail: e.detail, rule: e.rule}
}

// moment is the present as witnesses see it. Asking it about time is also how
// they ask to be woken, so no rule can be left without its timer.
type moment struct {
	*senses
	now time.Time
	// wakeAt and lookAt are the earliest times that a rule waits for.
	wakeAt, lookAt time.Time
	announce       api.Attention
}

// passed reports whether a delay is over, and otherwise asks to be woken when it is.
func (m *moment) passed(since time.Time, delay time.Duration) bool {
	due := since.Add(delay)
	if m.now.Before(due) {
		m.wakeAt = earliest(m.wakeAt, due)
		return false
	}
	return true
}

// within reports whether something happened in the last stretch of time.
func (m *moment) within(stretch time.Duration, at time.Time) bool {
	return !at.IsZero() && m.now.Sub(at) < stretch
}

// lookedSince reports whether the screen was read at or after a time, and otherwise asks for that.
func (m *moment) lookedSince(due time.Time) bool {
	if m.lookedAt.Before(due) {
		m.lookAt = earliest(m.lookAt, latest(due, m.now))
		return false
	}
	return true
}

// watchScreen asks for a look at whatever was printed since the last one.
func (m *moment) watchScreen() {
	if m.unseen {
		m.lookAt = earliest(m.lookAt, latest(m.lookedAt.Add(lookInterval), m.now))
	}
}

// earliest ignores zero times.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// summary makes one short line of plain text from a program's words.
func summary(text string) string {
	var line strings.Builder
	length, gap := 0, false
	for _, r := range text {
		if unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			gap = length > 0
			continue
		}
		if length >= maxDetail-1 {
			return line.String() + "…"
		}
		if gap {
			line.WriteByte(' ')
			length++
		}
		line.WriteRune(r)
		length, gap = length+1, false
	}
	return line.String()
}
