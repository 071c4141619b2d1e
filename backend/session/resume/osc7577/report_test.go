package osc7577

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
)

// These were captured from pi 1.10.0.
const (
	token   = "made-up-token-0123456789"
	fromPi  = "pid=48:time=1798216753:argv=cGk=,LS1zZXNzaW9u,MDFhMmFlMTItMTI2MC03MWNkLTkxNjgtZWE3N2Q5ZDMxOWEy:cwd=L3Vzci9zaGFyZQ==:mac=e0c94ab6f907ecc3bd3934fe0ced6c35bac01071b7e98291fc6f62f8cbb2caec"
	cleared = "pid=48:time=1798216757:clear=1:mac=07b209bce6322d40c36567cc55180f8a27a292476eca65cc5a6169e0764755ec"
	sender  = "pid=48:time=1798216753:"
)

var now = time.Unix(1798216760, 0)

func sign(fields, token string) string {
	return fmt.Sprintf("%s:mac=%x", fields, sha256.Sum256([]byte(fields+":"+token)))
}

func TestTheReportsOfPiAreRead(t *testing.T) {
	report, err := Parse(fromPi, token, now)
	want := []string{"pi", "--session", "01a2ae12-1260-71cd-9168-ea77d9d319a2"}
	if err != nil || report.PID != 48 || report.Folder != "/usr/share" || !slices.Equal(report.Argv, want) {
		t.Errorf("got %+v, %v", report, err)
	}
	if report, err := Parse(cleared, token, now); err != nil || report.Argv != nil {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestAReportMayHaveUnknownFieldsEmptyArgumentsAndNoFolder(t *testing.T) {
	report, err := Parse(sign(sender+"later=1:argv=cGk=,", token), token, now)
	if err != nil || !slices.Equal(report.Argv, []string{"pi", ""}) || report.Folder != "" {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestABadReportIsRefusedWithItsCause(t *testing.T) {
	for body, cause := range map[string]string{
		sign(sender+"argv=cGk=", "another-token"):                   "mac",
		strings.Replace(fromPi, "pid=48", "pid=49", 1):              "mac",
		fromPi + ":argv=cm0=":                                       "mac",
		sender + "argv=cGk=":                                        "mac",
		sign("pid=48:time=1798216699:argv=cGk=", token):             "time",
		sign("pid=48:time=1798216821:argv=cGk=", token):             "time",
		sign("pid=48:time=9223372036854775807:argv=cGk=", token):    "time",
		sign("pid=48:argv=cGk=", token):                             "time",
		sign("pid=-1:time=1798216753:argv=cGk=", token):             "process",
		sign(sender+"cwd=Lw==", token):                              "program",
		sign(sender+"argv=LWk=", token):                             "program",
		sign(sender+"argv=QT1i", token):                             "program",
		sign(sender+"argv=cGk=,!", token):                           "base64",
		sign(sender+"argv=cGk=,YQpi", token):                        "plain text",
		sign(sender+"argv=cGk=,/w==", token):                        "plain text",
		sign(sender+"argv=cGk=:cwd=cGk=", token):                    "folder",
		sign(sender+"argv=cGk="+strings.Repeat(",cGk=", 64), token): "64 arguments",
	} {
		if report, err := Parse(body, token, now); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gave %+v, %v; want an error about the %s", body, report, err, cause)
		}
	}
}

func TestATerminalWithNoTokenTakesNoReport(t *testing.T) {
	if report, err := Parse(sign(sender+"argv=cGk=", ""), "", now); err == nil {
		t.Errorf("got %+v", report)
	}
}

func FuzzParse(f *testing.F) {
	for _, body := range []string{fromPi, cleared} {
		fields, _, _ := strings.Cut(body, ":mac=")
		f.Add(fields)
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, fields string) {
		for _, forged := range []string{fields, sign(fields, token)} {
			if _, err := Parse(forged, "a-token-that-nobody-knows", now); err == nil {
				t.Fatal("it was taken without the token")
			}
		}
		report, err := Parse(sign(fields, token), token, now)
		if err != nil {
			return
		}
		hasKeys := strings.ContainsFunc(strings.Join(report.Argv, ""), unicode.IsControl)
		hasNoProgram := report.Argv != nil && report.Argv[0] == ""
		if report.PID <= 0 || now.Sub(report.Time).Abs() > Freshness || hasKeys || hasNoProgram || len(report.Argv) > maxArguments {
			t.Errorf("took %+v", report)
		}
	})
}
