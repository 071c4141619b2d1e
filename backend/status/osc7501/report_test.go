package osc7501

import (
	"encoding/base64"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func goodReports() map[string]Report {
	return map[string]Report{
		"state=working": {State: Working},
		"app=pi:kind=question:state=blocked:msg=" + encoded("Größe?") + ":title=" + encoded("a"): {
			State: Blocked, Kind: "question", App: "pi", Message: "Größe?", Title: "a",
		},
		"state=idle:state=done":                                      {State: Done},
		"state=nonsense:msg=!:state=error:msg=YQ":                    {State: Error, Message: "a"},
		"junk::=:colour=red:state=idle:progress=50":                  {State: Idle},
		"state=working:kind=auth":                                    {State: Working},
		"state=blocked:kind=novel:app=two words":                     {State: Blocked},
		"state=clear:id=a/B_1.+-":                                    {State: Clear, ID: "a/B_1.+-"},
		"state=idle:id=a/b/c/d/e/f/g/h":                              {State: Idle, ID: "a/b/c/d/e/f/g/h"},
		"state=idle:msg=" + encoded(strings.Repeat("a", maxMessage)): {State: Idle, Message: strings.Repeat("a", maxMessage)},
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
		if got, err := Parse(body); err != nil || got != want {
			t.Errorf("%.60q: got %+v, %v", body, got, err)
		}
	}
}

func TestABrokenRuleDiscardsTheWholeReport(t *testing.T) {
	for _, body := range badReports() {
		if got, err := Parse(body); err == nil {
			t.Errorf("%.60q: got %+v", body, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for body := range goodReports() {
		f.Add(body)
	}
	for _, body := range badReports() {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		report, err := Parse(body)
		words := report.ID + report.App + report.Title + report.Message
		if !utf8.ValidString(words) || strings.ContainsFunc(words, unicode.IsControl) || (err == nil) == (report.State == "") {
			t.Fatalf("%q gives %+v (%v)", body, report, err)
		}
	})
}

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
