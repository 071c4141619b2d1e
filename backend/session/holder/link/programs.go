package link

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"syscall"

	"heed/backend/session/holder/wire"
	"heed/backend/sys/process"
	"heed/backend/sys/pty"
)

// program is a pty.Process whose parent is the holder.
type program struct {
	pid    int
	master *os.File
	slave  string
	// exited is closed once code is set.
	exited chan struct{}
	code   int
}

func (p *program) PID() int                { return p.pid }
func (p *program) Exited() <-chan struct{} { return p.exited }
func (p *program) ExitCode() int           { return p.code }

func (l *Link) open(p *program, id string, isAdopted bool) (*pty.Pty, error) {
	if p.master == nil {
		return nil, errors.New("cannot open a pty: too many open files")
	}
	defer p.master.Close()
	master, err := pty.NewMaster(p.master, p.slave)
	if err != nil {
		return nil, fmt.Errorf("cannot open a pty: %w", err)
	}
	joined := pty.Join(master, p)
	l.reads.lend(joined, id, isAdopted)
	return joined, nil
}

// follow needs the lock, and so does noteExit.
func (l *Link) follow(message wire.Message) *program {
	p := &program{pid: message.PID, master: firstFile(message), slave: message.Slave, exited: make(chan struct{})}
	if message.Code != nil {
		p.code = *message.Code
		close(p.exited)
	} else {
		l.running[p.pid] = p
	}
	return p
}

func (l *Link) noteExit(pid, code int) {
	if p := l.running[pid]; p != nil {
		delete(l.running, pid)
		p.code = code
		close(p.exited)
	}
}

// followOrphans notices the exits that a dead holder cannot tell of. Their codes are lost with it.
func (l *Link) followOrphans() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for pid := range l.running {
		process.OnExit(pid, func() {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.noteExit(pid, process.SignalledExit+int(syscall.SIGHUP))
		})
	}
}

// Start has the holder run a terminal's program on a new pty.
func (l *Link) Start(id string, command pty.Command, size pty.Size) (*pty.Pty, error) {
	path, err := command.Find()
	if err != nil {
		return nil, err
	}
	started, err := l.ask(wire.Message{Kind: wire.Start, ID: id, Command: &wire.Command{
		Path: []byte(path), Dir: []byte(command.Dir), Argv: wire.Convert[[]byte](command.Argv), Env: wire.Convert[[]byte](command.Env),
		Cols: size.Cols, Rows: size.Rows, CellWidth: size.CellWidth, CellHeight: size.CellHeight,
	}})
	if err != nil {
		return nil, err
	}
	return l.open(started.program, id, false)
}

// Unclaimed lists the terminals that an earlier daemon started, and that Adopt has not been asked for.
func (l *Link) Unclaimed() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Sorted(maps.Keys(l.unclaimed))
}

// Adopt returns the pty of a terminal that an earlier daemon started. Its program may have exited since.
func (l *Link) Adopt(id string) (*pty.Pty, error) {
	l.mu.Lock()
	p := l.unclaimed[id]
	delete(l.unclaimed, id)
	l.mu.Unlock()
	if p == nil {
		return nil, fmt.Errorf("no program is held for terminal %s", id)
	}
	return l.open(p, id, true)
}

// Release lets a terminal's programs end with this daemon's copy of its master.
func (l *Link) Release(id string) {
	l.mu.Lock()
	if p := l.unclaimed[id]; p != nil {
		p.master.Close()
		delete(l.unclaimed, id)
	}
	l.mu.Unlock()
	l.tell(wire.Message{Kind: wire.Release, ID: id})
}
