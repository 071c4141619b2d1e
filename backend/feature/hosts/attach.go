package hosts

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"

	"github.com/coder/websocket"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/api/frame"
)

const (
	// maxFrame has room for the most output that a daemon puts in a frame, with the clipboard writes that go with it.
	maxFrame = 8 << 20
	// maxUnparsed is far more than a daemon sends ahead of a view's acknowledgements.
	maxUnparsed = 32 << 20
)

// View is a view's connection to a host's terminal.
type View struct {
	link *link
	far  *websocket.Conn
	// unparsed counts the bytes that the view has been sent and has not acknowledged.
	unparsed atomic.Int64
}

// Attach opens a host's attach route, which is given with its query.
func (s *Service) Attach(ctx context.Context, name, route string) (*View, error) {
	_, link, err := s.linkTo(name)
	if err != nil {
		return nil, err
	}
	far, response, err := websocket.Dial(ctx, baseURL+route, &websocket.DialOptions{HTTPClient: link.http, Subprotocols: []string{api.Subprotocol}})
	if response != nil && response.StatusCode >= http.StatusBadRequest {
		defer response.Body.Close()
		return nil, refusal(name, response)
	} else if err != nil {
		return nil, apierr.New(http.StatusBadGateway, "%s did not answer", name)
	}
	far.SetReadLimit(maxFrame)
	return &View{link: link, far: far}, nil
}

// Close ends the view.
func (v *View) Close() { _ = v.far.CloseNow() }

// Serve passes frames both ways until either end goes, and then the host's close code.
func (v *View) Serve(ctx context.Context, near *websocket.Conn) {
	near.SetReadLimit(api.MaxInput + frame.HeaderBytes)
	go func() {
		defer v.Close()
		v.passFromView(ctx, near)
	}()
	err := v.passToView(ctx, near)
	if errors.Is(err, websocket.ErrMessageTooBig) {
		v.link.cutOff("endless data")
	}
	if code := websocket.CloseStatus(err); code == websocket.StatusGoingAway || code == websocket.StatusServiceRestart {
		_ = near.Close(code, "")
	}
}

func (v *View) passFromView(ctx context.Context, near *websocket.Conn) {
	for {
		_, encoded, err := near.Read(ctx)
		if err != nil {
			return
		}
		if sent, err := frame.DecodeFromView(encoded); err == nil && sent.Kind == api.FrameAck {
			v.unparsed.Add(-int64(sent.Parsed))
		}
		if v.far.Write(ctx, websocket.MessageBinary, encoded) != nil {
			return
		}
	}
}

func (v *View) passToView(ctx context.Context, near *websocket.Conn) error {
	for {
		_, encoded, err := v.far.Read(ctx)
		if err != nil {
			return err
		}
		received, err := frame.DecodeFromDaemon(encoded)
		isSize := err == nil && received.Kind == api.FrameSize
		switch {
		case err != nil, isSize && (received.Cols > api.MaxCols || received.Rows > api.MaxRows):
			v.link.cutOff("a frame that cannot be read")
			return err
		case v.unparsed.Add(int64(len(received.Output))) > maxUnparsed:
			v.link.cutOff("endless data")
			return nil
		}
		if err := near.Write(ctx, websocket.MessageBinary, encoded); err != nil {
			return err
		}
	}
}
