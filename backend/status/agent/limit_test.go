package agent

import (
	"strings"
	"testing"
	"time"

	"heed/backend/terminal/screen"
)

const codexLimit = "You’ve hit your usage limit. try again at "

// agentsZone is where the agent's process lives. The names of other zones need the system's database.
var agentsZone = time.FixedZone("agent's", 2*60*60)

var resets = []struct{ name, agent, reason, failedAt, want string }{
	{"later today", "claude", "You've hit your 5-hour limit · resets 3pm (UTC)", "2026-06-10 12:10", "2026-06-10 15:00"},
	{"in the zone that is named", "claude", "You've hit your 5-hour limit · resets 7:27pm (Europe/Berlin)", "2026-06-10 15:00", "2026-06-10 17:27"},
	{"in the agent's zone if the name is unknown", "claude", "You've hit your 5-hour limit · resets 3pm (Old/Name)", "2026-06-10 12:10", "2026-06-10 13:00"},
	{"at midnight", "claude", "You've hit your 5-hour limit · resets 12am (UTC)", "2026-12-31 22:00", "2027-01-01 00:00"},
	{"at noon", "claude", "You've hit your session limit · resets 12pm (UTC)", "2026-06-10 09:00", "2026-06-10 12:00"},
	{"just past", "claude", "You've hit your 5-hour limit · resets 11:59pm (UTC)", "2026-06-11 00:01", "2026-06-10 23:59"},
	{"tomorrow, with no date", "claude", "You've hit your weekly limit · resets 9am (UTC)", "2026-06-10 12:00", "2026-06-11 09:00"},
	{"after the clocks change", "claude", "You've hit your 5-hour limit · resets 4am (Europe/Berlin)", "2026-03-28 22:30", "2026-03-29 02:00"},
	{"on a day", "claude", "You've hit your weekly limit · resets Dec 28, 5:28pm (Europe/Berlin)", "2026-12-25 16:00", "2026-12-28 16:28"},
	{"next year", "claude", "You've hit your weekly limit · resets Jan 3, 2027, 9:40am (UTC)", "2026-12-31 10:00", "2027-01-03 09:40"},
	{"today, in the agent's zone", "codex", codexLimit + "7:30 PM.", "2026-06-10 12:00", "2026-06-10 17:30"},
	{"on the agent's today", "codex", codexLimit + "3:05 AM.", "2026-06-10 23:00", "2026-06-11 01:05"},
	{"on a day", "codex", codexLimit + "Jan 3rd, 2027 9:40 AM.", "2026-12-31 10:00", "2027-01-03 07:40"},

	{"not from an error that quotes it", "claude", "API Error: You've hit your 5-hour limit · resets 3pm (UTC)", "2026-06-10 12:00", ""},
	{"not without a time", "codex", "You’ve hit your usage limit. Try again later.", "2026-06-10 12:00", ""},
	{"not at an hour that no clock has", "claude", "You've hit your 5-hour limit · resets 13pm (UTC)", "2026-06-10 12:00", ""},
	{"not on a day that no month has", "codex", codexLimit + "Feb 30th, 2027 9:40 AM.", "2026-06-10 12:00", ""},
	{"not in a year that JSON cannot hold", "claude", "You've hit your weekly limit · resets Dec 31, 9999, 11pm (America/Denver)", "2026-06-10 12:00", ""},
	{"not in another agent's words", "gemini", codexLimit + "7:30 PM.", "2026-06-10 12:00", ""},
}

func TestALimitResets(t *testing.T) {
	inUTC := func(text string) time.Time {
		at, _ := time.Parse("2006-01-02 15:04", text)
		return at
	}
	for _, c := range resets {
		got := ByID(c.agent).Limits.ResetsAt(c.reason, inUTC(c.failedAt), func() *time.Location { return agentsZone })
		if !got.Equal(inUTC(c.want)) {
			t.Errorf("%s, %s: got %v, want %q", c.agent, c.name, got, c.want)
		}
	}
}

func TestATimeInAnUnknownZoneIsNoReset(t *testing.T) {
	if got := ByID("codex").Limits.ResetsAt(codexLimit+"7:30 PM.", time.Now(), func() *time.Location { return nil }); !got.IsZero() {
		t.Errorf("got %v", got)
	}
}

func TestCodexsTimeIsFoundHoweverItsWordsWrap(t *testing.T) {
	words := strings.Fields("■ You’ve hit your usage limit. Upgrade to Pro (https://chatgpt.com/explore/pro), visit " +
		"https://chatgpt.com/codex/settings/usage to purchase more credits or try again at Jan 3rd, 2027 9:40 AM.")
	codex := ByID("codex")
	for at := 2; at < len(words); at++ {
		shown := strings.Join(words[:at], " ") + "\n" + strings.Join(words[at:], " ") + "\n\n› Ask Codex"
		reason := strings.Join(strings.Fields(strings.Join(codex.Rules.FailureLine().FindStringSubmatch(shown)[1:], "")), " ")
		if want := codexLimit + "Jan 3rd, 2027 9:40 AM."; reason != want {
			t.Errorf("wrapped before %q, the reason is %q", words[at], reason)
		}
	}
}

func TestOnlyTheFootOfTheScreenShowsAMenuOrAWait(t *testing.T) {
	const box = "────\n❯ \n────\n"
	const menu = "  What do you want to do?\n\n  ❯ 1. Stop and wait for limit to reset\n    2. Upgrade your plan\n\n  Enter to confirm · Esc to cancel\n"
	const wait = "  Continuing automatically at 3pm · esc to cancel\n"
	limits := ByID("claude").Limits
	snapshot := func(text string) screen.Snapshot {
		above, _, _ := strings.Cut(text, "❯ \n")
		return screen.Snapshot{Lines: strings.Split(text, "\n"), CursorRow: strings.Count(above, "\n")}
	}
	if !limits.ShowsMenu(snapshot(menu)) || limits.ShowsMenu(snapshot(menu+box)) {
		t.Error("a menu must count only while nothing follows it")
	}
	if !limits.WillGoOn(snapshot(box+wait)) || limits.WillGoOn(snapshot(wait+box)) {
		t.Error("a wait must count only below the prompt box")
	}
}

func FuzzResetsAt(f *testing.F) {
	for _, c := range resets {
		f.Add(c.reason, uint32(1_800_000_000))
	}
	f.Fuzz(func(t *testing.T, reason string, seconds uint32) {
		failedAt := time.Unix(int64(seconds), 0)
		for _, provider := range All() {
			got := provider.Limits.ResetsAt(reason, failedAt, func() *time.Location { return agentsZone })
			if got.IsZero() {
				continue
			}
			if _, err := got.MarshalJSON(); err != nil {
				t.Fatalf("%v would spoil every list of terminals: %v", got, err)
			}
			if namedGroups(provider.Limits.reason, reason)["month"] == "" && got.Sub(failedAt).Abs() > 25*time.Hour {
				t.Fatalf("a time with no date, read at %v, gives %v", failedAt, got)
			}
		}
	})
}
