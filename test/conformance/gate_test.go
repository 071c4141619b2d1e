package conformance

import (
	"os"
	"slices"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func TestTheGate(t *testing.T) {
	here := place{"off", "grok", "compact", "stopped"}
	right := checkpoint{place: here}
	wrong := checkpoint{place: here, fault: "working/none, not idle/none"}
	late := checkpoint{place: here, fault: "right after 3 s", isLate: true}
	stuck := checkpoint{place: here, fault: wrong.fault, staysWorking: true}
	for name, test := range map[string]struct {
		got   checkpoint
		known miss
		// says is how the one finding begins, or empty for none.
		says  string
		fails bool
	}{
		"right passes":                {right, miss{}, "", false},
		"a new miss fails":            {wrong, miss{}, `MEND OR PIN {place{"off", "grok", "compact", "stopped"}, sometimes, `, true},
		"late is a miss":              {late, miss{}, `MEND OR PIN {place{"off", "grok", "compact", "stopped"}, sometimesLate, `, true},
		"a pinned miss passes":        {wrong, miss{here, always, ""}, "", false},
		"a mended miss is unpinned":   {right, miss{here, always, ""}, "UNPIN", true},
		"a varying miss may be wrong": {wrong, miss{here, sometimes, ""}, "", false},
		"a varying miss may be right": {right, miss{here, sometimes, ""}, "right this time", false},
		"a late miss may be late":     {late, miss{here, sometimesLate, ""}, "", false},
		"a late miss may be no worse": {wrong, miss{here, sometimesLate, ""}, "MEND", true},
		"nothing may stay working":    {stuck, miss{here, always, ""}, "MEND", true},

		"another mode's pin is no excuse":      {wrong, miss{place{"on", "grok", "compact", "stopped"}, always, ""}, "MEND OR PIN", true},
		"another agent's pin is no excuse":     {wrong, miss{place{"off", "pi", "compact", "stopped"}, always, ""}, "MEND OR PIN", true},
		"another situation's pin is no excuse": {wrong, miss{place{"off", "grok", "clear", "stopped"}, always, ""}, "MEND OR PIN", true},
		"a pin must name a checkpoint":         {right, miss{place{"off", "grok", "compact", "stoped"}, sometimes, ""}, "UNPIN", true},
		"a pin that was not run is left alone": {right, miss{place{"off", "grok", "clear", "stopped"}, always, ""}, "", false},
	} {
		findings := judge([]checkpoint{test.got}, []miss{test.known})
		if test.says == "" && len(findings) == 0 {
			continue
		}
		if test.says == "" || len(findings) != 1 || !strings.HasPrefix(findings[0].text, test.says) || findings[0].fails != test.fails {
			t.Errorf("%s: got %+v", name, findings)
		}
	}
}

func TestOneMissCannotTakeAnothersPlace(t *testing.T) {
	pinned := place{"off", "grok", "clear", "finished"}
	other := pinned
	other.checkpoint = uniqueName("finished", []checkpoint{{place: pinned}})
	findings := judge([]checkpoint{{place: pinned}, {place: other, fault: "wrong"}}, []miss{{pinned, sometimes, ""}})
	if !slices.ContainsFunc(findings, func(f finding) bool { return f.fails && strings.Contains(f.text, `"finished #2"`) }) {
		t.Errorf("got %+v", findings)
	}
}

func TestTheLabelMustGoWithItsAgent(t *testing.T) {
	atRest := api.Activity{State: api.StateIdle, Attention: api.AttentionNone}
	for _, test := range []struct {
		want    truth
		label   string
		isRight bool
	}{
		{quiet, "claude", true},
		{quiet, "codex", false},
		{quiet, "", false},
		{quiet.withoutAgent(), "", true},
		{quiet.withoutAgent(), "claude", false},
	} {
		if fault := test.want.fault("claude", api.Terminal{Activity: atRest, Agent: test.label}, nil); (fault == "") != test.isRight {
			t.Errorf("gone=%t, labelled %q: the fault is %q", test.want.gone, test.label, fault)
		}
	}
}

// The README makes these promises, so a pin that breaks one must change it too.
func TestNoMissIsPinnedWithHooksOnNorForClaudeOrPi(t *testing.T) {
	for _, m := range knownMisses {
		if m.mode != "off" || m.agent == "claude" || m.agent == "pi" {
			t.Errorf("the README says that %s is right", m.place)
		}
	}
}

func TestTheManualListsTheKnownMisses(t *testing.T) {
	manual, err := os.ReadFile("../../docs/conformance.md")
	testkit.Must(t, err)
	if rows := missRows(knownMisses); !strings.Contains(string(manual), "|---|\n"+rows+"\n") {
		t.Errorf("the table of known misses in docs/conformance.md should have these rows:\n%s", rows)
	}
}
