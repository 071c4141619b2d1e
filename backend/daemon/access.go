package daemon

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"slices"
	"strings"
	"sync"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/sys/memo"
)

const (
	windowOrigin = "wails://wails"
	// maxTokens retires the tokens of windows long gone; a page that is refused asks for a new one.
	maxTokens = 64
	tokensKey = "page-tokens.1"
)

// access decides who may use the API.
type access struct {
	// owner is the only user who may call on the socket.
	owner int
	// hosts and origins are the values of those headers that the loopback port accepts.
	hosts, origins []string
	memos          *memo.Store

	mu     sync.Mutex
	tokens []string
}

func newAccess(owner int, url, pageOrigin string, memos *memo.Store) *access {
	host := strings.TrimPrefix(url, "http://")
	a := &access{
		memos:   memos,
		owner:   owner,
		hosts:   []string{host, strings.Replace(host, "127.0.0.1", "localhost", 1)},
		origins: []string{"", windowOrigin, pageOrigin},
	}
	memos.Recall(tokensKey, &a.tokens)
	return a
}

func (a *access) issueToken() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	token := rand.Text()
	a.tokens = append(a.tokens[max(0, len(a.tokens)+1-maxTokens):], token)
	a.memos.Keep(tokensKey, a.tokens)
	return token
}

// restrict passes on only the requests that are admitted, and answers preflights itself.
func (a *access) restrict(next http.Handler) http.Handler {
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
		if sender.err != nil || sender.uid != a.owner {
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
