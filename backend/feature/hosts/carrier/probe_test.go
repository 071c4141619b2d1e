package carrier

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode"

	"heed/backend/api"
)

func TestAnAnswerIsFoundBehindWhatStartUpFilesPrint(t *testing.T) {
	noise := "Welcome!\r\n\x1b[2J" + strings.Repeat("x", 10_000) + " F system no\nunfinished"
	reader := bufio.NewReader(strings.NewReader(noise + "\nF system Linux x86_64\nthe link"))
	word, rest, err := readFenced(reader, "F", func(string) {})
	after, _ := io.ReadAll(reader)
	if word != "system" || rest != "Linux x86_64" || err != nil || string(after) != "the link" {
		t.Errorf("got %q, %q, %v, and left %q", word, rest, err, after)
	}
}

func TestEndlessNoiseIsNotReadForEver(t *testing.T) {
	if _, _, err := readFenced(bufio.NewReader(strings.NewReader(strings.Repeat("y\n", maxNoise))), "F", func(string) {}); !errors.Is(err, errEndless) {
		t.Errorf("got %v", err)
	}
}

func FuzzReadFenced(f *testing.F) {
	f.Add("motd\nF copy /home/me/\x1b]52;c;eA==\a\n")
	f.Fuzz(func(t *testing.T, printed string) {
		word, rest, err := readFenced(bufio.NewReader(strings.NewReader(printed)), "F", func(string) {})
		if strings.ContainsFunc(word+rest, unicode.IsControl) || err == nil && !strings.Contains(printed, "F ") {
			t.Errorf("got %q and %q", word, rest)
		}
	})
}

func TestADestinationIsOnlyEverADestination(t *testing.T) {
	for destination, isGood := range map[string]bool{
		"box": true, "me@box.example": true, "ssh://me@box:2222": true, "me@fe80::1%eth0": true, "ssh://[::1]:22": true, "büro": true, "me@corp@box": true,
		"": false, "-oProxyCommand=x": false, "me@-oProxyCommand=x": false, "ssh://-V": false, "box -v": false, "$(x)": false, "box;x": false, "`x`": false, "box\n": false,
	} {
		route := Route{Destination: destination}
		if err := route.Check(); (err == nil) != isGood {
			t.Errorf("%q: %v", destination, err)
		}
		if words := route.sshWords(true); !slices.Equal(words[len(words)-2:], []string{"--", destination}) {
			t.Errorf("%q is passed as in %q", destination, words)
		}
	}
}

func TestOnlyAFaultThatMayPassIsTriedAgain(t *testing.T) {
	for said, want := range map[string]api.HostState{
		"@ WARNING: REMOTE HOST IDENTIFICATION HAS CHANGED! @\nHost key verification failed.": api.HostError,
		"Host key verification failed.":                            api.HostNeedsLogin,
		"me@box: Permission denied (publickey,password).":          api.HostNeedsLogin,
		"ssh: connect to host box port 22: Network is unreachable": api.HostConnecting,
		"something new": api.HostConnecting,
	} {
		lines := strings.Split(said, "\n")
		if err := diagnose("box", "ssh", lines); StateAfter(err) != want || !strings.HasSuffix(err.Error(), lines[len(lines)-1]) {
			t.Errorf("%q gave %s: %v", said, StateAfter(err), err)
		}
	}
}
