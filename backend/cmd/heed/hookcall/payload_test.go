package hookcall

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"heed/backend/api"
)

func TestAPayloadIsKeptUpToTheLimitAndPastItOnlyDrained(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for sent, kept := range map[int]int{0: 0, 2: 2, api.MaxHookPayload: api.MaxHookPayload, api.MaxHookPayload + 1: 0} {
			content := bytes.Repeat([]byte("0123456"), sent/7+1)[:sent]
			source := bytes.NewReader(content)
			// LimitReader makes it come in pieces, as from a pipe.
			if got := readPayload(io.LimitReader(source, int64(sent))); !bytes.Equal(got, content[:kept]) || source.Len() > 0 {
				t.Errorf("of %d bytes, %d were kept and %d left unread", sent, len(got), source.Len())
			}
		}
	})
}

func TestAPayloadCountsEvenIfItsPipeStaysOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		silent, writer := io.Pipe()
		defer func() { _ = writer.Close() }()
		start := time.Now()
		if got := readPayload(io.MultiReader(strings.NewReader("{}"), silent)); string(got) != "{}" || time.Since(start) >= hookBudget {
			t.Errorf("got %q after %v", got, time.Since(start))
		}
	})
}
