package dashboard

import (
	"strings"
	"testing"

	"heed/backend/terminal/screen"
)

func TestAnAgentsKeyHintsAreLeftOut(t *testing.T) {
	for line, want := range map[string]string{
		" Esc to cancel · Tab to amend":                                 "",
		"  Press enter to confirm or esc to cancel":                     "",
		"│ ↑/↓ to navigate · enter to select · esc to cancel    │":      "",
		" ↑↓ navigate  enter select  escape/ctrl+c cancel":              "",
		"  ? for shortcuts":                                             "",
		"  ┃   Allow once   Reject    ctrl+f fullscreen  enter confirm": "Allow once   Reject",
		"› 1. Yes, proceed (y)":                                         "› 1. Yes, proceed",
		"│   3. No, and tell Copilot what to do (Esc to stop)    │":     "3. No, and tell Copilot what to do",
		"• Working (3s • esc to interrupt)":                             "• Working",
		"  ⎿  Tip: Start small, and ask for a plan":                     "",
		"Enter the name of the branch":                                  "Enter the name of the branch",
		"  $ cat a | grep b && f(x)":                                    "$ cat a | grep b && f(x)",
		"tables are ready · 3 left":                                     "tables are ready · 3 left",
		"/usr/bin/env":                                                  "/usr/bin/env",
	} {
		got := lastLines(screen.Snapshot{Lines: []string{line}}, reading{isAgent: true, isBlocked: true})
		if strings.Join(got, "\n") != want {
			t.Errorf("%q became %q, want %q", line, got, want)
		}
	}
}

func TestThePromptBoxIsLeftOutOnlyForAnAgentThatAsksNothing(t *testing.T) {
	shown := screen.Snapshot{Lines: []string{"• Ran the tests", "", "› Ask anything", "", "  GPT-5.5 · ~/shop", "esc to go"}, CursorRow: 2}
	for how, want := range map[reading]string{
		{isAgent: true}:                  "• Ran the tests",
		{isAgent: true, isBlocked: true}: "• Ran the tests|› Ask anything|GPT-5.5 · ~/shop",
		{}:                               "• Ran the tests|› Ask anything|  GPT-5.5 · ~/shop|esc to go",
	} {
		if got := strings.Join(lastLines(shown, how), "|"); got != want {
			t.Errorf("%+v gives %q, want %q", how, got, want)
		}
	}
}

func FuzzKeyHintsOnlyTakeAway(f *testing.F) {
	f.Add("Allow once   Reject · ctrl+f fullscreen (esc)")
	f.Fuzz(func(t *testing.T, line string) {
		kept := withoutKeyHints(line)
		rest := line
		for i := range len(kept) {
			_, after, isThere := strings.Cut(rest, kept[i:i+1])
			if !isThere {
				t.Fatalf("%q became %q", line, kept)
			}
			rest = after
		}
	})
}
