package hosts

import (
	"context"
	"net/http"

	"github.com/coder/websocket"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/feature/hosts/verbs"
)

// Verb is one `heed --host` command's connection to a host's relay. Package verbs says what it carries.
type Verb struct{ far *websocket.Conn }

// OpenVerb opens a relay's route for verbs, which is given with its query.
func (s *Service) OpenVerb(ctx context.Context, name, route string) (Verb, error) {
	link, err := s.Link(name, api.CapabilityVerbs)
	if err != nil {
		return Verb{}, err
	}
	far, response, err := websocket.Dial(ctx, baseURL+route, &websocket.DialOptions{HTTPClient: link, Subprotocols: []string{api.Subprotocol}})
	if response != nil && response.StatusCode >= http.StatusBadRequest {
		defer response.Body.Close()
		return Verb{}, refusal(name, response)
	} else if err != nil {
		return Verb{}, apierr.New(http.StatusBadGateway, "%s did not answer, so nothing was done", name)
	}
	far.SetReadLimit(verbs.MaxFrame)
	return Verb{far}, nil
}

// Close ends the command, if it still runs.
func (v Verb) Close() { _ = v.far.CloseNow() }

// Serve passes messages both ways until either end goes.
func (v Verb) Serve(ctx context.Context, near *websocket.Conn) {
	near.SetReadLimit(api.MaxInput)
	go func() {
		defer v.Close()
		passMessages(ctx, v.far, near)
	}()
	passMessages(ctx, near, v.far)
}

// passMessages reads on after a failed write, since the other direction may still hold the exit code.
func passMessages(ctx context.Context, to, from *websocket.Conn) {
	for {
		kind, message, err := from.Read(ctx)
		if err != nil {
			return
		}
		_ = to.Write(ctx, kind, message)
	}
}
