package monitor

import (
	"slices"
	"strings"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/terminal/vt"
)

// variant is a way to replay: which traces it applies to, and what it takes out of them.
type variant struct {
	name    string
	applies func(*agent.Provider, trace) bool
	removes func(record) bool
}

func titleShowsWork(p *agent.Provider, tr trace) bool {
	return tr.has(func(r record) bool {
		state, _ := agent.ReadTitle(p, r.Title)
		return state == api.StateWorking
	})
}

var variants = []variant{
	{
		name:    "everything",
		applies: func(*agent.Provider, trace) bool { return true },
		removes: func(record) bool { return false },
	},
	{
		name:    "no-hooks",
		applies: func(p *agent.Provider, tr trace) bool { return tr.has(isReport) || titleShowsWork(p, tr) },
		removes: isHook,
	},
	{
		name: "no-7501",
		applies: func(p *agent.Provider, tr trace) bool {
			return tr.has(isReport) && tr.has(isHook) && (titleShowsWork(p, tr) || tr.has(isOutput))
		},
		removes: isReport,
	},
	{
		name:    "screen-alone",
		applies: func(_ *agent.Provider, tr trace) bool { return tr.has(isOutput) && !tr.has(isReport) },
		removes: func(r record) bool { return isHook(r) || isTitle(r) || r.Kind == "osc" },
	},
}

const (
	noScreen    = "only a screen rule can tell, and the recording has no screen"
	noSubagents = "without hooks, Codex says nothing of a subagent that outlives its turn"
)

// excused gives the reason for each checkpoint that cannot come out right. It must be wrong, and no other may be.
var excused = map[string]string{
	"claude/no-hooks/terminal-ghostty 18.3s needs-input":  noScreen,
	"claude/no-hooks/terminal-unknown 18.2s needs-input":  noScreen,
	"codex/everything/plan-approval 20.8s needs-input":    noScreen,
	"codex/no-hooks/plan-approval 20.8s needs-input":      noScreen,
	"codex/no-7501/plan-approval 20.8s needs-input":       noScreen,
	"gemini/no-hooks/api-error 14.4s failed":              noScreen,
	"grok/no-hooks/api-error 9.5s failed":                 noScreen,
	"qwen/no-hooks/api-error 21.5s failed":                noScreen,
	"pi-0.73/everything/inband 11.1s needs-input":         noScreen,
	"pi-0.73/everything/permission-deny 9.7s needs-input": noScreen,

	"codex/no-hooks/background-subagent 17.6s working":             noSubagents,
	"codex/no-hooks/background-subagent 29.6s finished":            noSubagents,
	"codex/no-hooks/background-subagent-permission 18.0s working":  noSubagents,
	"codex/no-hooks/background-subagent-permission 25.1s working":  noSubagents,
	"codex/no-hooks/background-subagent-permission 32.1s finished": noSubagents,

	"codex/no-7501/question-async 12.9s working": "the title is the same for a question that does not block",
	"grok/no-hooks/esc-stream 10.8s working":     "the recording keeps one frame of the spinner, which so expires",
}

// excusedWithoutScreen does the same, by its note, for a checkpoint that recurs in every recording without a screen.
var excusedWithoutScreen = map[string]string{
	"hook review prompt": noScreen,
}

func TestRecordedTracesGiveWhatTheScreenShowed(t *testing.T) {
	for _, version := range []string{"claude", "codex", "copilot", "gemini", "grok", "opencode", "pi", "pi-0.73", "qwen"} {
		provider, traces := loadTraces(t, version)
		for _, variant := range variants {
			for _, tr := range traces {
				if variant.applies(provider, tr) {
					name := version + "/" + variant.name + "/" + tr.Situation
					t.Run(name, func(t *testing.T) { checkReplay(t, name, provider, tr.without(variant.removes)) })
				}
			}
		}
	}
}

func checkReplay(t *testing.T, replayName string, provider *agent.Provider, tr trace) {
	played := replay(provider, tr)
	for _, c := range played.checkpoints {
		name := replayName + " " + c.name()
		excuse := excused[name]
		if excuse == "" && !tr.has(isOutput) {
			excuse = excusedWithoutScreen[c.Note]
		}
		switch {
		case c.fault != "" && excuse == "":
			t.Errorf("%q: %s", name, c.fault)
		case c.fault == "" && excuse != "":
			t.Errorf("%q is right, so remove its excuse: %s", name, excuse)
		}
	}
}

func TestHooksGivePromptReplyAndConversation(t *testing.T) {
	for _, id := range []string{"claude", "codex", "copilot", "gemini", "grok", "opencode", "pi", "qwen"} {
		p, traces := loadTraces(t, id)
		plain := traces[slices.IndexFunc(traces, func(tr trace) bool { return tr.Situation == "plain" || tr.Situation == "plain-turn" })]
		played := replay(p, plain)
		// The OpenCode recording lacks the argument that holds the prompt, and Copilot sends no reply.
		hasPrompt := func(c Change) bool { return strings.Contains(c.Prompt, "plain") && c.FreshConversation }
		if p.ID != "opencode" && !slices.ContainsFunc(played.changes, hasPrompt) {
			t.Errorf("%s: no change holds the first prompt of a new conversation", p.ID)
		}
		if reply := played.Status().LastMessage; p.ID != "copilot" && !strings.HasSuffix(strings.ToLower(reply), "done.") {
			t.Errorf("%s: last message %q", p.ID, reply)
		}
		namesNewConversation := func(c Change) bool { return c.Status.ConversationID != "" && c.Status.ConversationEmpty }
		if !slices.ContainsFunc(played.changes, namesNewConversation) {
			t.Errorf("%s: no change names a new conversation", p.ID)
		}
	}
}

// Claude Code's screen rule serves versions with no OSC 7501, which the conformance run lacks, so it meets recorded screens here.
func TestClaudesScreenRuleMatchesItsDialogsAlone(t *testing.T) {
	_, traces := loadTraces(t, "claude")
	dialogs := 0
	for _, tr := range traces {
		if !tr.has(isOutput) {
			continue
		}
		var drawn strings.Builder
		for _, r := range tr.Records {
			if isOutput(r) {
				drawn.WriteString(r.Data)
			}
			if r.Kind != "expect" {
				continue
			}
			isBlocked := claudeAtRestOn(drawn.String()).State == api.StateBlocked
			if isBlocked != (r.State == "needs-input") {
				t.Errorf("%s at %.1f s is %s, and the rule says %t", tr.Situation, r.Seconds, r.State, isBlocked)
			}
			if isBlocked {
				dialogs++
			}
		}
	}
	if dialogs == 0 {
		t.Error("no recording shows a dialog")
	}
}

// claudeAtRestOn is the status of a Claude Code that draws a screen while its title spins, and then rests.
func claudeAtRestOn(drawn string) Status {
	tab := newSimulation().open("claude")
	tab.launch("claude")
	tab.emit(vt.Title, "◐ task")
	tab.clock.advance(time.Second)
	tab.print(drawn)
	tab.emit(vt.Title, "✳ task")
	tab.clock.advance(3 * time.Second)
	return tab.Status()
}
