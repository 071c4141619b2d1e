//go:build linux

package hosts

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"

	"heed/backend/testkit"
)

// console is a run of heed in a terminal, where it can ask.
type console struct {
	t        *testing.T
	command  *exec.Cmd
	terminal *os.File
	drained  chan struct{}
	// answered is how much had been shown at the last answer.
	answered int

	mu    sync.Mutex
	shown strings.Builder
}

func (l laptop) console(args ...string) *console {
	l.t.Helper()
	c := &console{t: l.t, command: l.Command(args...), drained: make(chan struct{})}
	var err error
	c.terminal, err = pty.Start(c.command)
	testkit.Must(l.t, err)
	l.t.Cleanup(func() { _, _, _ = c.command.Process.Kill(), c.command.Wait(), c.terminal.Close() })
	go func() {
		defer close(c.drained)
		for buffer := make([]byte, 4096); ; {
			n, err := c.terminal.Read(buffer)
			if err != nil {
				return
			}
			c.mu.Lock()
			c.shown.Write(buffer[:n])
			c.mu.Unlock()
		}
	}()
	return c
}

func (c *console) screen() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.shown.String()
}

func (c *console) hasEnded() bool {
	select {
	case <-c.drained:
		return true
	default:
		return false
	}
}

// answer waits for a question, and types keys.
func (c *console) answer(question, keys string) {
	c.t.Helper()
	var screen string
	awaitValue(c.t, "heed asks "+question, &screen, func() bool {
		hasEnded := c.hasEnded()
		screen = c.screen()
		return hasEnded || strings.Contains(screen[c.answered:], question)
	})
	c.answered = len(screen)
	if _, err := c.terminal.WriteString(keys); err != nil || c.hasEnded() && !strings.Contains(screen, question) {
		c.t.Fatalf("heed ended without asking %q:\n%s", question, screen)
	}
}

// succeeds waits for the end, and returns all that was shown.
func (c *console) succeeds() string {
	c.t.Helper()
	return c.ends(true)
}

func (c *console) fails() string {
	c.t.Helper()
	return c.ends(false)
}

func (c *console) ends(isWell bool) (screen string) {
	c.t.Helper()
	awaitValue(c.t, "heed ends", &screen, func() bool {
		hasEnded := c.hasEnded()
		screen = c.screen()
		return hasEnded
	})
	if err := c.command.Wait(); (err == nil) != isWell {
		c.t.Fatalf("%s ended with %v:\n%s", c.command, c.command.ProcessState, screen)
	}
	return screen
}
