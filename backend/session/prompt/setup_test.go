package prompt

import (
	"strings"
	"testing"

	"heed/backend/session/invocation"
	"heed/backend/sys/shellword"
)

func FuzzOnlyWhatFollowsASetUpRemains(f *testing.F) {
	f.Add("echo 'it is' && eval \\x; sleep 1\n")
	f.Fuzz(func(t *testing.T, run string) {
		if strings.ContainsFunc(run, func(r rune) bool { return r < ' ' && r != '\n' || r == 0x7f }) || IsSetUp(run) {
			t.Skip("such a line keeps its eval")
		}
		line := SetUpLine + " && " + shellword.Join("eval", run)
		for _, text := range []string{line, invocation.InFolder("/my folder", line)} {
			if got := (Line{Text: text}).Remaining(); got != text {
				t.Errorf("before its set-up has succeeded, %q is %q", text, got)
			}
			if got := (Line{Text: text, SetUp: &SetUp{}}).Remaining(); got != run {
				t.Errorf("of %q, %q remains", text, got)
			}
		}
	})
}
