package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"time"

	"heed/backend/sys/process"
	"heed/backend/sys/store"
)

// startTimeout covers a daemon that restores a thousand terminals on a busy machine.
const startTimeout = time.Minute

// ReadyFlag makes `heed daemon run` close descriptor 3 once it listens, or write there why it cannot.
const ReadyFlag = "ready-fd"

// Default returns a client for the daemon that this process's environment names.
func Default() (*Client, error) {
	if socket := os.Getenv("HEED_SOCKET"); socket != "" && os.Getenv("HEED_HOME") == "" {
		return New(socket), nil
	}
	return own()
}

// own returns a client for where a daemon that this process starts would listen.
func own() (*Client, error) {
	paths, err := store.Locate(os.Getenv)
	if err != nil {
		return nil, err
	}
	return New(paths.Socket), nil
}

// Connect is Default, and first starts the daemon with the program at heedPath if none runs.
func Connect(ctx context.Context, heedPath string) (*Client, error) {
	c, err := Default()
	if err != nil {
		return nil, err
	}
	if _, err = c.Daemon(ctx); !errors.Is(err, ErrNotRunning) {
		return c, err
	}
	// HEED_SOCKET may be left over from a daemon that lived elsewhere.
	if c, err = own(); err != nil {
		return nil, err
	}
	return c, c.start(ctx, heedPath)
}

// start tries again while another daemon holds the lock without listening: it is on its way up, or on its way out.
func (c *Client) start(ctx context.Context, heedPath string) error {
	const firstPause, lastPause = 10 * time.Millisecond, 10 * time.Second
	for pause := firstPause; pause < lastPause; pause *= 2 {
		if err := spawn(heedPath); err != nil {
			return fmt.Errorf("cannot start the Heed daemon: %w", err)
		}
		if _, err := c.Daemon(ctx); !errors.Is(err, ErrNotRunning) {
			return err
		}
		time.Sleep(pause)
	}
	return fmt.Errorf("cannot start the Heed daemon: nothing listens on %s; heed.log in Heed's state folder may say why", c.socket)
}

func spawn(heedPath string) error {
	ready, readyInChild, err := os.Pipe()
	if err != nil {
		return err
	}
	defer ready.Close()
	// The daemon outlives its starter, so no context ends it.
	daemon := process.Detached(context.Background(), heedPath, "daemon", "run", "--"+ReadyFlag)
	daemon.ExtraFiles = []*os.File{readyInChild}
	err = daemon.Start()
	readyInChild.Close()
	if err != nil {
		return err
	}
	go func() { _ = daemon.Wait() }()
	_ = ready.SetReadDeadline(time.Now().Add(startTimeout))
	complaint, err := io.ReadAll(ready)
	if len(complaint) > 0 {
		return errors.New(strings.TrimSpace(string(complaint)))
	}
	return err
}

func nobodyListens(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED)
}
