package dashboard_test

import (
	"sync/atomic"
	"testing"

	"heed/backend/api"
	"heed/backend/feature/dashboard"
	"heed/backend/session/environment"
	"heed/backend/session/manager"
	"heed/backend/status/monitor"
	"heed/backend/sys/git"
	"heed/backend/sys/memo"
	"heed/backend/testkit"
)

func TestATerminalOnADeadMountCostsTheDashboardOnlyItsBranch(t *testing.T) {
	dead, live := git.RealPath(t.TempDir()), git.RealPath(t.TempDir())
	builder := &environment.Builder{Inherited: []string{"HOME=" + live, "PATH=/usr/bin:/bin", "SHELL=/bin/sh"}, Captured: func(error) {}}
	builder.SetShell(t.Context(), "")
	terminals := manager.New(manager.Options{Environment: builder, Hub: monitor.NewHub(), Publish: func(...api.Event) {}})
	t.Cleanup(terminals.Stop)
	service := dashboard.New(terminals, func(folder string) string {
		if folder == dead {
			<-t.Context().Done()
		}
		return "main"
	}, memo.InMemory())
	for _, folder := range []string{dead, live} {
		_, err := terminals.Open(api.NewTerminal{Cwd: folder, Command: []string{"cat"}})
		testkit.Must(t, err)
	}

	var answer atomic.Pointer[[]api.Glance]
	go func() { answer.Store(new(service.List())) }()
	testkit.Eventually(t, "the dashboard answers", func() bool { return answer.Load() != nil })
	if list := *answer.Load(); len(list) != 2 || list[0].Branch != "" || list[1].Branch != "main" {
		t.Errorf("got %+v", list)
	}
}
