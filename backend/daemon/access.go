package daemon

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/sys/process"
)

const (
	windowOrigin = "wails://wails"
	// maxTokens retires the tokens of windows long gone; a page that is refused asks for a new one.
	maxTokens = 64
)

// peer is the process at the other end of the unix socket.
type peer struct {
	pid     int
	isOwner bool
}

type peerKey struct{}

func withPeer(ctx context.Context, conn net.Conn) context.Context {
	socket, ok := conn.(*net.UnixConn)
	if !ok {
		return ctx
	}
	pid, uid, err := process.Peer(socket)
	return context.WithValue(ctx, peerKey{}, peer{pid: pid, isOwner: err == nil && uid == os.Getuid()})
}

// peerOf returns the sender of a request, and false for one that came over the loopback port.
func peerOf(r *http.Request) (peer, bool) {
	sender, ok := r.Context().Value(peerKey{}).(peer)
	return sender, ok
}

// access decides who may use the API.
type access struct {
	hosts, origins []string

	mu     sync.Mutex
	tokens []string
}

func newAccess(url, pageOrigin string) *access {
	host := strings.TrimPrefix(url, "http://")
	return &access{hosts: []string{host, strings.Replace(host, "127.0.0.1", "localhost", 1)}, origins: []string{"", windowOrigin, pageOrigin}}
}

func (a *access) issueToken() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	token := rand.Text()
	a.tokens = append(a.tokens[max(0, len(a.tokens)+1-maxTokens):], token)
	return token
}

func (a *access) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch err := a.admit(w.Header(), r); {
		case err != nil:
			writeError(w, err)
		case r.Method == http.MethodOptions:
			w.Header().Set("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
			w.Header().Set("Access-Control-Allow-Headers", "Authorization, Content-Type")
			w.Header().Set("Access-Control-Max-Age", "7200")
			w.WriteHeader(http.StatusNoContent)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (a *access) admit(answer http.Header, r *http.Request) error {
	if sender, onSocket := peerOf(r); onSocket {
		if !sender.isOwner {
			return apierr.New(http.StatusForbidden, "this Heed daemon belongs to another user")
		}
		return nil
	}
	origin := r.Header.Get("Origin")
	switch {
	case !slices.Contains(a.hosts, r.Host):
		return apierr.New(http.StatusForbidden, "the Host %q is not this daemon's", r.Host)
	case !slices.Contains(a.origins, origin):
		return apierr.New(http.StatusForbidden, "pages from %q may not use this daemon", origin)
	case origin != "":
		answer.Set("Access-Control-Allow-Origin", origin)
	}
	// A preflight carries no token, and an activity report carries its terminal's own.
	if r.Method == http.MethodOptions || r.URL.Path == activityPath || a.knows(tokenOf(r)) {
		return nil
	}
	return apierr.New(http.StatusUnauthorized, "the bearer token is missing or wrong")
}

func (a *access) knows(token string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.ContainsFunc(a.tokens, func(issued string) bool { return sameToken(issued, token) })
}

func sameToken(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

func tokenOf(r *http.Request) string {
	if token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok {
		return token
	}
	for protocol := range strings.SplitSeq(r.Header.Get("Sec-WebSocket-Protocol"), ",") {
		if token, ok := strings.CutPrefix(strings.TrimSpace(protocol), api.TokenSubprotocol); ok {
			return token
		}
	}
	return ""
}

func socketOnly(next handler) handler {
	return func(r *http.Request) (any, error) {
		if _, onSocket := peerOf(r); !onSocket {
			return nil, apierr.New(http.StatusForbidden, "%s is served on the unix socket only", r.URL.Path)
		}
		return next(r)
	}
}
