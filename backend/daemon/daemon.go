// Package daemon serves the API and wires the other packages together. It holds
// no rules of its own about bytes, status, hooks or notifications.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gofrs/flock"

	"heed/backend/api"
	"heed/backend/daemon/config"
	"heed/backend/daemon/feed"
	"heed/backend/session/environment"
	"heed/backend/session/loss"
	"heed/backend/session/manager"
	"heed/backend/session/persist"
	"heed/backend/status/monitor"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/store"
	"heed/backend/sys/version"
)

// ErrAlreadyRunning means that another daemon holds these paths.
var ErrAlreadyRunning = errors.New("a Heed daemon is already running")

// Options say where a daemon lives.
type Options struct {
	Paths   store.Paths
	Environ []string
	// CLI is the absolute path of the heed program.
	CLI string
	// Listening is called once clients can connect.
	Listening func()
}

// Daemon is what the features share.
type Daemon struct {
	paths     store.Paths
	url       string
	routes    *http.ServeMux
	access    *access
	feed      *feed.Feed
	problems  *problems
	presence  *presence
	config    *config.File
	hub       *monitor.Hub
	terminals *manager.Manager

	workspaces *workspaces
	saver      *persist.Saver
	losses     loss.Terminals

	// life ends when the daemon is told to stop, and stopped closes when it has.
	life    context.Context
	stop    context.CancelFunc
	stopped chan struct{}
	// streams counts the open WebSockets, which the HTTP server does not wait for.
	streams sync.WaitGroup

	settingsMu    sync.Mutex
	settingsUsers []func(api.Settings)
	afterRestore  []func()
	cleanups      []func()
}

// Run serves until ctx ends or a client stops the daemon.
func Run(ctx context.Context, options Options) error {
	if err := options.Paths.Create(); err != nil {
		return err
	}
	lock := flock.New(options.Paths.Lock)
	if locked, err := lock.TryLock(); err != nil {
		return fmt.Errorf("cannot lock %s: %w", options.Paths.Lock, err)
	} else if !locked {
		return ErrAlreadyRunning
	}
	defer lock.Close()
	defer startLog(options.Paths.Log)()

	listeners, err := listen(ctx, options.Paths.Socket)
	if err != nil {
		return err
	}
	defer listeners.close()
	d := assemble(ctx, options, listeners.url())
	defer d.stop()
	if err := d.start(); err != nil {
		return err
	}
	log.Printf("Heed %s listens on %s", version.Version, options.Paths.Socket)
	drain := listeners.serve(d.access.guard(d.routes))
	options.Listening()

	<-d.life.Done()
	listeners.close()
	for _, cleanup := range slices.Backward(d.cleanups) {
		cleanup()
	}
	_ = lock.Close() // before the stop request is answered, so that its sender can start a new daemon
	close(d.stopped)
	drain()
	d.streams.Wait()
	return nil
}

func assemble(ctx context.Context, options Options, url string) *Daemon {
	d := &Daemon{
		paths: options.Paths, url: url, routes: http.NewServeMux(), feed: feed.New(), hub: monitor.NewHub(), stopped: make(chan struct{}),
		access: newAccess(url, loginenv.Get(options.Environ, "HEED_PAGE_ORIGIN")),
	}
	d.life, d.stop = context.WithCancel(ctx)
	d.problems = &problems{publish: d.feed.Publish}
	d.terminals = manager.New(manager.Options{Hub: d.hub, Publish: d.feed.Publish, Environment: &environment.Builder{
		CLI: options.CLI, Socket: options.Paths.Socket, ActivityURL: url + activityPath,
		ScriptFolder: filepath.Join(options.Paths.State, "shell"), Inherited: loginenv.Clean(options.Environ),
		Captured: func(err error) { d.problems.set("login-environment", err) },
	}})
	d.presence = &presence{viewers: map[*viewer]struct{}{}}
	d.presence.focusChanged = append(d.presence.focusChanged, func(id string, focused bool) {
		if entry := d.terminals.ByID(id); entry != nil {
			entry.Monitor.SetFocused(focused)
		}
	})
	d.onStop(d.terminals.Stop)
	return d
}

// start brings up the features. They stop in the reverse order, and the terminals last.
func (d *Daemon) start() error {
	d.serveDaemon()
	d.serveEvents()
	d.serveTerminals()
	d.serveTabs()
	d.serveClosing()
	d.serveReports()
	d.serveEditor()
	d.serveResume()
	d.serveDoctor(d.startHooks(), d.startNotifications())
	d.startWorkspaces()
	d.startMessages()
	d.startTitles()
	d.startReleasingMemory()
	d.saver = persist.New(d.paths.State, d.terminals, d.problems.set)
	d.onSettings(d.saver.Configure)
	d.onStop(d.saver.Stop)
	if err := d.startSettings(); err != nil {
		return err
	}
	d.saver.Restore()
	for _, next := range d.afterRestore {
		next()
	}
	return nil
}

func (d *Daemon) onStop(cleanup func()) { d.cleanups = append(d.cleanups, cleanup) }

// onRestored calls next once the saved tabs are back, before any client is served.
func (d *Daemon) onRestored(next func()) { d.afterRestore = append(d.afterRestore, next) }

func (d *Daemon) info() api.DaemonInfo {
	terminals, windows := d.feed.Counts()
	return api.DaemonInfo{
		APIVersion: api.Version, Version: version.Version, PID: os.Getpid(), Socket: d.paths.Socket, URL: d.url,
		ConfigPath: d.paths.Config, Home: d.terminals.Environment.Home(), Terminals: terminals, Windows: windows,
	}
}

func (d *Daemon) serveDaemon() {
	d.routes.HandleFunc("/", d.unknownRoute)
	d.handle("GET /api/daemon", func(*http.Request) (any, error) { return d.info(), nil })
	d.handle("POST /api/daemon/stop", func(*http.Request) (any, error) {
		d.stop()
		<-d.stopped
		return noContent, nil
	})
	d.handle("POST /api/page-access", socketOnly(withBody(func(_ *http.Request, request api.PageAccessRequest) (any, error) {
		d.terminals.Environment.SetDesktop(request.DesktopEnv)
		return api.PageAccess{URL: d.url, Token: d.access.issueToken(), APIVersion: api.Version}, nil
	})))
	d.handle("GET /api/problems", func(*http.Request) (any, error) { return d.problems.all(), nil })
	d.handle("DELETE /api/problems/{problem}", func(r *http.Request) (any, error) {
		d.problems.set(r.PathValue("problem"), nil)
		return noContent, nil
	})
}
