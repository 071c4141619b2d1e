package screentext

import (
	"strings"
	"testing"
)

func TestQuestionsAreToldFromText(t *testing.T) {
	for screen, question := range map[string]string{
		"Do you want to continue? [Y/n]":                          "Do you want to continue? [Y/n]",
		"Continue connecting (yes/no/[fingerprint])?":             "Continue connecting (yes/no/[fingerprint])?",
		"│ Run it? │\n│ ❯ 1. Yes │\n│   2. No │\n╰──────╯":        "Run it?",
		"Which one?\n1) red\n2) blue\nChoice:":                    "Which one?",
		"Allow?\n→ Yes\n  No":                                     "Allow?",
		"Allow once   Reject    enter confirm":                    "Waiting for an answer",
		"Continue? [Y/n] y":                                       "",
		"Continue? [Y/n]\nDone.":                                  "",
		"Which one?\n1. red\n2. blue\n>":                          "",
		"Steps:\n1. build\n2. test":                               "",
		"Run it?\n❯ 1. Yes\n  2. No\nRan it.\n╭───╮\n│ > │\n╰──╯": "",
	} {
		lines := strings.Split(screen, "\n")
		if got := (Screen{Lines: lines, CursorRow: len(lines) - 1}).Question(); got != question {
			t.Errorf("%q: got %q, want %q", screen, got, question)
		}
	}
}
