package agent_test

import (
	"testing"

	"heed/backend/status/agent"
)

// The screens are the real agents', shortened. Each early one has a place to type, into which a task must not go.
func TestAnEmptyPromptIsToldFromWhatShowsBeforeIt(t *testing.T) {
	for id, screens := range map[string]struct{ early, ready string }{
		"codex": {
			"  >_ OpenAI Codex (v0.169.0)\n  ~/shop\n\n› Ask Codex to do anything\n\n  ? for shortcuts",
			"› Ask Codex to do anything\n\n  GPT-5.5 default · ~/shop\n  ← for agents · ? for shortcuts",
		},
		"gemini": {
			"│ Enter Gemini API Key │\n│ ╭────╮ │\n│ │ Paste your API key here │ │\n│ ╰────╯ │",
			"▄▄▄▄\n >   Type your message or @path/to/file\n▀▀▀▀",
		},
		"opencode": {
			"  ┃\n  ┃  Ask anything… \"Fix broken tests\"\n  ┃\n  ┃\n  ╹▀▀▀▀",
			"  ┃\n  ┃  Ask anything… \"Fix broken tests\"\n  ┃\n  ┃  Build · scripted\n  ╹▀▀▀▀",
		},
	} {
		pattern := agent.ByID(id).EmptyPrompt()
		if early, ready := pattern.MatchString(screens.early), pattern.MatchString(screens.ready); early || !ready {
			t.Errorf("%s: the early screen matches: %t, and the ready one: %t", id, early, ready)
		}
	}
}

func TestEveryTestedAgentHasAnEmptyPromptThatNoBlankScreenMatches(t *testing.T) {
	for _, provider := range agent.All() {
		if provider.EmptyPrompt == nil || provider.EmptyPrompt().MatchString("\n\n\n\n\n") {
			t.Errorf("%s has none", provider.ID)
		}
	}
}
