package git

import (
	"strings"
	"testing"
)

func FuzzLogsAndPatches(f *testing.F) {
	f.Add("b commit (amend): x\na rebase (finish): y\na rebase (start): z")
	f.Add("diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\nBinary files a and b differ")
	f.Fuzz(func(t *testing.T, text string) {
		lines := split(text, '\n')
		for _, change := range rewritesIn(lines) {
			if !strings.Contains(text, change.from) || !strings.Contains(text, change.to) {
				t.Errorf("%q gave %+v", text, change)
			}
		}
		for line := range changedLines(lines, "+") {
			if line.text != "" && !strings.Contains(text, "+"+line.text) {
				t.Errorf("%q gave %+v", text, line)
			}
		}
	})
}
