package monitor

import (
	"strings"
	"testing"
	"unicode"

	"heed/backend/api"
	"heed/backend/status/agent"
)

func TestARequestIsShownWithoutLabelsAndWithPathsRelativeToItsFolder(t *testing.T) {
	for _, c := range []struct{ agent, request, brief string }{
		{"claude", "approve Update: /tmp/shop/src/cart.go", "Update: src/cart.go"},
		{"claude", "answer: Which colour? (Red · Blue)", "Which colour? (Red · Blue)"},
		{"claude", "approve Write: /tmp/shop-2/a.go", "Write: /tmp/shop-2/a.go"},
		{"claude", "approve Write: /tmp/shop/../a.go", "Write: /tmp/shop/../a.go"},
		{"claude", "approve Bash: /tmp/shop/rm -rf /tmp/shop/", "Bash: /tmp/shop/rm -rf /tmp/shop/"},
		{"claude", "approve the change of mode", "approve the change of mode"},
		{"claude", "ExitPlanMode", "approve plan"},
		{"claude", "ExitPlanMode: # Plan\n1. Test", "approve plan …"},
		{"claude", "Bash: cd a\nrm b", "Bash: cd a ⏎ rm b"},
		{"codex", "apply_patch: *** Begin Patch\n*** Add File: /tmp/shop/a.go\n+a\n*** Delete File: b.go\n*** End Patch", "Add: a.go, Delete: b.go …"},
		{"", "approve the plan?", "approve the plan?"},
	} {
		status := Status{Agent: agent.ByID(c.agent), Cwd: "/tmp/shop"}
		status.State, status.Request = api.StateBlocked, c.request
		if got := status.Brief(); got != c.brief {
			t.Errorf("%q reads %q, want %q", c.request, got, c.brief)
		}
	}
}

func FuzzABriefRequestIsOneShortLine(f *testing.F) {
	f.Add("apply_patch: *** Add File: /shop/a.go\n+a", "/shop")
	f.Add("approve Update: /shop/a.go", "/shop")
	f.Fuzz(func(t *testing.T, request, folder string) {
		for _, id := range []string{"claude", "codex"} {
			status := Status{Agent: agent.ByID(id), Cwd: folder}
			status.State, status.Request = api.StateBlocked, request
			if brief := status.Brief(); strings.ContainsFunc(brief, unicode.IsControl) || len([]rune(brief)) > maxBrief {
				t.Errorf("%q reads %q", request, brief)
			}
		}
	})
}
