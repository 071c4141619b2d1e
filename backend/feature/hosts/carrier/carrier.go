// Package carrier runs the command that carries a link, usually the user's own ssh, and gets `heed link` going at its far end:
// it passes on the login's questions, probes the host, and copies heed there. One login serves all of it.
// It stores nothing, and knows nothing of what the link then carries.
package carrier

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"heed/backend/api"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/process"
	"heed/backend/sys/pty"
)

// How long a carrier may make no progress before there is a link. The time that the user takes to answer does not count.
const (
	patience = 20 * time.Second
	// attendedPatience leaves time to touch a key, or to approve a login on a phone.
	attendedPatience = 60 * time.Second
)

// User shows a step, and waits for the answer if it asks for one.
type User func(api.SetupStep) (api.SetupAnswer, error)

// Options say how to start a carrier.
type Options struct {
	// Name is the host's, for messages.
	Name    string
	Route   Route
	Environ []string
	// User is nil if nobody can be asked. A question then ends the carrier.
	User User
}

// Carrier is a running carrier. After Link, it reads and writes the link.
type Carrier struct {
	options Options
	// program is the carrier's short name.
	program string
	fence   string

	in     *os.File
	out    *bufio.Reader
	stderr *transcript
	// lastSkipped is the last line before an answer, such as why the account has no shell.
	lastSkipped string

	// life ends with the reason why the carrier was ended.
	life     context.Context
	end      context.CancelCauseFunc
	watchdog *time.Timer

	mu sync.Mutex
	// isLinked ends the login, after which nothing is shown or asked.
	isLinked bool
	// asking counts the questions that wait for the user.
	asking int
}

// Start runs a carrier until Close.
func Start(ctx context.Context, options Options) (*Carrier, error) {
	argv, err := options.Route.argv(options.Environ, options.User != nil)
	if err != nil {
		return nil, err
	}
	c := &Carrier{options: options, program: filepath.Base(argv[0]), fence: "heed-" + rand.Text()}
	c.life, c.end = context.WithCancelCause(ctx)
	c.watchdog = time.AfterFunc(c.patience(), func() {
		c.end(Fail(api.HostConnecting, "%s did not answer for %s. Check your network, and that logging in gives you a shell with no further question",
			options.Name, c.patience()))
	})
	command := process.Detached(c.life, argv[0], argv[1:]...)
	command.Env = environFor(options.Environ)
	command.Dir = loginenv.Get(options.Environ, "HOME")
	if err := c.start(command); err != nil {
		_ = c.Close()
		return nil, Fail(api.HostError, "cannot run %s: %v", argv[0], err)
	}
	go func() { _ = command.Wait() }()
	return c, nil
}

// environFor keeps ssh from asking in a window of its own, and this Heed's variables from the host's.
func environFor(environ []string) []string {
	kept := slices.DeleteFunc(slices.Clone(environ), func(pair string) bool { return strings.HasPrefix(pair, "HEED_") })
	return loginenv.With(kept, map[string]string{"SSH_ASKPASS_REQUIRE": "never", "SSH_ASKPASS": "false"})
}

// start has each of our ends close with the carrier, which frees whoever waits on it.
func (c *Carrier) start(command *exec.Cmd) error {
	stdin, in, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdin.Close()
	c.closeAtEnd(in)
	out, stdout, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdout.Close()
	c.closeAtEnd(out)
	complaints, stderr, err := c.openStderr()
	if err != nil {
		return err
	}
	defer stderr.Close()
	if err := c.giveTerminal(command); err != nil {
		return err
	}
	c.in, c.out = in, bufio.NewReader(out)
	c.stderr = record(complaints, c.say, func() { c.end(endless(c.options.Name)) })
	command.Stdin, command.Stdout, command.Stderr = stdin, stdout, stderr
	return command.Start()
}

// openStderr makes that a terminal if there is a user, since only then does ssh say to touch a hardware key.
func (c *Carrier) openStderr() (ours io.Reader, childs *os.File, err error) {
	if c.options.User == nil {
		reading, writing, err := os.Pipe()
		c.closeAtEnd(reading)
		return reading, writing, err
	}
	master, slave, err := pty.OpenPair()
	if err == nil {
		context.AfterFunc(c.life, master.Close)
	}
	return master, slave, err
}

func (c *Carrier) closeAtEnd(file *os.File) { context.AfterFunc(c.life, func() { _ = file.Close() }) }

func (c *Carrier) patience() time.Duration {
	if c.options.User != nil {
		return attendedPatience
	}
	return patience
}

// change edits the carrier's state, and counts as progress.
func (c *Carrier) change(edit func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	edit()
	if c.isLinked || c.asking > 0 {
		c.watchdog.Stop()
	} else {
		c.watchdog.Reset(c.patience())
	}
}

func (c *Carrier) progressed() { c.change(func() {}) }

func (c *Carrier) isAttended() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.options.User != nil && !c.isLinked
}

func (c *Carrier) say(line string) {
	if c.isAttended() {
		_, _ = c.options.User(api.SetupStep{Kind: api.StepSay, Text: line})
	}
}

// Ask puts a question to the user, for as long as they take.
func (c *Carrier) Ask(question api.SetupStep) (api.SetupAnswer, error) {
	c.change(func() { c.asking++ })
	defer c.change(func() { c.asking-- })
	return c.options.User(question)
}

func (c *Carrier) Read(data []byte) (int, error)  { return c.out.Read(data) }
func (c *Carrier) Write(data []byte) (int, error) { return c.in.Write(data) }

// Close ends the carrier, with all that it has started on this machine.
func (c *Carrier) Close() error {
	c.watchdog.Stop()
	c.end(nil)
	return nil
}

// Lost explains a link that the carrier ended.
func (c *Carrier) Lost() error {
	if cause, ok := errors.AsType[*Error](context.Cause(c.life)); ok {
		return cause
	}
	return Fail(api.HostConnecting, "the link to %s was lost%s", c.options.Name, quote(c.program, c.stderr.last()))
}

// ended explains a carrier that ended before there was a link.
func (c *Carrier) ended() error {
	if c.life.Err() != nil {
		return context.Cause(c.life)
	}
	lines := c.stderr.last()
	if len(lines) == 0 && c.lastSkipped != "" {
		lines = []string{c.lastSkipped}
	}
	return diagnose(c.options.Name, c.program, lines)
}

func endless(name string) error {
	return Fail(api.HostError, "%s sent endless data, and was cut off. Check what its shell's start-up files print", name)
}
