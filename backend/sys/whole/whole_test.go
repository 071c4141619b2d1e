package whole_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/coder/websocket"

	"heed/backend/sys/whole"
)

func TestAMessageThatIsCutShortIsAnError(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = conn.CloseNow() }()
		if message, err := conn.Writer(r.Context(), websocket.MessageBinary); err == nil {
			_, _ = message.Write([]byte("the first part"))
			_ = conn.Ping(conn.CloseRead(r.Context())) // its answer says that the part is being read
		}
	}))
	defer server.Close()
	options := &websocket.DialOptions{HTTPClient: &http.Client{Transport: whole.Transport{RoundTripper: server.Client().Transport}}}
	conn, _, err := websocket.Dial(t.Context(), server.URL, options) //nolint:bodyclose // the connection owns it
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.CloseNow() }()
	if _, message, err := conn.Read(t.Context()); err == nil {
		t.Errorf("%q was taken for the whole message", message)
	}
}
