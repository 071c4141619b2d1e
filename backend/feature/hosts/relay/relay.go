// Package relay is the far end of a link: `heed link`, which ssh starts on a host. It joins streams to that host's
// daemon, and serves the few routes that are about the machine and not its terminals, whatever that daemon's version.
// It lasts as long as the link, and nothing on the host depends on it.
package relay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"heed/backend/api/client"
	"heed/backend/feature/hosts/mux"
	"heed/backend/feature/hosts/upload"
	"heed/backend/sys/store"
)

// Options describe one run of the relay.
type Options struct {
	// Program is this heed, and Copy where a viewer puts its copy of heed.
	Program, Copy string
	// Fence starts the line that tells the viewer that the streams begin.
	Fence string
}

type relay struct {
	Options

	paths   store.Paths
	uploads *upload.Receiver
}

// Run starts the daemon if none runs, and serves on the standard streams until the link ends.
func Run(ctx context.Context, options Options) error {
	paths, err := store.Locate(os.Getenv)
	if err != nil {
		return err
	}
	if err := errors.Join(paths.Create(), leaveViewersDesktop(paths)); err != nil {
		return err
	}
	daemon, err := client.Connect(ctx, options.Program)
	if _, isRefusal := errors.AsType[*client.Error](err); err != nil && !isRefusal { // an update may mend a daemon that cannot start
		return err
	}

	// A write to a link that has dropped must only fail. By default it would end the relay before that has tidied up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, end := context.WithCancel(ctx)
	defer end()
	own := newStreams(ctx)
	uploads := &upload.Receiver{Folder: filepath.Join(paths.State, "uploads")}
	go uploads.Tidy(time.Now())
	defer uploads.Abandon() // the server does not wait for a WebSocket
	server := &http.Server{Handler: (&relay{options, paths, uploads}).routes(), BaseContext: func(net.Listener) context.Context { return ctx }}
	go func() { _ = server.Serve(own) }()
	defer func() {
		end()
		tidying, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyPatience)
		defer cancel()
		_ = server.Shutdown(tidying)
	}()

	fmt.Printf("\n%s linked\n", options.Fence)
	return mux.Serve(standardStreams{os.Stdin, os.Stdout}, func(target mux.Target, stream net.Conn) {
		if target == mux.ToRelay {
			own.add(stream)
		} else if socket, err := new(net.Dialer).DialContext(ctx, "unix", daemon.Socket()); err == nil {
			mux.Join(stream, socket)
		} else {
			_ = stream.Close()
		}
	})
}

// leaveViewersDesktop keeps the viewer's screen from all that the relay starts. A forwarded ssh agent has a
// new socket at each login, so they get a link to the latest.
func leaveViewersDesktop(paths store.Paths) error {
	err := errors.Join(os.Unsetenv("DISPLAY"), os.Unsetenv("WAYLAND_DISPLAY"), os.Unsetenv("XAUTHORITY"))
	agent, stable := os.Getenv("SSH_AUTH_SOCK"), filepath.Join(paths.State, "ssh-agent")
	if agent == "" || agent == stable {
		return err
	}
	_ = os.Remove(stable)
	if os.Symlink(agent, stable) != nil {
		return err
	}
	return errors.Join(err, os.Setenv("SSH_AUTH_SOCK", stable))
}

type standardStreams struct {
	io.Reader
	io.WriteCloser
}
