package hosts

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/api/frame"
	"heed/backend/terminal/vt"
)

const (
	// maxFrame has room for the most output that a daemon puts in a frame, with the clipboard writes that go with it.
	maxFrame = 8 << 20
	// maxUnknownFrame bounds a frame of a kind that is not known here, and that nobody acknowledges.
	maxUnknownFrame = 4 << 10
	// maxUnparsed is far more than a daemon sends ahead of a view's acknowledgements.
	maxUnparsed = 32 << 20
	// frameRate, in frames a second, is how fast a host is read, since frames with no output need no acknowledgement.
	// Its daemon puts more into each when they wait. The burst has room for a replay that is all changes of size.
	frameRate  = 2000
	frameBurst = 20_000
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
	far, response, err := websocket.Dial(ctx, baseURL+route, &websocket.DialOptions{
		HTTPClient: link.http, Subprotocols: []string{api.Subprotocol}, CompressionMode: websocket.CompressionNoContextTakeover,
	})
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
	if code := websocket.CloseStatus(err); code == websocket.StatusGoingAway {
		_ = near.Close(code, "")
	} else if code == websocket.StatusServiceRestart {
		_ = near.Close(api.CloseHostRestart, "")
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
	limiter := rate.NewLimiter(frameRate, frameBurst)
	for {
		_, encoded, err := v.far.Read(ctx)
		if err != nil {
			return err
		}
		owed, isSound := checkFrame(encoded)
		switch {
		case !isSound:
			v.link.cutOff("a frame that cannot be read")
			return nil
		case v.unparsed.Add(int64(owed)) > maxUnparsed:
			v.link.cutOff("endless data")
			return nil
		}
		if err := near.Write(ctx, websocket.MessageBinary, encoded); err != nil {
			return err
		}
		if err := limiter.Wait(ctx); err != nil {
			return err
		}
	}
}

// checkFrame returns how many bytes a view will acknowledge for a frame, and whether any daemon could have sent it.
func checkFrame(encoded []byte) (owed int, isSound bool) {
	received, err := frame.DecodeFromDaemon(encoded)
	if err == nil && len(received.Wrapped) > 0 {
		received, err = frame.DecodeFromDaemon(received.Wrapped)
		if !slices.Contains([]byte{api.FrameReset, api.FrameSize, api.FrameOutput, api.FrameLive}, received.Kind) {
			return 0, false
		}
	}
	switch {
	case err != nil:
		return 0, false
	case received.Kind == api.FrameSize:
		return 0, vt.Size{Cols: received.Cols, Rows: received.Rows}.Valid()
	case received.Kind > api.FrameHistory: // a newer daemon's, which the view passes over
		return 0, len(encoded) <= maxUnknownFrame
	}
	return len(received.Output), true
}
