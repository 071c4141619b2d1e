package tracker

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"heed/backend/status/osc7501"
)

// FuzzStatusReports plays each line as a report.
func FuzzStatusReports(f *testing.F) {
	f.Add("state=working\nstate=blocked:kind=question:id=a/b:msg=" + encoded("Größe?") + "\nstate=clear:id=a\nstate=error:title=YQ")
	f.Add("state=done:msg=" + encoded(strings.Repeat("a\u202e ", 200)) + "\nstate=busy\nstate=idle:msg=!")
	f.Fuzz(func(t *testing.T, bodies string) {
		r := newRig()
		r.apply(script)
		for body := range strings.SplitSeq(bodies, "\n") {
			report, err := osc7501.Parse(body)
			if err != nil {
				continue
			}
			r.apply(Program{From: scriptPID, Report: report})
			shown := r.tracker.Status().Detail
			if !utf8.ValidString(shown) || strings.ContainsFunc(shown, unicode.IsControl) || utf8.RuneCountInString(shown) > maxDetail {
				t.Fatalf("%q shows %q", body, shown)
			}
		}
		r.apply(saidBy(scriptPID, "clear"))
		if status := r.tracker.Status(); status.State != "unknown" {
			t.Fatalf("after clear: %+v", status)
		}
	})
}
