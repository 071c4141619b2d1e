package holder

import (
	"context"
	"fmt"
	"os"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"heed/backend/session/holder/wire"
)

const (
	// readyPatience is how long a daemon may take to serve while programs wait for it.
	readyPatience = 20 * time.Second
	// exitPatience is how long it may take to save and exit.
	exitPatience = 30 * time.Second
)

// daemon is one run of the daemon. The holder's lock covers it.
type daemon struct {
	pid  int
	conn *wire.Conn
	// farEnd is a copy of the daemon's end of conn.
	farEnd int
	// sent is closed once every message so far has been written. A daemon that does not read must not stop the holder.
	sent chan struct{}
	// exited is closed once status is set.
	exited chan struct{}
	status *syscall.WaitStatus
	// deadline kills a daemon that is stuck on its way in or out.
	deadline *time.Timer

	ending
}

// ending is how a daemon's run went.
type ending struct {
	wasReady bool
	// wasStopped is set if it was told to stop, and successor if it was told to make way for that program.
	wasStopped bool
	successor  string
	// wasKilled is set if someone other than the holder sent it SIGKILL.
	wasKilled, hasExitedCleanly bool
	age                         time.Duration
	// reason says how it ended, or why it did not start.
	reason string
}

// runDaemon returns once the daemon has ended, and all that it said has been taken.
func (h *holder) runDaemon(ctx context.Context, begin wire.Message) ending {
	startedAt := time.Now()
	d, err := h.startDaemon(begin)
	if err != nil {
		return ending{reason: err.Error()}
	}
	defer context.AfterFunc(ctx, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		d.signal(syscall.SIGTERM)
		h.setDeadline(d, exitPatience)
	})()
	var receiving sync.WaitGroup
	receiving.Go(func() { h.receive(d) })
	<-d.exited
	// Closing would not do while a child of the daemon's holds that end, and on macOS shutting this end drops what is unread.
	_ = unix.Shutdown(d.farEnd, unix.SHUT_WR)
	receiving.Wait()
	d.conn.Close()
	_ = unix.Close(d.farEnd)

	h.mu.Lock()
	defer h.mu.Unlock()
	d.deadline.Stop()
	h.daemon, d.age = nil, time.Since(startedAt)
	return d.describeEnding()
}

func (h *holder) startDaemon(begin wire.Message) (*daemon, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return nil, err
	}
	unix.CloseOnExec(ends[0])
	unix.CloseOnExec(ends[1])
	conn, err := wire.Open(ends[0])
	if err != nil {
		wire.CloseFiles(ends[1:])
		return nil, err
	}
	pid, err := syscall.ForkExec(begin.Path, append([]string{begin.Path}, h.Args...), &syscall.ProcAttr{
		Env:   os.Environ(),
		Files: []uintptr{0, 1, 2, wire.Descriptor: uintptr(ends[1])},
		Sys:   &syscall.SysProcAttr{Setsid: true}, // so that killing its group spares the holder
	})
	if err != nil {
		conn.Close()
		wire.CloseFiles(ends[1:])
		return nil, fmt.Errorf("cannot run %s: %w", begin.Path, err)
	}
	d := &daemon{pid: pid, conn: conn, farEnd: ends[1], sent: make(chan struct{}), exited: make(chan struct{})}
	close(d.sent)
	h.daemon = d
	h.setDeadline(d, readyPatience)
	if begin.Cause == wire.FirstStart {
		d.deadline.Stop() // it may have a thousand shells to start, and no program waits for it
	}
	d.send(h.greeting(begin)...)
	return d, nil
}

// greeting lists all that the holder keeps. Its files stay open until the daemon has read it.
func (h *holder) greeting(begin wire.Message) []wire.Message {
	_ = h.addresses.mend() // if they have gone and cannot be made, the daemon hears of that when it asks
	messages := []wire.Message{h.addresses.message()}
	for p := range h.programs {
		if !p.isReleased {
			messages = append(messages, p.message())
		}
	}
	for key, value := range h.memos {
		messages = append(messages, wire.Message{Kind: wire.Memo, ID: key, Body: value})
		h.countGarbage(len(value))
	}
	for name, files := range h.files {
		messages = append(messages, wire.Message{Kind: wire.File, ID: name, Files: files})
	}
	for _, request := range h.missedHooks {
		messages = append(messages, wire.Message{Kind: wire.MissedHook, Body: request})
	}
	begin.Kind, begin.Version = wire.Begin, wire.Version
	return append(messages, begin)
}

// send writes in the background, after all earlier messages.
func (d *daemon) send(messages ...wire.Message) {
	earlier, sent := d.sent, make(chan struct{})
	d.sent = sent
	go func() {
		defer close(sent)
		<-earlier
		for _, message := range messages {
			if d.conn.Send(message) != nil {
				return // it has died, and the next one is greeted with the same facts
			}
		}
	}()
}

func (h *holder) setDeadline(d *daemon, patience time.Duration) {
	if d.deadline != nil {
		d.deadline.Stop()
	}
	d.deadline = time.AfterFunc(patience, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		d.reason = fmt.Sprintf("it was stuck for %s", patience)
		d.signal(syscall.SIGKILL)
	})
}

func (d *daemon) signal(signal syscall.Signal) {
	if d.status == nil { // it has not been reaped, so the pid is still its own
		_ = syscall.Kill(d.pid, signal)
	}
}

func (d *daemon) noteExit(status syscall.WaitStatus) {
	d.status = &status
	close(d.exited)
}

func (d *daemon) describeEnding() ending {
	end := d.ending
	switch {
	case end.reason != "":
	case d.status.Signaled():
		end.reason = "it got the signal " + unix.SignalName(d.status.Signal())
		end.wasKilled = d.status.Signal() == syscall.SIGKILL
	default:
		end.reason = fmt.Sprintf("it exited with code %d", d.status.ExitStatus())
		end.hasExitedCleanly = d.status.ExitStatus() == 0
	}
	return end
}
