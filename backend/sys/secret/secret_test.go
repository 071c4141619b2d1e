package secret

import (
	"strings"
	"testing"
)

const hash = "9f8e7d6c5b4a39281706f5e4d3c2b1a09f8e7d6c"

// Each line marks its secret with «».
var secretLines = []string{
	`ANTHROPIC_API_KEY=«abc» claude`, `env PGPASSWORD='«two words»' psql`, `pi --api-key «abc» --model x`, `qwen --openai-api-key=«abc»`,
	`bwrap --setenv GH_TOKEN «abc» claude`, `set -gx OPENAI_API_KEY «abc»`, `sh -c 'A_SECRET=«abc» claude'`,
	`claude --settings '{"env":{"ANTHROPIC_AUTH_TOKEN":"«abc»"}}'`, `claude --settings '{"apiKey": "«abc»"}'`,
	`codex -c experimental_bearer_token="«abc»"`, `curl -H 'X-Api-Key: «abc»' host`, `curl -u me:«abc» host`,
	`psql postgres://«me:abc»@host/db`, `X_URL='https://host/v1?key=«abc»&a=b' claude`, `X_URL=https://host/«9f8e7d6c5b4a39281706f5e4d3c2b1a0»/v1`,
	`tool «sk-ant-api03-abcdefgh»`, `mysql -u root -p«abc» db`, `sshpass -p «abc» ssh host`, `tool «the-known-value»`,
	`redis-cli -a «abc»`, `redis-cli -h host -a '«two words»' monitor`, `docker login -p «abc»`, `docker login -u me -p«abc» host`,
	`curl -H "PRIVATE-TOKEN:«abc»" host`, `http host X-Api-Key:«abc»`, `git -c http.extraHeader=Job-Token:«abc» fetch`,
	`X_BASE_URL=https://host/«3c1f6f0e-8f0b-4d55-9d0a-2f7f3f6a9b11»/v1 claude`,
	`git status; wandb login «` + hash + `»`, `git clone https://host/«` + hash + `»/repo`,
}

func TestSecretsAreHiddenAndTheRestStays(t *testing.T) {
	for _, marked := range secretLines {
		before, rest, _ := strings.Cut(marked, "«")
		hidden, after, _ := strings.Cut(rest, "»")
		if got, want := Hide(before+hidden+after, []string{"MY_TOKEN=the-known-value"}), before+Placeholder+after; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEverydayLinesAreLeftAlone(t *testing.T) {
	for _, line := range []string{
		`claude --resume 3c1f6f0e-8f0b-4d55-9d0a-2f7f3f6a9b11 --model claude-opus-4-1-20250805 --dangerously-skip-permissions`,
		`ANTHROPIC_API_KEY="$(pass show work)" claude`, `pi --api-key $KEY`, `CLAUDE_CODE_MAX_OUTPUT_TOKENS=8000 claude`,
		`ANTHROPIC_BASE_URL=http://localhost:4000/v1 claude`, `/nix/store/0c7c96gikmzv87i7lv3vq5s1cmfjd6zf-claude/bin/claude`,
		`codex --remote-auth-token-env MY_TOKEN`, `qwen --auth-type openai`, `docker run -u 1000:1000 image`, `ssh me@prod`,
		`npm test -- --passWithNoTests --watch`, `tool --key-file id.pem`,
		"git show " + hash, "cd x && git diff main.." + hash + " " + hash + ":a.go", "git log " + hash + ".." + hash + " | less",
		"docker run -p 80:80 app@sha256:" + hash + hash[:24], `docker login -p "$PW" && docker run -p 80:80 auth-service:latest`,
		`curl -H "Accept:text/plain" host`, `ssh login -l me`, `redis-cli monitor | grep -a x`,
	} {
		if got := Hide(line, []string{"A_KEY=1", "EDITOR=localhost"}); got != line {
			t.Errorf("%s became %s", line, got)
		}
	}
}

func FuzzAnAssignedKeyIsHiddenWhateverFollows(f *testing.F) {
	for _, line := range secretLines {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, rest string) {
		if got := Hide("API_KEY=hunter2 "+rest, nil); !strings.HasPrefix(got, "API_KEY="+Placeholder+" ") {
			t.Errorf("got %q", got)
		}
	})
}
