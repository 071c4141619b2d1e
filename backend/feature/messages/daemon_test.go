package messages_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/testkit"
	"heed/backend/testkit/fakeagent"
)

func TestMain(m *testing.M) { fakeagent.Main(m) }

// scene is the real daemon with one fake agent.
type scene struct {
	*testkit.Daemon
	t     *testing.T
	agent *fakeagent.Agent
}

func newScene(t *testing.T) scene {
	t.Helper()
	t.Parallel()
	d := testkit.Start(t)
	return scene{d, t, fakeagent.Start(t, d)}
}

func (s scene) send(text string) api.Message {
	s.t.Helper()
	message, err := s.Client.Send(s.t.Context(), s.agent.ID, api.NewMessage{Text: text})
	testkit.Must(s.t, err)
	return message
}

// park sends a message that must wait for the given reason.
func (s scene) park(text, reason string) api.Message {
	s.t.Helper()
	return s.awaitReceipt(s.send(text), api.ReceiptParked, reason)
}

func (s scene) awaitReceipt(message api.Message, receipt api.Receipt, reason string) api.Message {
	s.t.Helper()
	testkit.Eventually(s.t, fmt.Sprintf("%.40q is %s: %s", message.Text, receipt, reason), func() bool {
		var err error
		message, err = s.Client.Message(s.t.Context(), message.ID)
		testkit.Must(s.t, err)
		if message.Receipt != receipt && (receipt == api.ReceiptParked || message.Receipt == api.ReceiptFailed) {
			s.t.Fatalf("the message is %s (%s), want %s\n%s", message.Receipt, message.Reason, receipt, s.Screen(s.agent.ID))
		}
		return message.Receipt == receipt && strings.Contains(message.Reason, reason)
	})
	return message
}

// wantNone fails the test if the agent got anything of these kinds.
func (s scene) wantNone(kinds ...fakeagent.Kind) {
	s.t.Helper()
	for _, kind := range kinds {
		if got := s.agent.Got(kind); len(got) > 0 {
			s.t.Errorf("the agent got, as %s: %.100q", kind, got)
		}
	}
}

func wantRefusal(t *testing.T, err error, status int, words string) {
	t.Helper()
	if refusal, ok := errors.AsType[*client.Error](err); !ok || refusal.Status != status || !strings.Contains(refusal.Message, words) {
		t.Errorf("got %v, want status %d and %q", err, status, words)
	}
}
