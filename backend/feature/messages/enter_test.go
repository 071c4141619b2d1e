package messages

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func TestEnterWaitsForAReportThatCameWithThePastesEcho(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	testkit.Eventually(t, "the prompt has been observed", func() bool { return !r.terminal.IsObserverBehind() })
	r.observing.Lock()
	observe := sync.OnceFunc(r.observing.Unlock)
	defer observe()
	go func() { _, _ = r.service().Send(t.Context(), rigID, Sender{}, api.NewMessage{Text: "hello"}) }()
	testkit.Eventually(t, "the paste shows", func() bool {
		return slices.ContainsFunc(r.terminal.Text(0), func(line string) bool { return strings.Contains(line, "hello") })
	})
	enough := r.looks.Load() + 20
	testkit.Eventually(t, "the delivery has had its chances", func() bool {
		r.service().Output(rigID)
		return r.looks.Load() > enough || len(r.submitted()) > 0
	})
	if got := r.submitted(); len(got) > 0 {
		t.Fatalf("%q was submitted", got)
	}
	observe()
	r.awaitPrompts("hello")
}
