package daemon

import (
	"encoding/json"
	"net/http"
	"os"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/daemon/config"
	"heed/backend/sys/version"
)

// desktopKey's memo holds DISPLAY and the like from the latest window.
const desktopKey = "desktop.1"

func (s *server) info() api.DaemonInfo {
	terminals, windows := s.events.Counts()
	return api.DaemonInfo{
		APIVersion: api.Version, Version: version.Version, PID: os.Getpid(), Socket: s.paths.Socket, URL: s.url,
		ConfigPath: s.paths.Config, Home: s.terminals.Environment.Home(), Terminals: terminals, Windows: windows, HolderPID: s.holder.HolderPID,
	}
}

func (s *server) describeDaemon(*http.Request) (any, error) { return s.info(), nil }

func (s *server) grantPageAccess(_ *http.Request, request api.PageAccessRequest) (any, error) {
	s.terminals.Environment.SetDesktop(request.DesktopEnv)
	s.memos.Keep(desktopKey, request.DesktopEnv)
	s.viewed.set(false)
	s.hosts.RetryLogins()
	s.standing.check()
	return api.PageAccess{URL: s.url, Token: s.access.issueToken(), APIVersion: api.Version}, nil
}

func (s *server) raiseWindow(*http.Request) (any, error) {
	s.events.Publish(api.Event{Type: api.EventSelect})
	return noContent, nil
}

func (s *server) setAppearance(_ *http.Request, appearance api.Appearance) (any, error) {
	s.terminals.SetAppearance(appearance)
	return noContent, nil
}

func (s *server) listProblems(*http.Request) (any, error) { return s.problems.all(), nil }

func (s *server) dismissProblem(r *http.Request) (any, error) {
	s.problems.set(r.PathValue("problem"), nil)
	return noContent, nil
}

func (s *server) getSettings(*http.Request) (any, error) { return s.config.Settings(), nil }

func (s *server) changeSettings(_ *http.Request, patch map[string]json.RawMessage) (any, error) {
	environment := s.terminals.Environment
	if err := config.CheckOnMachine(patch, s.config.Settings(), environment.Inherited, environment.Login); err != nil {
		return nil, apierr.Invalid("%w", err)
	}
	settings, err := s.config.Update(patch)
	if err != nil {
		return nil, apierr.Invalid("%w", err)
	}
	return settings, nil
}

func (s *server) listHooks(*http.Request) (any, error) { return s.hooks.Statuses(), nil }

func (s *server) syncHooks(*http.Request) (any, error) { return s.hooks.Sync() }

func (s *server) syncSkill(*http.Request) (any, error) { return s.hooks.SyncSkill() }

func (s *server) testNotifications(r *http.Request) (any, error) {
	return s.notifier.Test(r.Context()), nil
}

func (s *server) testTitle(r *http.Request) (any, error) {
	ctx, release := s.untilStop(r)
	defer release()
	return s.titles.Test(ctx, s.config.Settings()), nil
}

func (s *server) runDoctor(r *http.Request) (any, error) {
	return s.doctor.Run(r.Context(), s.info(), r.URL.Query().Get("version")), nil
}
