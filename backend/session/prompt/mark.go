// Package prompt knows whether a terminal's own shell is at its own prompt, with
// nothing typed there, and which line it runs otherwise.
//
// Heed's start-up scripts print marks: OSC 7771 ; KEY ; KIND ; TEXT. The key is
// random and given to that one shell, and marks are never shown or saved. So no
// other shell, remote host or file that is printed can produce one.
//
// A report is what the shell sends with a mark: its line, folder and environment.
// The package follows marks and keys, and types nothing: that is for session/typing.
package prompt

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"

	"heed/backend/session/invocation"
	"heed/backend/sys/loginenv"
)

// The kinds of mark.
const (
	// markPrompt comes just before a prompt, with the last line's exit code.
	markPrompt = "prompt"
	// markBarePrompt is markPrompt from a shell that prints no markRun.
	markBarePrompt = "bare-prompt"
	// markFilledPrompt is markPrompt with text on the line, which the shell itself may have put there.
	markFilledPrompt = "filled-prompt"
	markRun          = "run"
	// markEntered comes before the report, from a shell that runs its line even if Ctrl-C ends that report.
	markEntered = "entered"
	// markSetUp says that a line's set-up command has succeeded. Its text is "variables" if that changed any, a semicolon, and the folder.
	markSetUp = "set-up"
	// markFolder comes before a prompt, with $PWD.
	markFolder = "folder"
	// markEnd says that a line is done, and that no more marks will come.
	markEnd = "end"
	// markReport holds a part of the report that belongs to the next mark of another kind.
	markReport = "report"
)

const (
	// reportPart fits within the scanner's limit for one sequence.
	reportPart = 3000
	// maxLine is the longest line that is followed, and maxReport leaves room for it in any encoding.
	maxLine, maxReport = 16 << 10, 512 << 10
)

type report struct {
	Line   string `json:"line,omitempty"`
	Folder string `json:"folder,omitempty"`
	// Stale is set if bash's history did not take the line: it repeats Line, or starts with a space.
	Stale       bool                    `json:"stale,omitempty"`
	Environment *invocation.Environment `json:"environment"`
}

// Report is `heed shell-report`, which a shell runs to send its terminal the line
// that it starts and its environment. The values of secret variables stay in this process.
func Report(environ []string) {
	terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0)
	if err != nil {
		return
	}
	defer terminal.Close()
	var definitions []byte
	// dash pipes nothing in, and its input is the user's keys.
	if loginenv.Get(environ, "HEED_SHELL_DEFINES") != "" {
		definitions, _ = io.ReadAll(os.Stdin)
	}
	writeReport(terminal, environ, string(definitions))
}

func writeReport(terminal io.Writer, environ []string, definitions string) {
	reported := report{Stale: loginenv.Get(environ, "HEED_SHELL_STALE") != ""}
	if line := loginenv.Get(environ, "HEED_SHELL_LINE"); len(line) <= maxLine {
		reported.Line = line
	}
	reported.Environment = invocation.DescribeShell(environ, reported.Line, definitions)
	reported.Folder, _ = os.Getwd()
	data, _ := json.Marshal(reported) // it holds only strings
	for part := range slices.Chunk(base64.StdEncoding.AppendEncode(nil, data), reportPart) {
		_, _ = fmt.Fprintf(terminal, "\x1b]7771;%s;%s;%s\a", loginenv.Get(environ, loginenv.KeyVariable), markReport, part)
	}
}

// readReport returns an empty report for one that is missing or was cut short.
func readReport(encoded []byte) report {
	var reported report
	data, err := base64.StdEncoding.AppendDecode(nil, encoded)
	if err != nil || json.Unmarshal(data, &reported) != nil {
		return report{}
	}
	return reported
}
