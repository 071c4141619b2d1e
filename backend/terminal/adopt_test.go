package terminal_test

import (
	"os/exec"
	"testing"

	creack "github.com/creack/pty"

	"heed/backend/sys/pty"
	"heed/backend/terminal"
	"heed/backend/testkit"
)

// toldOf is a process of whose exit the terminal only hears.
type toldOf struct {
	pid    int
	exited chan struct{}
}

func (p toldOf) PID() int                { return p.pid }
func (p toldOf) Exited() <-chan struct{} { return p.exited }
func (p toldOf) ExitCode() int           { return 42 }

func TestATerminalRunsOnAPtyThatAnotherOpened(t *testing.T) {
	program := exec.Command("/bin/sh", "-c", `read line; echo "got $line at $(stty size)"`)
	program.Env = scratchOptions(t).Env
	opened, err := creack.Start(program)
	testkit.Must(t, err)
	defer opened.Close()
	process := toldOf{program.Process.Pid, make(chan struct{})}
	go func() {
		_ = program.Wait()
		close(process.exited)
	}()

	s := &session{t: t, exited: make(chan int, 1)}
	options := terminal.Options{Size: terminal.Size{Cols: 90, Rows: 20}, Observer: s}
	s.Terminal, err = terminal.Open(options, func(size pty.Size) (*pty.Pty, error) {
		master, err := pty.NewMaster(opened, "")
		testkit.Must(t, err)
		master.SetSize(size)
		return pty.Join(master, process), nil
	})
	testkit.Must(t, err)
	defer s.Close()
	s.send("it\n")
	if code := s.exitCode(); code != 42 || !s.shows("got it at 20 90") {
		t.Errorf("exit code %d, screen %q", code, s.Text(0))
	}
}
