package autotitle_test

import "testing"

func TestATitleStaysThroughARestartAndACrashAndIsNotAskedForAgain(t *testing.T) {
	s := startSession(t, "openai", true)
	s.release()
	s.converse("one", "startup", "the login form hangs")
	s.awaitTitle("fix login")
	for _, end := range []func(){s.Restart, s.Crash} {
		end()
		if title := s.Terminal(s.id).Title; title != "fix login" {
			t.Errorf("the title is %q", title)
		}
		s.hook("Stop", "one", "last_assistant_message", "done")
		s.hook("UserPromptSubmit", "one", "prompt", "and the logout")
		s.awaitTitle("fix login")
	}
	s.hook("SessionStart", "two", "source", "clear")
	s.awaitTitle("claude")
	s.expectRequests(1)
}
