package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/process"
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

// daemonLink starts the daemon, opens its first shell, and follows its events for the banners.
// The page has a stream of its own for everything else, and nothing depends on which hears an event first.
type daemonLink struct {
	*client.Client
	environ []string
	// onEvent gets the snapshot of each new stream too.
	onEvent func(api.Event)
	// onShellFailure hears why the first shell did not open. The window is of use without one.
	onShellFailure func(error)

	stopped atomic.Bool
	// hadDaemon is set once a daemon has run. The user may have stopped that one, so another is started only if the page asks.
	hadDaemon atomic.Bool

	// starting is held while a daemon is started or replaced, or given its first shell.
	starting sync.Mutex
	// knownPID is the holder, or the daemon that has none, that needs no first shell any more: the user may close its last terminal.
	knownPID int

	mu       sync.Mutex
	unfollow context.CancelFunc
}

// connect returns once the daemon knows of this window, so that no banner takes another way meanwhile.
func (d *daemonLink) connect(lifetime context.Context, startsAnother bool) (api.PageAccess, error) {
	if startsAnother {
		d.hadDaemon.Store(false)
	}
	if err := d.start(lifetime); err != nil {
		return api.PageAccess{}, err
	}
	ctx, cancel := context.WithTimeout(lifetime, answerPatience)
	defer cancel()
	stream, err := d.windowEvents(ctx)
	if err != nil {
		return api.PageAccess{}, err
	}
	go d.follow(d.replaceFollower(lifetime), stream)
	return d.PageAccess(ctx, api.PageAccessRequest{DesktopEnv: loginenv.Desktop(d.environ)})
}

// windowEvents leaves the banners of requests to the daemon where that can withdraw one and follow its click.
// They stay up for long, and a window that was killed would leave its own up for good.
func (d *daemonLink) windowEvents(ctx context.Context) (*client.EventStream, error) {
	if runtime.GOOS == "linux" {
		return d.WindowEventsWithoutRequests(ctx)
	}
	return d.WindowEvents(ctx)
}

// startEarly does what start does while the toolkit starts, which brings the first prompt sooner.
// No page is there to hear of a failure, so connect tries again and reports it.
func (d *daemonLink) startEarly(lifetime context.Context) {
	d.starting.Lock()
	go func() {
		defer d.starting.Unlock()
		ctx, cancel := context.WithTimeout(lifetime, answerPatience)
		defer cancel()
		if d.startIfAbsent(ctx) == nil {
			_ = d.openFirstShell(ctx)
		}
	}()
}

func (d *daemonLink) start(lifetime context.Context) error {
	d.starting.Lock()
	defer d.starting.Unlock()
	ctx, cancel := context.WithTimeout(lifetime, answerPatience)
	defer cancel()
	if err := d.startIfAbsent(ctx); err != nil {
		return err
	}
	if err := d.openFirstShell(ctx); err != nil {
		d.onShellFailure(err)
	}
	return nil
}

// openFirstShell gives a shell to a daemon that is new to this window and has no terminal.
func (d *daemonLink) openFirstShell(ctx context.Context) error {
	// All windows come to a new daemon at once. Failing the lock, the worst is a second shell.
	turn := flock.New(d.Socket() + ".shell.lock")
	defer turn.Close()
	waiting, cancel := context.WithTimeout(ctx, handoverPatience)
	defer cancel()
	_, _ = turn.TryLockContext(waiting, handoverPause)

	info, err := d.Daemon(ctx)
	if err != nil {
		return err
	}
	pid := cmp.Or(info.HolderPID, info.PID)
	if pid != d.knownPID && info.Terminals == 0 {
		if _, err := d.NewTerminal(ctx, api.NewTerminal{DesktopEnv: loginenv.Desktop(d.environ)}); err != nil {
			return err
		}
	}
	d.knownPID = pid
	return nil
}

func (d *daemonLink) startIfAbsent(ctx context.Context) error {
	_, err := d.Daemon(ctx)
	if errors.Is(err, client.ErrNotRunning) && !d.hadDaemon.Load() {
		if d.stopped.Load() {
			return errQuitting
		}
		_, err = d.runCLI("daemon", "start")
	}
	if err == nil {
		d.hadDaemon.Store(true)
	}
	return err
}

// isStopped reports whether the daemon that ran has stopped, or is stopping.
func (d *daemonLink) isStopped(lifetime context.Context) bool {
	if !d.hadDaemon.Load() {
		return false
	}
	ctx, cancel := context.WithTimeout(lifetime, answerPatience)
	defer cancel()
	err := d.tryStream(ctx)
	return errors.Is(err, client.ErrNotRunning) || errors.Is(err, client.ErrDisconnected)
}

// tryStream tells a daemon that serves from one that is stopping, which still answers plain requests while it saves.
func (d *daemonLink) tryStream(ctx context.Context) error {
	stream, err := d.Events(ctx)
	if err == nil {
		stream.Close()
	}
	return err
}

// await asks again and again, since nothing tells a client that a daemon has begun to listen.
func (d *daemonLink) await(lifetime context.Context) error {
	for {
		if d.tryStream(lifetime) == nil {
			return nil
		}
		select {
		case <-lifetime.Done():
			return errQuitting
		case <-time.After(awaitPause):
		}
	}
}

// startFailure waits for as long as the holder is trying to start a daemon.
func (d *daemonLink) startFailure(lifetime context.Context) string {
	_, err := d.Daemon(lifetime)
	if refused, ok := errors.AsType[*client.Error](err); ok && refused.Status == http.StatusServiceUnavailable {
		return refused.Message
	}
	return ""
}

// restart keeps the page, which sees the daemon go, from starting another meanwhile.
func (d *daemonLink) restart() error {
	d.starting.Lock()
	defer d.starting.Unlock()
	_, err := d.runCLI("daemon", "restart", "--yes")
	return err
}

// runCLI is how daemons are started, since it gives them an environment without the toolkit's additions.
func (d *daemonLink) runCLI(args ...string) (string, error) {
	program, err := findCLI()
	if err != nil {
		return "", err
	}
	command := exec.Command(program, args...)
	command.Env = d.environ
	output, err := command.CombinedOutput()
	said := strings.TrimSpace(string(output))
	if err == nil {
		return said, nil
	}
	if complaint, isOwn := strings.CutPrefix(said, "heed: "); isOwn {
		return "", errors.New(complaint)
	}
	firstLine, _, _ := strings.Cut(said, "\n")
	return "", fmt.Errorf("%s does not work (%s). That has ended none of your programs: install Heed again", program, cmp.Or(firstLine, err.Error()))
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

// follow carries on through restarts, and ends when nobody listens. Starting another daemon is the page's choice.
func (d *daemonLink) follow(ctx context.Context, stream *client.EventStream) {
	for stream != nil {
		opened := time.Now()
		event := api.Event{Type: api.EventSnapshot, Snapshot: &stream.Snapshot}
		var err error
		for ; err == nil; event, err = stream.Next(ctx) {
			d.onEvent(event)
		}
		stream.Close()
		time.Sleep(redialPause - time.Since(opened))
		stream = d.redial(ctx)
	}
}

func (d *daemonLink) redial(ctx context.Context) *client.EventStream {
	for {
		stream, err := d.windowEvents(ctx)
		if err == nil || errors.Is(err, client.ErrNotRunning) || ctx.Err() != nil {
			return stream
		}
		time.Sleep(awaitPause)
	}
}

func findCLI() (string, error) {
	path, err := process.Beside("heed")
	if err != nil {
		return "", fmt.Errorf("%w: install Heed again", err)
	}
	return path, nil
}
