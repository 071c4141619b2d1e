package upload

import (
	"context"
	"net/http"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"heed/backend/api"
)

// maxRequest has room for the largest picture in base64.
const maxRequest = api.MaxUpload/3*4 + 1<<20

// Serve takes a local client's api.Upload, and tells it each step.
func Serve(ctx context.Context, client *websocket.Conn, host string, link func() (*http.Client, error)) {
	client.SetReadLimit(maxRequest)
	var request api.Upload
	if wsjson.Read(ctx, client, &request) != nil {
		return
	}
	ctx = client.CloseRead(ctx)
	tell := func(step api.UploadStep) { _ = wsjson.Write(ctx, client, step) } // a client that has gone has ended ctx

	var last api.UploadStep
	toHost, err := link()
	if err == nil {
		last.Paths, err = Send(ctx, toHost, host, request, tell)
	}
	if err != nil {
		last.Error = err.Error()
	}
	tell(last)
	_ = client.Close(websocket.StatusNormalClosure, "")
}
