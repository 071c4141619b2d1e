package hooksync_test

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"heed/backend/api"
	"heed/backend/feature/hooksync"
	"heed/backend/session/manager"
	"heed/backend/status/agent"
	"heed/backend/status/hooks"
	"heed/backend/sys/memo"
	"heed/backend/testkit"
)

// fixture is a service on a scratch home with Claude Code's folder in it. The user's shell answers once shellReady closes.
type fixture struct {
	*hooksync.Service

	endLife      context.CancelFunc
	shellReady   chan struct{}
	refreshes    atomic.Int32
	settingsFile string
}

func newFixture(t *testing.T) *fixture {
	home := t.TempDir()
	testkit.Must(t, os.Mkdir(filepath.Join(home, ".claude"), 0o700))
	life, endLife := context.WithCancel(t.Context())
	f := &fixture{endLife: endLife, shellReady: make(chan struct{}), settingsFile: filepath.Join(home, ".claude", "settings.json")}
	f.Service = hooksync.New(life, hooksync.Options{
		Installer: hooks.NewManager(filepath.Join(home, "receipts.json"), agent.HookAgents()),
		Environ: func() []string {
			f.refreshes.Add(1)
			<-f.shellReady
			return []string{"HOME=" + home, "PATH=" + home}
		},
		Publish: func([]api.HookStatus) {},
		Report:  func(string, error) {},
		Memos:   memo.InMemory(),
	})
	return f
}

func (f *fixture) isInstalled() bool {
	_, err := os.Stat(f.settingsFile)
	return err == nil
}

func TestRefreshesThatWaitJoinIntoOneThatKeepsTheirWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.Configure(hooksync.Wanted{})
		synctest.Wait()
		f.Configure(hooksync.Wanted{Enabled: true})
		for i := range 1000 {
			f.TerminalChanged(manager.Change{Terminal: api.Terminal{Agent: "claude", ConversationID: strconv.Itoa(i)}})
		}
		close(f.shellReady)
		synctest.Wait()
		if f.refreshes.Load() != 2 || !f.isInstalled() {
			t.Errorf("after %d refreshes, installed = %v", f.refreshes.Load(), f.isInstalled())
		}
	})
}

func TestAStoppedServiceStillAnswersAndWritesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.Configure(hooksync.Wanted{Enabled: true})
		f.endLife()
		f.Stop()
		close(f.shellReady)
		var hasAnswered atomic.Bool
		go func() {
			_, _ = f.Sync()
			hasAnswered.Store(true)
		}()
		synctest.Wait()
		if !hasAnswered.Load() {
			t.Error("a request that came as the daemon stopped is not answered")
		}
		if f.isInstalled() {
			t.Error("hooks were installed after the stop")
		}
	})
}

// successor is the next daemon's service, whose shell is ready.
func (f *fixture) successor(t *testing.T, change func(*hooksync.Options)) *hooksync.Service {
	options := f.Options
	options.Environ = func() []string { return []string{"HOME=" + filepath.Dir(filepath.Dir(f.settingsFile))} }
	change(&options)
	return hooksync.New(t.Context(), options)
}

func TestARemovalThatWasDueAtARestartIsDoneByTheNextDaemon(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.Configure(hooksync.Wanted{Enabled: true})
		f.shellReady <- struct{}{}
		synctest.Wait()
		f.Configure(hooksync.Wanted{})
		synctest.Wait()
		f.endLife()
		f.Stop()
		close(f.shellReady)
		synctest.Wait()
		if !f.isInstalled() {
			t.Fatal("the removal was not cut off")
		}
		f.successor(t, func(*hooksync.Options) {}).Configure(hooksync.Wanted{})
		synctest.Wait()
		if left := f.Memos.Names(""); f.isInstalled() || len(left) > 0 {
			t.Errorf("installed = %v, with the memos %q", f.isInstalled(), left)
		}
	})
}

func TestAPanicCostsOneRefreshAndRaisesAProblem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		var problems []string
		service := f.successor(t, func(options *hooksync.Options) {
			options.Publish = func([]api.HookStatus) { panic("a bug") }
			options.Report = func(problem string, cause error) {
				if cause != nil {
					problems = append(problems, problem)
				}
			}
		})
		service.Configure(hooksync.Wanted{})
		synctest.Wait()
		service.Configure(hooksync.Wanted{Enabled: true})
		synctest.Wait()
		if len(problems) != 1 || !f.isInstalled() {
			t.Errorf("installed = %v, with the problems %q", f.isInstalled(), problems)
		}
	})
}
