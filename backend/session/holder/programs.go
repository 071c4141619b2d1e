package holder

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"

	"heed/backend/session/holder/wire"
	"heed/backend/sys/pty"
)

// killDelay is a little longer than the daemon waits after a hang-up. It matters only if no daemon is left to kill.
const killDelay = 3 * time.Second

// program is the first program of a terminal.
type program struct {
	id string
	pty.Spawned
	// exited is closed once code is set.
	exited chan struct{}
	code   *int
	// isReleased is set once its terminal is closed, and its master with it.
	isReleased bool
}

// programs holds each one until it has both exited and been released. The holder's lock covers it.
type programs map[*program]struct{}

func (p *program) message() wire.Message {
	return wire.Message{Kind: wire.Program, ID: p.id, PID: p.PID, Slave: p.Slave, Code: p.code, Files: []int{p.Master}}
}

func (all programs) start(id string, command *wire.Command) (*program, error) {
	if command == nil {
		return nil, errors.New("no program to run")
	}
	spawned, err := pty.Spawn(string(command.Path),
		pty.Command{Argv: wire.Convert[string](command.Argv), Dir: string(command.Dir), Env: wire.Convert[string](command.Env)},
		pty.Size{Cols: command.Cols, Rows: command.Rows, CellWidth: command.CellWidth, CellHeight: command.CellHeight})
	if err != nil {
		return nil, err
	}
	p := &program{id: id, Spawned: spawned, exited: make(chan struct{})}
	all[p] = struct{}{}
	return p, nil
}

// noteExit passes over a program that ended earlier, since its pid may have been given out again.
func (all programs) noteExit(pid, code int) {
	for p := range all {
		if p.PID == pid && p.code == nil {
			p.code = &code
			close(p.exited)
			all.forgetIfDone(p)
		}
	}
}

func (all programs) forgetIfDone(p *program) {
	if p.isReleased && p.code != nil {
		delete(all, p)
	}
}

// release closes a master, which hangs up once the daemon's copy is closed too.
func (h *holder) release(p *program) {
	if p.isReleased {
		return
	}
	p.isReleased = true
	_ = unix.Close(p.Master)
	h.programs.forgetIfDone(p)
	time.AfterFunc(killDelay, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if p.code == nil { // it has not been reaped, so the pid is still its own
			_ = unix.Kill(-p.PID, unix.SIGKILL)
		}
	})
}

// awaitExits gives up on a program that belongs to root, or is stuck in the kernel.
func awaitExits(exits []<-chan struct{}) {
	timeout := time.After(killDelay + time.Second)
	for _, exited := range exits {
		select {
		case <-exited:
		case <-timeout:
			return
		}
	}
}
