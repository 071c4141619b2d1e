package hosts

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/feature/hosts/carrier"
	"heed/backend/feature/hosts/mux"
	"heed/backend/feature/hosts/relay"
	"heed/backend/sys/text"
)

const (
	// baseURL only fills the Host header: every request goes over the link.
	baseURL = "http://host"
	// maxSmallAnswer bounds headers, failures and the relay's own answers.
	maxSmallAnswer = 64 << 10
	// clockTolerance is the least difference of two clocks that counts. A smaller one may be only the link's delay.
	clockTolerance = 2 * time.Second
)

// DaemonCapabilities lists what this daemon can do as a host.
func DaemonCapabilities() []api.Capability {
	return []api.Capability{api.CapabilityCalls, api.CapabilityPositions}
}

// Capabilities lists all that this Heed can do as a host.
func Capabilities() []api.Capability { return append(DaemonCapabilities(), relay.Capabilities()...) }

// link is one login's streams to a host.
type link struct {
	name string
	// id names the link's event stream to the host, and after that of the link which it follows, if any.
	id, after string
	http      *http.Client
	// life ends with the reason why the link did.
	life context.Context
	end  context.CancelCauseFunc

	// These are set by greet.
	relayCapabilities []api.Capability
	clockAhead        time.Duration
	// events is replaced when the host's daemon is.
	events *eventStream
	// isStopAsked is set once this link has carried a request to stop that daemon.
	isStopAsked atomic.Bool
}

// newLink takes over a carrier whose relay has started.
func newLink(name, after string, carried *carrier.Carrier) (*link, error) {
	near, err := mux.NewNear(carried)
	if err != nil {
		return nil, err
	}
	l := &link{name: name, id: rand.Text(), after: after}
	l.life, l.end = context.WithCancelCause(context.Background())
	l.http = &http.Client{
		Transport:     byPath{daemon: transport(near, mux.ToDaemon), relay: transport(near, mux.ToRelay)},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	context.AfterFunc(l.life, near.Close)
	go func() {
		err := near.Wait()
		lost := carried.Lost()
		switch {
		case errors.Is(err, mux.ErrJunk):
			l.cutOff(err.Error())
		case errors.Is(err, mux.ErrSilent) && carrier.StateAfter(lost) == api.HostConnecting:
			l.end(carrier.Fail(api.HostConnecting, "%s stopped answering. Heed connects again when the network is back", name))
		default:
			l.end(lost)
		}
	}()
	return l, nil
}

// transport keeps no connection, since a new stream costs no round trip.
func transport(near mux.Near, target mux.Target) *http.Transport {
	return &http.Transport{
		DialContext:       func(context.Context, string, string) (net.Conn, error) { return near.Open(target) },
		DisableKeepAlives: true, DisableCompression: true, MaxResponseHeaderBytes: maxSmallAnswer,
	}
}

type byPath struct{ daemon, relay http.RoundTripper }

func (b byPath) RoundTrip(request *http.Request) (*http.Response, error) {
	if strings.HasPrefix(request.URL.Path, "/link/") {
		return b.relay.RoundTrip(request)
	}
	return b.daemon.RoundTrip(request)
}

func (l *link) close() { l.end(nil) }

// cutOff ends the link to a host that has sent what no Heed would. Only the user connects it again.
func (l *link) cutOff(what string) { l.end(cutOff(l.name, what)) }

func cutOff(name, what string) error {
	return carrier.Fail(api.HostError, "%s sent %s, and was cut off. If you trust that machine, update Heed on it and connect again", name, what)
}

// explain prefers the reason why the link ended to an error that follows from it, and gives that a moment to be known.
func (l *link) explain(ctx context.Context, err error) error {
	select {
	case <-l.life.Done():
		return context.Cause(l.life)
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(time.Second):
		return err
	}
}

func (l *link) greet(ctx context.Context) error {
	var hello relay.Hello
	asked := time.Now()
	if err := l.call(ctx, http.MethodGet, "/link/hello", &hello); err != nil {
		return err
	}
	l.relayCapabilities = hello.Capabilities
	halfTrip := time.Since(asked) / 2
	if ahead := hello.Now.Sub(asked.Add(halfTrip)); ahead.Abs() > clockTolerance+halfTrip {
		l.clockAhead = ahead.Round(time.Second)
	}
	return nil
}

func (l *link) lacks(snapshot *api.Snapshot) []api.Capability {
	return slices.DeleteFunc(Capabilities(), func(capability api.Capability) bool {
		return slices.Contains(l.relayCapabilities, capability) || slices.Contains(snapshot.Capabilities, capability)
	})
}

// call makes a request with a small answer, which it decodes into result unless that is nil.
func (l *link) call(ctx context.Context, method, route string, result any) error {
	return l.send(ctx, method, route, nil, result)
}

func (l *link) send(ctx context.Context, method, route string, body io.Reader, result any) error {
	request, err := http.NewRequestWithContext(ctx, method, baseURL+route, body)
	if err != nil {
		return err
	}
	response, err := l.http.Do(request)
	if err != nil {
		return l.unanswered(ctx)
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return refusal(l.name, response)
	}
	if result != nil && json.NewDecoder(io.LimitReader(response.Body, maxSmallAnswer)).Decode(result) != nil {
		return l.explain(ctx, cutOff(l.name, mux.ErrJunk.Error()))
	}
	return nil
}

func (l *link) unanswered(ctx context.Context) error {
	cause := l.explain(ctx, errors.New("its daemon went away"))
	if ctx.Err() != nil {
		return cause
	}
	return apierr.New(http.StatusBadGateway, "%s did not answer, and may or may not have done what was asked: %w", l.name, cause)
}

// refusal is a host's failure as this daemon's own, in plain text.
func refusal(name string, response *http.Response) error {
	var failure api.Failure
	_ = json.NewDecoder(io.LimitReader(response.Body, maxSmallAnswer)).Decode(&failure)
	if failure.Error == "" || response.StatusCode < http.StatusBadRequest {
		return apierr.New(http.StatusBadGateway, "%s answered with status %d", name, response.StatusCode)
	}
	return apierr.New(response.StatusCode, "%s", text.PrintableLines(failure.Error))
}
