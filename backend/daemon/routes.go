package daemon

import (
	"context"
	"net/http"
	"os"
	"strings"
	"sync"

	"heed/backend/api/apierr"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/store"
)

// activityPath takes a terminal's own token in place of the page's.
const activityPath = "/api/terminal-activity"

// server answers the API's routes by calling the parts.
type server struct {
	*parts

	paths  store.Paths
	url    string
	access *access
	taken  *takenCounts

	distantViews distantViews

	listening *listening

	// life ends when the daemon is to stop or to restart. Its cause says which.
	life    context.Context
	endLife context.CancelCauseFunc
	// stopped closes when the parts have stopped, and unsaved then says what could not be saved.
	stopped chan struct{}
	unsaved error
	// restarting sets successor.
	restarting sync.Once
	successor  string
	// streams counts the open WebSockets, which the HTTP server does not wait for.
	streams sync.WaitGroup
}

func newServer(ctx context.Context, parts *parts, options Options, url string) *server {
	s := &server{
		parts:   parts,
		paths:   options.Paths,
		url:     url,
		access:  newAccess(os.Getuid(), url, loginenv.Get(options.Environ, "HEED_PAGE_ORIGIN"), parts.memos),
		taken:   &takenCounts{memos: parts.memos},
		stopped: make(chan struct{}),
	}
	s.life, s.endLife = context.WithCancelCause(ctx)
	s.listening = newListening(s.handler())
	return s
}

// routes lists every route but the WebSockets. The comments name the files that hold the handlers.
func (s *server) routes() map[string]handler {
	return map[string]handler{
		// end.go
		"POST /api/daemon/stop":    s.stopDaemon,
		"POST /api/daemon/restart": socketOnly(withBody(s.restartDaemon)),

		// routes_daemon.go
		"GET /api/daemon":                s.describeDaemon,
		"POST /api/page-access":          socketOnly(withBody(s.grantPageAccess)),
		"POST /api/raise":                s.raiseWindow,
		"PUT /api/appearance":            withBody(s.setAppearance),
		"GET /api/problems":              s.listProblems,
		"DELETE /api/problems/{problem}": s.dismissProblem,
		"POST /api/themes/import":        withBody(s.importTheme),
		"GET /api/settings":              s.getSettings,
		"PATCH /api/settings":            withBody(s.changeSettings),
		"GET /api/hooks":                 s.listHooks,
		"POST /api/hooks/sync":           s.syncHooks,
		"POST /api/skill/sync":           s.syncSkill,
		"POST /api/notifications/test":   s.testNotifications,
		"POST /api/titles/test":          s.testTitle,
		"POST /api/doctor":               s.runDoctor,

		// routes_terminals.go
		"GET /api/terminals":                      s.listTerminals,
		"POST /api/terminals":                     s.saved(withBody(s.openTerminal)),
		"GET /api/terminals/{id}":                 s.withTerminal(getTerminal),
		"PATCH /api/terminals/{id}":               s.saved(withTerminalAndBody(s, changeTerminal)),
		"POST /api/terminals/{id}/input":          s.withTerminal(typeKeys),
		"GET /api/terminals/{id}/text":            s.withTerminal(readText),
		"GET /api/terminals/{id}/explain":         s.withTerminal(s.explain),
		"POST /api/terminals/{id}/focus":          s.saved(s.withTerminal(s.focus)),
		"POST /api/terminals/{id}/files":          withTerminalAndBody(s, s.findFiles),
		"POST /api/terminals/{id}/edit":           withTerminalAndBody(s, s.openEditor),
		"POST /api/terminals/{id}/edit-in-pane":   withTerminalAndBody(s, s.openEditorInPane),
		"POST /api/terminals/{id}/locate":         withTerminalAndBody(s, s.locateFile),
		"POST /api/terminals/{id}/resume":         s.withTerminal(s.resume),
		"POST /api/terminals/{id}/resume-if-sure": withTerminalAndBody(s, s.resumeIfSure),
		"DELETE /api/terminals/{id}/resume":       s.saved(s.withTerminal(s.declineResume)),
		"POST /api/terminals/{id}/rerun":          s.withTerminal(rerun),
		"DELETE /api/terminals/{id}/rerun":        s.saved(s.withTerminal(declineRerun)),
		"GET /api/ended/{id}":                     s.getEnded,
		"GET /api/glances":                        s.listDashboard,
		"GET /api/layout":                         s.getLayout,
		"PATCH /api/tabs/{tab}":                   s.saved(withBody(s.changeTab)),
		"POST /api/tabs/reopen":                   s.saved(s.reopenTab),
		"POST /api/panes/move":                    s.saved(withBody(s.movePanes)),

		// routes_closing.go
		"GET /api/daemon/losses":         s.daemonLosses,
		"GET /api/terminals/{id}/losses": s.withTerminal(s.terminalLosses),
		"DELETE /api/terminals/{id}":     s.saved(s.withTerminal(s.closeTerminal)),
		"GET /api/tabs/{tab}/losses":     s.tabLosses,
		"DELETE /api/tabs/{tab}":         s.saved(s.closeTab),

		// routes_reports.go
		"POST /api/hook/{agent}/{event}": socketOnly(s.hookEvent),
		"POST /api/report":               socketOnly(withBody(s.scriptReport)),
		"POST " + activityPath:           s.tokenReport,

		// routes_messages.go
		"GET /api/terminals/{id}/messages":     s.withTerminal(s.listMessages),
		"POST /api/terminals/{id}/messages":    withTerminalAndBody(s, s.sendMessage),
		"PUT /api/terminals/{id}/continue":     withTerminalAndBody(s, s.continueAtReset),
		"DELETE /api/terminals/{id}/continue":  s.withTerminal(s.cancelContinuing),
		"GET /api/messages/{message}":          s.getMessage,
		"PATCH /api/messages/{message}":        withBody(s.editMessage),
		"DELETE /api/messages/{message}":       s.cancelMessage,
		"GET /api/messages/{message}/result":   s.awaitMessage,
		"POST /api/messages/{message}/release": s.releaseMessage,
		"PUT /api/messages/{message}/hold":     s.holdMessage,
		"DELETE /api/messages/{message}/hold":  s.unholdMessage,
		"POST /api/messages/{message}/dismiss": s.dismissMessage,

		// routes_answers.go
		"POST /api/waits":                  withBody(s.holdAnswers),
		"POST /api/terminals/{id}/consume": withTerminalAndBody(s, s.consumeAnswer),

		// routes_workspaces.go
		"GET /api/launchers":                          s.listLaunchers,
		"GET /api/workspaces":                         s.listWorkspaces,
		"POST /api/workspaces":                        withBody(s.addWorkspace),
		"GET /api/workspaces/{workspace}":             s.getWorkspace,
		"PATCH /api/workspaces/{workspace}":           withBody(s.changeWorkspace),
		"DELETE /api/workspaces/{workspace}":          s.saved(s.removeWorkspace),
		"POST /api/workspaces/{workspace}/worktrees":  s.saved(withBody(s.addWorktree)),
		"GET /api/workspaces/{workspace}/unsaved":     s.withRemover(worktreeUnsaved),
		"GET /api/workspaces/{workspace}/losses":      s.withRemover(worktreeLosses),
		"DELETE /api/workspaces/{workspace}/worktree": s.saved(s.withRemover(removeWorktree)),
	}
}

