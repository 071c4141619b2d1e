// Package link is the daemon's connection to its holder. It gives the daemon its listeners, the programs
// and memos that the last daemon left, and a way to start programs that outlive it. It knows nothing of tabs.
package link

import (
	"errors"
	"fmt"
	"os"
	"sync"

	"heed/backend/session/holder/wire"
	"heed/backend/sys/memo"
)

// ErrLost means that the holder has died.
var ErrLost = errors.New("the process that holds the terminals has ended")

// Link is safe for concurrent use. Its exported fields never change.
type Link struct {
	HolderPID int
	// Program is the path by which this daemon was started.
	Program string
	// Cause says why it was, and Reason what went wrong before, if anything did.
	Cause  wire.Cause
	Reason string
	Memos  *memo.Store
	// MissedHooks are the HTTP requests of hooks that came while no daemon could start.
	MissedHooks [][]byte

	conn  *wire.Conn
	lost  chan struct{}
	reads reads

	mu sync.Mutex
	// lock is the daemon's share in the holder's lock.
	lock  int
	files map[string]*os.File
	// running holds the programs that have not exited, by pid, and unclaimed those that no terminal has adopted, by id.
	running   map[int]*program
	unclaimed map[string]*program
	// waiting holds the requests that have no answer yet.
	waiting     map[int]chan answer
	lastRequest int
}

type answer struct {
	wire.Message
	program *program
}

// Open reads the holder's greeting.
func Open() (*Link, Listeners, error) {
	conn, err := wire.Open(wire.Descriptor)
	if err != nil {
		return nil, Listeners{}, fmt.Errorf("this command is for Heed's holder to run: %w", err)
	}
	l := &Link{
		HolderPID: os.Getppid(), conn: conn, lost: make(chan struct{}), lock: -1, files: map[string]*os.File{},
		running: map[int]*program{}, unclaimed: map[string]*program{}, waiting: map[int]chan answer{},
	}
	listeners, err := l.readGreeting()
	if err != nil {
		return nil, Listeners{}, err
	}
	l.openReads()
	go l.receive()
	return l, listeners, nil
}

func (l *Link) readGreeting() (listeners Listeners, err error) {
	memos := map[string][]byte{}
	for err == nil {
		var message wire.Message
		if message, err = l.conn.Receive(); err != nil {
			return listeners, ErrLost
		}
		switch message.Kind {
		case wire.Addresses:
			listeners, err = l.takeAddresses(message)
		case wire.Program:
			l.unclaimed[message.ID] = l.follow(message)
		case wire.Memo:
			memos[message.ID] = message.Body
		case wire.File:
			l.files[message.ID] = firstFile(message)
		case wire.MissedHook:
			l.MissedHooks = append(l.MissedHooks, message.Body)
		case wire.Begin:
			l.Program, l.Cause, l.Reason = message.Path, message.Cause, message.Text
			l.Memos = memo.NewStore(memos, func(key string, value []byte) { l.tell(wire.Message{Kind: wire.Memo, ID: key, Body: value}) })
			return listeners, nil
		default:
			wire.CloseFiles(message.Files)
		}
	}
	return listeners, err
}

// firstFile is nil if none arrived, as when this process may open no more.
func firstFile(message wire.Message) *os.File {
	if len(message.Files) == 0 {
		return nil
	}
	return os.NewFile(uintptr(message.Files[0]), string(message.Kind))
}

func (l *Link) receive() {
	for {
		message, err := l.conn.Receive()
		if err != nil {
			break
		}
		l.take(message)
	}
	l.followOrphans()
	close(l.lost)
}

// take lists a new program before it reads on, since the next message may be its exit.
func (l *Link) take(message wire.Message) {
	l.mu.Lock()
	defer l.mu.Unlock()
	taken := answer{Message: message}
	switch {
	case message.Kind == wire.Program:
		taken.program = l.follow(message)
	case message.Kind == wire.Exited && message.Code != nil:
		l.noteExit(message.PID, *message.Code)
	}
	if asker := l.waiting[message.Request]; asker != nil {
		delete(l.waiting, message.Request)
		asker <- taken
	}
}

// tell has no error, since Lost tells of the only way in which it can fail.
func (l *Link) tell(message wire.Message) { _ = l.conn.Send(message) }

func (l *Link) ask(request wire.Message) (answer, error) {
	answered := make(chan answer, 1)
	l.mu.Lock()
	l.lastRequest++
	request.Request = l.lastRequest
	l.waiting[request.Request] = answered
	l.mu.Unlock()
	if err := l.conn.Send(request); err != nil {
		return answer{}, fmt.Errorf("cannot ask the process that holds the terminals: %w", err)
	}
	select {
	case <-l.lost:
		return answer{}, ErrLost
	case got := <-answered:
		if got.Kind == wire.Refusal {
			return answer{}, errors.New(got.Text)
		}
		return got, nil
	}
}

// Lost is closed if the holder dies.
func (l *Link) Lost() <-chan struct{} { return l.lost }

// Ready says that the daemon serves. Only now does the holder drop the handover, which another build would have needed.
func (l *Link) Ready() {
	l.tell(wire.Message{Kind: wire.File, ID: handoverFile})
	l.tell(wire.Message{Kind: wire.Ready})
}

// Failed says why the daemon will not serve.
func (l *Link) Failed(cause error) { l.tell(wire.Message{Kind: wire.Failed, Text: cause.Error()}) }

// Stop has the holder close the listeners, and end with this daemon.
func (l *Link) Stop() { _, _ = l.ask(wire.Message{Kind: wire.Stop}) }
