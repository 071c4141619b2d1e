package tracker

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func goodReports() map[string]Report {
	return map[string]Report{
		"state=working": {State: ReportWorking},
		"app=pi:kind=question:state=blocked:msg=" + encoded("Größe?") + ":title=" + encoded("a"): {
			State: ReportBlocked, Kind: "question", App: "pi", Message: "Größe?", Title: "a",
		},
		"state=idle:state=done":                                      {State: ReportDone},
		"state=nonsense:msg=!:state=error:msg=YQ":                    {State: ReportError, Message: "a"},
		"junk::=:colour=red:state=idle:progress=50":                  {State: ReportIdle},
		"state=working:kind=auth":                                    {State: ReportWorking},
		"state=blocked:kind=novel:app=two words":                     {State: ReportBlocked},
		"state=clear:id=a/B_1.+-":                                    {State: ReportClear, ID: "a/B_1.+-"},
		"state=idle:id=a/b/c/d/e/f/g/h":                              {State: ReportIdle, ID: "a/b/c/d/e/f/g/h"},
		"state=idle:msg=" + encoded(strings.Repeat("a", maxMessage)): {State: ReportIdle, Message: strings.Repeat("a", maxMessage)},
	}
}

func badReports() []string {
	part := strings.Repeat("a", maxName)
	return []string{
		"", "?", "app=pi", "state=busy", "state=done:state=",
		"state=idle:id=", "state=idle:id=a//b", "state=idle:id=é", "state=idle:id=a/b/c/d/e/f/g/h/i", "state=idle:id=a" + part,
		"state=idle:id=" + strings.Repeat(part+"/", 3) + part, "state=idle:app=a" + part,
		"state=idle:msg=***", "state=idle:msg=" + encoded("a\x1b[31m"), "state=idle:msg=" + encoded("\xff"), "state=idle:title=" + encoded("\u0085"),
		"state=idle:title=" + encoded(strings.Repeat("a", maxTitle+1)), "state=idle:msg=" + encoded(strings.Repeat("a", maxMessage+1)),
		"state=idle:x=" + strings.Repeat("a", maxReport),
	}
}

func TestReportsAreParsedByKey(t *testing.T) {
	for body, want := range goodReports() {
		if got, err := ParseReport(body); err != nil || got != want {
			t.Errorf("%.60q: got %+v, %v", body, got, err)
		}
	}
}

func TestABrokenRuleDiscardsTheWholeReport(t *testing.T) {
	for _, body := range badReports() {
		if got, err := ParseReport(body); err == nil {
			t.Errorf("%.60q: got %+v", body, got)
		}
	}
}

// FuzzStatusReports plays each line as a report.
func FuzzStatusReports(f *testing.F) {
	for body := range goodReports() {
		f.Add("state=working\n" + body)
	}
	f.Add(strings.Join(badReports(), "\n"))
	f.Fuzz(func(t *testing.T, bodies string) {
		r := newRig()
		r.apply(script)
		for body := range strings.SplitSeq(bodies, "\n") {
			report, err := ParseReport(body)
			if err != nil {
				continue
			}
			r.apply(Program{From: scriptPID, Report: report})
			shown := r.tracker.Status().Detail
			if !utf8.ValidString(shown) || strings.ContainsFunc(shown, unicode.IsControl) || utf8.RuneCountInString(shown) > maxDetail+1 {
				t.Fatalf("%q shows %q", body, shown)
			}
		}
		r.apply(saidBy(scriptPID, "clear"))
		if status := r.tracker.Status(); status.State != "unknown" {
			t.Fatalf("after clear: %+v", status)
		}
	})
}