// handler serves the routes and the two WebSockets of websockets.go, to the callers that access admits.
func (s *server) handler() http.Handler {
	mux := http.NewServeMux()
	for _, table := range []map[string]handler{s.routes(), s.reviewRoutes(), s.commentRoutes(), s.historyRoutes(), s.mergeRoutes(), s.taskRoutes(), s.hostRoutes(), s.transferRoutes()} {
		for pattern, route := range table {
			mux.Handle(pattern, route)
		}
	}
	mux.HandleFunc("GET /api/events", s.streamEvents)
	mux.HandleFunc("GET /api/terminals/{id}/attach", s.attach)
	s.handleHostStreams(mux)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { refuseUnknownRoute(mux, w, r) })
	return s.access.restrict(mux)
}

func refuseUnknownRoute(mux *http.ServeMux, w http.ResponseWriter, r *http.Request) {
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		if _, pattern := mux.Handler(&http.Request{Method: method, URL: r.URL}); pattern != "/" {
			w.Header().Add("Allow", method)
		}
	}
	if allowed := w.Header().Values("Allow"); len(allowed) > 0 {
		writeError(w, apierr.New(http.StatusMethodNotAllowed, "%s takes %s, not %s", r.URL.Path, strings.Join(allowed, " or "), r.Method))
		return
	}
	writeError(w, apierr.NotFound("this daemon has no route %s; if Heed was just updated, restart the daemon", r.URL.Path))
}
