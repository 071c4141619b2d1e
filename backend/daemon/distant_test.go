package daemon_test

import (
	"context"
	"net"
	"net/http"
	"testing"

	"github.com/coder/websocket"

	"heed/backend/api"
	"heed/backend/api/frame"
	"heed/backend/testkit"
)

func TestAViewThatReturnsAcrossALinkEndsItsOldConnection(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	id := d.OpenShell()
	ctx, cancel := context.WithTimeout(t.Context(), testkit.Patience)
	defer cancel()
	toSocket := &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", d.Paths().Socket)
	}}
	attach := func(query string) *websocket.Conn {
		options := &websocket.DialOptions{HTTPClient: &http.Client{Transport: toSocket}, Subprotocols: []string{api.Subprotocol}}
		conn, _, err := websocket.Dial(ctx, "http://heed/api/terminals/"+id+"/attach?"+query, options) //nolint:bodyclose // the connection owns it
		testkit.Must(t, err)
		t.Cleanup(func() { _ = conn.CloseNow() })
		return conn
	}
	old := attach("from=&connection=old")
	testkit.Must(t, old.Write(ctx, websocket.MessageBinary, frame.Input([]byte("arrived"))))
	d.AwaitText(id, "arrived")

	_, first, err := attach("from=not-a-position&connection=new&after=old").Read(ctx)
	testkit.Must(t, err)
	if string(first) != string(frame.Taken(1)) {
		t.Errorf("the new connection began with %v", first)
	}
	for err == nil {
		_, _, err = old.Read(ctx)
	}
	if ctx.Err() != nil {
		t.Error("the old connection is still open")
	}
}
