package autotitle_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/feature/autotitle"
	"heed/backend/sys/process"
	"heed/backend/testkit"
	"heed/test/scripted"
)

// standIn plays Claude Code. In a terminal it fires the hook event on each line
// that is typed. Headless, it notes how it was run and answers once ~/reply exists.
const standIn = `#!/bin/sh
if [ "$1" = -p ]; then
	{ printf '[%s]' "$@"; cat; env; } >> ~/request
	"$TEST_CLI" hook claude Stop </dev/null
	echo $$ > ~/pid.new; mv ~/pid.new ~/pid
	until [ -s ~/reply ]; do sleep 0.05; done
	. ~/reply
	exit
fi
while read -r number event payload; do
	printf %s "$payload" | heed hook claude "$event"
	echo "sent $number."
done
`

// session is a real daemon with the stand-in running in one terminal.
type session struct {
	*testkit.Daemon

	t     *testing.T
	id    string
	model *scripted.Model
	gate  *scripted.Gate
	hooks int
}

func startSession(t *testing.T, kind string, on bool) *session {
	t.Parallel()
	s := &session{t: t, model: scripted.Start(), gate: scripted.NewGate()}
	t.Cleanup(s.model.Close)
	s.model.Intercept(func(scripted.Request) bool { return true }, scripted.Reply{Text: "fix login", Gate: s.gate})
	s.Daemon = testkit.Start(t, testkit.WithFile("bin/claude", standIn), testkit.WithEnv("TITLE_KEY="+madeUpKey, "TEST_CLI="+testkit.Program(t)),
		testkit.WithConfig(fmt.Sprintf("autoTitle = %t\ntitleProvider = %q\ntitleUrl = %q\ntitleModel = 'small'\ntitleKeyVariable = 'TITLE_KEY'\n",
			on, kind, s.model.URL+"/v1")))
	s.id = s.OpenShell()
	s.Type(s.id, "claude\r")
	s.Await(s.id, "the agent runs", func(terminal api.Terminal) bool { return terminal.Agent == "claude" })
	return s
}

func eachProvider(t *testing.T, test func(t *testing.T, s *session)) {
	t.Parallel()
	for _, kind := range []string{"claude", "openai"} {
		t.Run(kind, func(t *testing.T) { test(t, startSession(t, kind, true)) })
	}
}

func (s *session) hook(event, conversation, field, value string) {
	s.t.Helper()
	payload, err := json.Marshal(map[string]string{"session_id": conversation, field: value})
	testkit.Must(s.t, err)
	s.hooks++
	s.Type(s.id, fmt.Sprintf("%d %s %s\r", s.hooks, event, payload))
	s.AwaitText(s.id, fmt.Sprintf("sent %d.", s.hooks))
}

func (s *session) converse(conversation, source, prompt string) {
	s.t.Helper()
	s.hook("SessionStart", conversation, "source", source)
	s.hook("UserPromptSubmit", conversation, "prompt", prompt)
}

func (s *session) file(name string) string {
	data, _ := os.ReadFile(filepath.Join(s.Home, name))
	return string(data)
}

// requests holds all that either kind of model was sent.
func (s *session) requests() string {
	sent := []string{s.file("request")}
	for _, request := range s.model.Requests() {
		sent = append(sent, string(request.Body))
	}
	return strings.Join(sent, "")
}

// held reports whether either kind of model is in the middle of a request.
func (s *session) held() bool {
	pid, err := strconv.Atoi(strings.TrimSpace(s.file("pid")))
	if err == nil {
		_, err = process.Inspect(pid)
	}
	return err == nil || s.gate.Holding()
}

func (s *session) awaitHeld(held bool) {
	s.t.Helper()
	testkit.Eventually(s.t, fmt.Sprintf("a request is under way: %t", held), func() bool { return s.held() == held })
}

func (s *session) release() {
	testkit.WriteFile(s.t, filepath.Join(s.Home, "reply"), "echo fix login\n")
	s.gate.Open()
}

func (s *session) awaitTitle(want string) {
	s.t.Helper()
	s.Await(s.id, "its title is "+want, func(terminal api.Terminal) bool { return terminal.Title == want })
}

func (s *session) expectRequests(count int) {
	s.t.Helper()
	if sent := s.requests(); strings.Count(sent, autotitle.Instruction) != count {
		s.t.Errorf("want %d requests, got:\n%s", count, sent)
	}
}

