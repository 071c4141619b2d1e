package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"heed/backend/sys/process"
)

// Restart replaces the daemon with the program at heedPath, and resumes the agents that ran in it.
// Those that Heed is in doubt about keep their offer. That program does the work, in a session
// of its own, so the caller may run in one of the terminals that end.
func (c *Client) Restart(ctx context.Context, heedPath string) error {
	if err := c.checkReplaceable(); err != nil {
		return err
	}
	if _, err := c.Daemon(ctx); err != nil {
		return err
	}
	// Once begun it is carried through, since half of it would leave no daemon.
	restart := process.Detached(context.WithoutCancel(ctx), heedPath, "daemon", "restart", "--yes")
	restart.Env = append(os.Environ(), "HEED_TERMINAL_ID=", "HEED_SOCKET="+c.socket)
	output, err := restart.CombinedOutput()
	if err != nil {
		complaint := strings.TrimPrefix(strings.TrimSpace(string(output)), "heed: ")
		return errors.New(cmp.Or(complaint, err.Error()))
	}
	return nil
}

// Replace stops the daemon and starts the program at heedPath in its place. Unlike Restart, it resumes no agent.
func (c *Client) Replace(ctx context.Context, heedPath string) error {
	if err := c.checkReplaceable(); err != nil {
		return err
	}
	if err := c.Stop(ctx); err != nil {
		return err
	}
	return c.start(ctx, heedPath)
}

// checkReplaceable refuses if a daemon that this process starts would keep its files elsewhere.
func (c *Client) checkReplaceable() error {
	next, err := own()
	if err != nil {
		return err
	}
	if next.socket != c.socket {
		return fmt.Errorf("nothing was done: a daemon started from here would use %s, not %s, and lack your tabs; run `heed daemon stop`, and open Heed as usual", next.socket, c.socket)
	}
	return nil
}
