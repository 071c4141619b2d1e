package client

import (
	"errors"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"heed/backend/api"
)

// serve gives a client whose every request gets the same treatment, and the number of requests so far.
func serve(t *testing.T, answer func(http.ResponseWriter)) (*Client, *atomic.Int32) {
	folder, err := os.MkdirTemp("", "heed") //nolint:usetesting // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	listener, err := net.Listen("unix", filepath.Join(folder, "s"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	var requests atomic.Int32
	go func() {
		_ = http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			answer(w)
		}))
	}()
	return New(listener.Addr().String()), &requests
}

func TestOnlyARequestThatReadsIsRepeated(t *testing.T) {
	c, requests := serve(t, func(http.ResponseWriter) { panic(http.ErrAbortHandler) })
	_, err := c.Send(t.Context(), "a", api.NewMessage{Text: "once"})
	if requests.Load() != 1 || err == nil || !strings.Contains(err.Error(), "may or may not") {
		t.Errorf("a message was sent %d times, and gave %v", requests.Load(), err)
	}
	requests.Store(0)
	if _, err := c.Terminals(t.Context()); requests.Load() != maxAttempts || err == nil {
		t.Errorf("a list was asked for %d times, and gave %v", requests.Load(), err)
	}
}

func TestTheHoldersRefusalIsShownAndNotRepeated(t *testing.T) {
	c, requests := serve(t, func(w http.ResponseWriter) {
		http.Error(w, `{"error": "install Heed again"}`, http.StatusServiceUnavailable)
	})
	_, awaiting := c.AwaitMessage(t.Context(), "m")
	_, following := c.Follow(t.Context())
	_, attaching := c.OpenView(t.Context(), api.Terminal{ID: "a"})
	for _, err := range []error{awaiting, following, attaching} {
		if refused, ok := errors.AsType[*Error](err); !ok || refused.Message != "install Heed again" {
			t.Errorf("the error is %v", err)
		}
	}
	if requests.Load() != 3 {
		t.Errorf("three calls made %d requests", requests.Load())
	}
}