func TestTheFirstMessageNamesTheTabInListsAndBanners(t *testing.T) {
	eachProvider(t, func(t *testing.T, s *session) {
		events := s.Record()
		s.release()
		s.converse("one", "startup", " \n")
		s.hook("UserPromptSubmit", "one", "prompt", "the login form hangs")
		s.awaitTitle("fix login")
		s.hook("Stop", "one", "last_assistant_message", "Done")
		events.Await(api.EventNotify, func(event api.Event) bool { return strings.Contains(event.Notification.Title, "fix login") })
		if list, _, _ := s.Run("ls"); !strings.Contains(list, "\tfix login\t") {
			t.Errorf("heed ls printed %q", list)
		}
		s.expectRequests(1)
		if sent := s.requests(); !strings.Contains(sent, "the login form hangs") || strings.Contains(sent, `"tools"`) {
			t.Errorf("the request was %s", sent)
		}
	})
}

func TestTheUsersNameWinsOverARequestUnderWayAndCompactionAsksNothing(t *testing.T) {
	eachProvider(t, func(t *testing.T, s *session) {
		s.converse("one", "startup", "the login form hangs")
		s.awaitHeld(true)
		s.Run("rename", s.id, "mine")
		s.release()
		s.awaitHeld(false)
		s.converse("one", "compact", "go on")
		if terminal := s.Terminal(s.id); terminal.Title != "mine" || terminal.State != api.StateWorking || terminal.ConversationID != "one" {
			t.Errorf("the terminal is %+v", terminal)
		}
		if explanation, _, _ := s.Run("explain", s.id); strings.Contains(explanation, "Stop") || !strings.Contains(explanation, "UserPromptSubmit") {
			t.Errorf("the request fired a hook:\n%s", explanation)
		}
		s.Run("rename", s.id, "")
		s.awaitTitle("fix login")
		s.expectRequests(1)
	})
}

func TestTheTitleGoesWithItsConversationAndWithItsAgent(t *testing.T) {
	s := startSession(t, "openai", true)
	s.release()
	s.converse("old", "resume", "a resumed conversation")
	s.converse("one", "clear", "a fresh one")
	s.awaitTitle("fix login")
	s.hook("SessionStart", "two", "source", "clear")
	s.awaitTitle("claude")
	s.hook("UserPromptSubmit", "two", "prompt", "another")
	s.awaitTitle("fix login")
	s.Type(s.id, "\x1a")
	s.awaitTitle("bash")
	s.Type(s.id, "fg\r")
	s.awaitTitle("fix login")
	s.Type(s.id, "\x04")
	s.awaitTitle("bash")
	s.expectRequests(2)
}

func TestClosingTheTerminalCancelsTheRequest(t *testing.T) {
	eachProvider(t, func(_ *testing.T, s *session) {
		s.converse("one", "startup", "the login form hangs")
		s.awaitHeld(true)
		s.Run("close", s.id)
		s.awaitHeld(false)
	})
}

func TestStoppingTheDaemonCancelsTheRequestAndLeavesNoKeyOnDisk(t *testing.T) {
	eachProvider(t, func(t *testing.T, s *session) {
		s.converse("one", "startup", "the login form hangs")
		s.awaitHeld(true)
		s.Stop()
		s.awaitHeld(false)
		testkit.Must(t, filepath.WalkDir(s.HeedHome, func(path string, _ fs.DirEntry, err error) error {
			if data, _ := os.ReadFile(path); strings.Contains(string(data), madeUpKey) {
				return errors.New(path + " holds the key")
			}
			return err
		}))
	})
}

func TestWithTheSettingOffOnlyTheTestRouteAsks(t *testing.T) {
	s := startSession(t, "claude", false)
	s.converse("one", "startup", "the login form hangs")
	s.Type(s.id, "\x04")
	s.awaitTitle("bash")
	s.Type(s.id, `printf '\033]0;its %s\007' own; read`+"\r")
	s.awaitTitle("its own")

	for reply, want := range map[string]api.Check{
		"echo fix login":             {Name: "Auto-title", OK: true, Detail: `A sample message was named "fix login".`},
		"echo Not logged in; exit 1": {Name: "Auto-title", Detail: "claude failed: Not logged in"},
	} {
		testkit.WriteFile(t, filepath.Join(s.Home, "reply"), reply)
		if check, err := s.Client.TestTitle(t.Context()); check != want {
			t.Errorf("got %+v, %v", check, err)
		}
	}
	s.expectRequests(2)
	const flags = "[-p][--safe-mode][--no-session-persistence][--tools][][--strict-mcp-config][--system-prompt][" + autotitle.Instruction + "][--model=small]"
	if sent := s.requests(); !strings.HasPrefix(sent, flags) || strings.Contains(sent, "login form") || strings.Contains(sent, "HEED_TERMINAL_ID") {
		t.Errorf("Claude Code was run with:\n%s", sent)
	}
}
