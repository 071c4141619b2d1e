package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/sys/loginenv"
)

const (
	// answerPatience is how long a running daemon may stay silent before the page is told so.
	answerPatience = 30 * time.Second
	// redialPause keeps a daemon that drops every stream from being dialled in a tight loop.
	redialPause = 100 * time.Millisecond
	// awaitPause is how often a window with no daemon looks for one.
	awaitPause = 250 * time.Millisecond
)

var errQuitting = errors.New("the window is closing")

// daemonLink starts the daemon and follows its events.
type daemonLink struct {
	*client.Client
	environ []string
	// onEvent gets the snapshot of each new stream too.
	onEvent func(api.Event)

	stopped  atomic.Bool
	starting sync.Mutex

	mu       sync.Mutex
	unfollow context.CancelFunc
}

// connect returns once the daemon knows of this window, so that no banner takes another way meanwhile.
func (d *daemonLink) connect(lifetime context.Context) (api.PageAccess, error) {
	if err := d.start(lifetime); err != nil {
		return api.PageAccess{}, err
	}
	ctx, cancel := context.WithTimeout(lifetime, answerPatience)
	defer cancel()
	stream, err := d.WindowEvents(ctx)
	if err != nil {
		return api.PageAccess{}, err
	}
	go d.follow(d.replaceFollower(lifetime), stream)
	return d.PageAccess(ctx, api.PageAccessRequest{DesktopEnv: loginenv.Desktop(d.environ)})
}

// getAhead starts the daemon and a first shell while the toolkit starts. The page waits
// for it, and then asks for whatever is still missing, so it is the one to report a failure.
func (d *daemonLink) getAhead(lifetime context.Context) {
	d.starting.Lock()
	go func() {
		defer d.starting.Unlock()
		ctx, cancel := context.WithTimeout(lifetime, answerPatience)
		defer cancel()
		_ = d.startIfAbsent(ctx)
		if info, err := d.Daemon(ctx); err == nil && info.Terminals == 0 {
			_, _ = d.NewTerminal(ctx, api.NewTerminal{DesktopEnv: loginenv.Desktop(d.environ)})
		}
	}()
}

func (d *daemonLink) start(lifetime context.Context) error {
	d.starting.Lock()
	defer d.starting.Unlock()
	ctx, cancel := context.WithTimeout(lifetime, answerPatience)
	defer cancel()
	return d.startIfAbsent(ctx)
}

func (d *daemonLink) startIfAbsent(ctx context.Context) error {
	if _, err := d.Daemon(ctx); !errors.Is(err, client.ErrNotRunning) {
		return err
	}
	if d.stopped.Load() {
		return errQuitting
	}
	return d.runCLI("daemon", "start")
}

// await asks again and again, since nothing tells a client that a daemon has begun to listen.
func (d *daemonLink) await(lifetime context.Context) error {
	for {
		if _, err := d.Daemon(lifetime); err == nil {
			return nil
		}
		select {
		case <-lifetime.Done():
			return errQuitting
		case <-time.After(awaitPause):
		}
	}
}

// restart keeps the page, which sees the daemon go, from starting another meanwhile.
func (d *daemonLink) restart() error {
	d.starting.Lock()
	defer d.starting.Unlock()
	return d.runCLI("daemon", "restart", "--yes")
}

// runCLI is how daemons are started, since it gives them an environment without the toolkit's additions.
func (d *daemonLink) runCLI(args ...string) error {
	program, err := findCLI()
	if err != nil {
		return err
	}
	command := exec.Command(program, args...)
	command.Env = d.environ
	output, err := command.CombinedOutput()
	if complaint := strings.TrimSpace(string(output)); err != nil && complaint != "" {
		return errors.New(complaint)
	}
	return err
}

// stop ends the daemon for good: the page, which sees it go, must not bring it back.
func (d *daemonLink) stop(ctx context.Context) error {
	d.stopped.Store(true)
	if err := d.Stop(ctx); err != nil && !errors.Is(err, client.ErrNotRunning) {
		d.stopped.Store(false)
		return err
	}
	return nil
}

func (d *daemonLink) replaceFollower(lifetime context.Context) context.Context {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.unfollow != nil {
		d.unfollow()
	}
	ctx, cancel := context.WithCancel(lifetime)
	d.unfollow = cancel
	return ctx
}

// follow ends when the daemon is gone. Starting another is the page's choice.
func (d *daemonLink) follow(ctx context.Context, stream *client.EventStream) {
	for {
		event := api.Event{Type: api.EventSnapshot, Snapshot: &stream.Snapshot}
		var err error
		for ; err == nil; event, err = stream.Next(ctx) {
			d.onEvent(event)
		}
		stream.Close()
		time.Sleep(redialPause)
		if stream, err = d.WindowEvents(ctx); err != nil {
			return
		}
	}
}

// findCLI prefers the heed beside this program, which was installed with it.
func findCLI() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if target, err := filepath.EvalSymlinks(self); err == nil {
		self = target
	}
	for _, candidate := range []string{filepath.Join(filepath.Dir(self), "heed"), "heed"} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("the program heed is neither in %s nor on PATH: install Heed again", filepath.Dir(self))
}
