// Package osc7577 reads the Program Resume Protocol, in which a program tells its terminal the command that
// would resume it. The package checks what a report itself can prove: its form, its mac and its time.
// It does no I/O, and knows nothing of processes.
//
//	ESC ] 7577 ; pid=PID:time=SECONDS:argv=BASE64,BASE64:cwd=BASE64:mac=HEX ESC \
//	ESC ] 7577 ; pid=PID:time=SECONDS:clear=1:mac=HEX ESC \
package osc7577

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	// Freshness is how far a report's time may be from the clock's.
	Freshness = time.Minute
	// maxArguments is the protocol's limit.
	maxArguments = 64
)

// Report is one that carries a right mac.
type Report struct {
	// PID is the sender's, as it knows itself.
	PID  int
	Time time.Time
	// Argv is nil if the report clears the sender's command.
	Argv []string
	// Folder is an absolute path, or empty.
	Folder string
	// MAC tells this report from every other.
	MAC string
}

// Parse reads what follows "7577;". Its errors are for the user, and hold nothing of the report.
func Parse(body, token string, now time.Time) (Report, error) {
	signed, mac, _ := strings.Cut(body, ":mac=")
	sum := sha256.Sum256([]byte(signed + ":" + token))
	if token == "" || subtle.ConstantTimeCompare([]byte(mac), []byte(hex.EncodeToString(sum[:]))) != 1 {
		return Report{}, errors.New("its mac was not made with this terminal's token")
	}
	fields := map[string]string{}
	for pair := range strings.SplitSeq(signed, ":") {
		name, value, _ := strings.Cut(pair, "=")
		fields[name] = value // a later revision may add fields
	}
	pid, err := strconv.ParseInt(fields["pid"], 10, 32)
	if err != nil || pid <= 0 {
		return Report{}, errors.New("it names no process")
	}
	seconds, err := strconv.ParseInt(fields["time"], 10, 40)
	report := Report{PID: int(pid), Time: time.Unix(seconds, 0), MAC: mac}
	if err != nil || now.Sub(report.Time).Abs() > Freshness {
		return Report{}, errors.New("its time is more than a minute off")
	}
	if fields["clear"] == "1" {
		return report, nil
	}
	if report.Argv, err = readCommand(fields["argv"]); err != nil {
		return Report{}, err
	}
	report.Folder, err = decode(fields["cwd"])
	if err != nil || report.Folder != "" && !strings.HasPrefix(report.Folder, "/") || strings.Contains(report.Folder, "\x00") {
		return Report{}, errors.New("its folder is not an absolute path in base64")
	}
	return report, nil
}

func readCommand(list string) (argv []string, err error) {
	for encoded := range strings.SplitSeq(list, ",") {
		argument, err := decode(encoded)
		if err != nil {
			return nil, errors.New("an argument is not in base64")
		}
		if !utf8.ValidString(argument) || strings.ContainsFunc(argument, unicode.IsControl) {
			return nil, errors.New("an argument is not plain text")
		}
		argv = append(argv, argument)
	}
	if len(argv) > maxArguments {
		return nil, fmt.Errorf("it has more than %d arguments", maxArguments)
	}
	// A shell or env would take these for an option or a variable, however they were quoted.
	if program := argv[0]; program == "" || program[0] == '-' || strings.Contains(program, "=") {
		return nil, errors.New("it names no program")
	}
	return argv, nil
}

func decode(encoded string) (string, error) {
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	return string(decoded), err
}
