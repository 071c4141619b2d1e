package monitor

import (
	"strings"
	"testing"
	"unicode"
)

var relayLines = map[string]string{
	"ssh prod": "ssh prod", "ssh -tp 22 -oUser=me -J jump me@prod claude": "ssh prod", "ssh -p22 ssh://prod": "ssh prod", "ssh -p": "ssh",
	"autossh -M 0 prod": "autossh prod", "mosh-client -# --ssh=x prod | 10.0.0.1 60001": "mosh prod", "tmux attach": "tmux",
}

func TestARelayIsNamedWithItsHost(t *testing.T) {
	for line, want := range relayLines {
		if argv := strings.Fields(line); describeRelay(argv[0], argv) != want {
			t.Errorf("%s is %q", line, describeRelay(argv[0], argv))
		}
	}
}

func TestSSHThatOnlyCarriesDataOpensNoShell(t *testing.T) {
	for line, want := range map[string]bool{
		"prod": true, "-o SendEnv=TERM -p22 prod -v": true, "-t prod tmux attach": true, "prod -t htop": true,
		"-o SendEnv=GIT_PROTOCOL git@host git-upload-pack x": false, "-NL 80:x:80 prod": false, "prod ls -t": false, "-G prod": false,
	} {
		if got := opensShell(strings.Fields(line)); got != want {
			t.Errorf("ssh %s: %v", line, got)
		}
	}
}

func FuzzARelaysNameIsPlainText(f *testing.F) {
	for line := range relayLines {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		opensShell(strings.Split(line, " "))
		if got := describeRelay("ssh", strings.Split(line, " ")); !strings.HasPrefix(got, "ssh") || strings.ContainsFunc(got, unicode.IsControl) {
			t.Errorf("got %q", got)
		}
	})
}
