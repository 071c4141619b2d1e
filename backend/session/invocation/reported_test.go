package invocation

import (
	"strings"
	"testing"
)

func TestOnlyWhatSurelyNamesAnAccountIsAddedToAReport(t *testing.T) {
	const unsure = "(unsure)"
	for line, want := range map[string]string{
		`pi --api-key "$WORK" hello`:            `--api-key "$WORK"`,
		`pi --base-url http://a/v1 --to=ws://b`: `--base-url http://a/v1 --to=ws://b`,
		`pi --verbose https://example.com/1`:    unsure,
		`pi --server 'delete the branch'`:       unsure,
		`pi --no-server go`:                     "",
		`pi -- --api-key x`:                     "",
		`pi --token=reported --model m`:         "",
	} {
		kept, isUnsure := accountOptions(commandsOf(line, parse(line).Stmts...)[0].words[1:], []string{"--token", "reported"})
		if isUnsure {
			kept = append(kept, unsure)
		}
		if got := strings.Join(kept, " "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
