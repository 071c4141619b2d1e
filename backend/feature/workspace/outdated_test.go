package workspace_test

import (
	"context"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"strings"
	"testing"

	"heed/backend/testkit"
	"heed/backend/testkit/gittest"
)

// outdate puts a daemon in front that gives no accounts, and that removes a worktree without a look at what it holds.
func (s *shop) outdate() {
	// It has a folder of its own, since the real daemon would put back a socket that was moved.
	own, state := s.Env, s.Paths().State
	testkit.WithEnv("HEED_HOME=" + s.Home + "/outdated")(s.Daemon)
	testkit.Must(s.t, s.Paths().Create())
	testkit.Must(s.t, os.Symlink(state+"/workspaces.json", s.StatePath("workspaces.json")))
	socket := s.Paths().Socket
	listener, err := new(net.ListenConfig).Listen(s.t.Context(), "unix", socket)
	testkit.Must(s.t, err)
	proxy := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host = "http", "heed"
			if r.In.Method == http.MethodDelete {
				r.Out.URL.RawQuery = "force=1"
			}
			if strings.HasSuffix(r.In.URL.Path, "/losses") {
				r.Out.URL.Path += "-unknown"
			}
		},
		Transport: &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", s.Client.Socket())
		}},
	}
	server := &http.Server{Handler: proxy, ReadHeaderTimeout: testkit.Patience}
	go func() { _ = server.Serve(listener) }()
	s.t.Cleanup(func() {
		testkit.Must(s.t, server.Close())
		s.Env = own
	})
}

func TestAnOutdatedDaemonRemovesOnlyAWorktreeWithNothingAtRisk(t *testing.T) {
	s := openShop(t)
	id, folder := s.worktree("topic")
	s.start(id, "exec sleep 777")
	gittest.Script(t, folder, "echo .env > ../../shop/.git/info/exclude; touch .env; git commit -q --allow-empty -m Unmerged")
	s.outdate()
	s.refused([]string{"workspace", "worktree", "rm", "topic"}, "sleep 777", ".env", "Unmerged", "--yes")
	s.heed("close", id)
	gittest.Script(t, folder, "rm .env; git -C ../../shop merge -q topic")
	s.heed("workspace", "worktree", "rm", "topic")
	s.checkNothingIsLeft(s.root)
}
