package verbs

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/coder/websocket"
)

// runAgainst runs a verb on a host that sends these frames, and then hangs up.
func runAgainst(t *testing.T, frames ...string) (code int, printed string, err error) {
	t.Helper()
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = conn.CloseNow() }()
		_, _, _ = conn.Read(r.Context())
		for _, frame := range frames {
			_ = conn.Write(r.Context(), websocket.MessageBinary, []byte(frame))
		}
	}))
	defer host.Close()
	conn, _, err := websocket.Dial(t.Context(), host.URL, nil) //nolint:bodyclose // the library does
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.CloseNow() }()
	var output bytes.Buffer
	code, err = Run(t.Context(), conn, Request{}, Streams{Stdin: strings.NewReader(""), Stdout: &output, Stderr: io.Discard})
	return code, output.String(), err
}

func TestOnlyAnExitCodeEndsARunWell(t *testing.T) {
	if code, printed, err := runAgainst(t, "oa", "eb", "oc", "x\x03", "olate"); code != 3 || printed != "ac" || err != nil {
		t.Errorf("got %d, %q, %v", code, printed, err)
	}
	if _, printed, err := runAgainst(t, "oa"); printed != "a" || !errors.Is(err, ErrCutOff) {
		t.Errorf("with no exit code, got %q, %v", printed, err)
	}
	for _, junk := range []string{"", "x", "?a", strings.Repeat("o", 2*MaxFrame)} {
		if _, printed, err := runAgainst(t, junk, "x\x00"); printed != "" || !errors.Is(err, ErrJunk) {
			t.Errorf("after %.10q, got %.10q, %v", junk, printed, err)
		}
	}
}

func FuzzFrame(f *testing.F) {
	f.Add([]byte("otext"))
	f.Add([]byte("r\x00"))
	f.Fuzz(func(t *testing.T, frame []byte) {
		var printed bytes.Buffer
		code, _, err := Streams{Stdout: &printed, Stderr: &printed}.take(frame, make(chan struct{}, 1))
		if code < 0 || code > 255 || !bytes.HasSuffix(frame, printed.Bytes()) || err != nil && printed.Len() > 0 {
			t.Errorf("got %d, %q, %v", code, &printed, err)
		}
	})
}
