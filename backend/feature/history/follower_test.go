package history

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/status/monitor"
)

// play gives a follower one step for each word, 100 ms apart, and returns the turns that it would keep.
// Words that are joined by + come as one step.
func play(t *testing.T, script string) (kept []string) {
	t.Helper()
	f, now := &follower{}, time.Unix(1_000_000, 0)
	status := monitor.Status{Agent: agent.ByID("claude")}
	for step := range strings.FieldsSeq(script) {
		now = now.Add(100 * time.Millisecond)
		change := monitor.Change{Previous: status}
		for word := range strings.SplitSeq(step, "+") {
			switch verb, text, _ := strings.Cut(word, ":"); verb {
			case "prompt":
				change.Prompt = text
			case "reply":
				change.Reply = text
			case "typed":
				f.expect(text, true, now)
			case "begin":
				status.StartedAt, status.LastMessage, status.WasHousekeeping = now, "", false
				status.State, status.Outcome, status.Source = api.StateWorking, api.OutcomeNone, api.SourceProgram
			case "go-on":
				status.State, status.Outcome = api.StateWorking, api.OutcomeNone
			case "finished", "failed", "interrupted":
				status.State, status.Outcome, status.LastMessage = api.StateIdle, api.Outcome(verb), text
			case "guess":
				status.Source = api.SourceGuess
			case "housekeeping":
				status.WasHousekeeping = true
			case "hooks":
				status.ConversationID = "talk"
			case "no-agent":
				status.Agent = nil
			case "agent":
				status.Agent = agent.ByID("claude")
			case "wait":
				now = now.Add(time.Minute)
			default:
				t.Fatalf("no such word: %s", word)
			}
		}
		change.Status = status
		f.follow("id", change, now)
	}
	f.cutOff(now)
	starts := map[time.Time]bool{}
	for _, each := range f.Turns {
		if turn := each.stored(now); each.isWorthKeeping() {
			kept = append(kept, fmt.Sprintf("%s>%s %s", strings.ReplaceAll(turn.Prompt, "\n\n", "&"), turn.Reply, turn.Outcome))
			if starts[turn.StartedAt] || turn.EndedAt.Before(turn.StartedAt) {
				t.Errorf("%s: a turn ran from %v to %v, beside %v", script, turn.StartedAt, turn.EndedAt, starts)
			}
			starts[turn.StartedAt] = true
		}
	}
	return kept
}

func TestEachPromptGetsItsOwnReplyInWhateverOrderTheyAreTold(t *testing.T) {
	one, two := []string{"a>A finished"}, []string{"a>A finished", "b>B finished"}
	for name, test := range map[string]struct {
		script string
		want   []string
	}{
		"the prompt before the turn":         {"prompt:a begin reply:A finished", one},
		"the prompt after its start":         {"begin prompt:a reply:A finished", one},
		"hooks alone":                        {"prompt:a+begin reply:A+finished:A prompt:b+begin reply:B+finished:B", two},
		"the reply after the end":            {"prompt:a begin finished:preview reply:A", one},
		"both hooks after the end":           {"begin finished prompt:a reply:A", one},
		"both hooks before the start":        {"prompt:a reply:A begin finished prompt:b reply:B begin finished", two},
		"a late reply and the next prompt":   {"prompt:a begin finished prompt:b reply:A begin reply:B finished", two},
		"a turn that no status shows":        {"prompt:a reply:A prompt:b begin reply:B finished", two},
		"a reply to no prompt comes early":   {"prompt:a begin reply:A finished reply:woke begin+finished", []string{"a>A finished", ">woke finished"}},
		"only an end is reported":            {"begin+finished", []string{"> finished"}},
		"start and end as one step":          {"prompt:a begin+finished:A", one},
		"an outcome that is corrected":       {"prompt:a begin interrupted failed:quota", []string{"a>quota failed"}},
		"a suspended agent goes on":          {"prompt:a begin interrupted wait go-on reply:A finished", one},
		"a prompt told as it is queued":      {"prompt:a begin prompt:b reply:A reply:B finished", two},
		"the same, and the turns are apart":  {"prompt:a begin prompt:b reply:A finished begin reply:B finished", two},
		"the same, and the last reply late":  {"prompt:a begin prompt:b reply:A finished reply:B", two},
		"a queued prompt told as it begins":  {"prompt:a begin reply:A prompt:b reply:B finished", two},
		"a prompt that is taken in mid-turn": {"prompt:a begin prompt:b reply:A finished wait begin finished:woke", []string{"a&b>A finished", ">woke finished"}},
		"only the final reply counts":        {"prompt:a begin reply:waiting reply:A finished", one},
		"a prompt that begins no turn":       {"prompt:refused wait begin finished:A", []string{">A finished"}},
		"a message with no hooks":            {"typed:a begin finished:A", one},
		"a message that a hook tells too":    {"typed:x begin prompt:a reply:A finished", one},
		"an agent that is recognised late":   {"no-agent begin agent prompt:a finished:A", one},
		"an agent that dies":                 {"prompt:a begin no-agent+failed", []string{"a> failed"}},
		"an end that is never seen":          {"prompt:a begin", []string{"a> interrupted"}},
		"an interrupt with no hooks":         {"begin interrupted", []string{"> interrupted"}},
		"housekeeping":                       {"begin interrupted:cleared+housekeeping prompt:a begin finished:A", one},
		"a flicker before a quick prompt":    {"hooks begin interrupted prompt:a begin finished:A", one},
		"an interrupted turn of its own":     {"hooks begin wait interrupted", []string{"> interrupted"}},
		"a spinner":                          {"begin+guess finished", nil},
		"a shell's command":                  {"no-agent begin finished:built", nil},
		"a mark that is no work":             {"begin+failed", nil},
	} {
		if got := play(t, test.script); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestALongTextIsCutBetweenCharactersAndSaysSo(t *testing.T) {
	whole := strings.Repeat("x", api.MaxTurnText)
	if bounded(whole) != whole {
		t.Error("a text at the limit was cut")
	}
	for _, start := range []string{"", "x", "xx"} {
		cut := bounded(start + strings.Repeat("語", api.MaxTurnText))
		if len(cut) > api.MaxTurnText || !utf8.ValidString(cut) || !strings.HasSuffix(cut, "語"+cutNote) {
			t.Errorf("%d bytes are left, ending in %q", len(cut), cut[len(cut)-60:])
		}
	}
}
