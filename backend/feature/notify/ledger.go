package notify

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"heed/backend/api"
	"heed/backend/sys/memo"
	"heed/backend/sys/process"
)

// startTolerance allows for two daemons that work out one process's start from two readings of the clock.
const startTolerance = time.Second

var errHandedOver = errors.New("it is left to the next daemon")

type deliveryKind string

const (
	bannerDelivery  deliveryKind = "banner"
	chimeDelivery   deliveryKind = "chime"
	commandDelivery deliveryKind = "notifyCommand"
)

// delivery is a banner, chime or command that takes a child process. It is also a memo.
type delivery struct {
	Number       int64            `json:"number"`
	Kind         deliveryKind     `json:"kind"`
	Notification api.Notification `json:"notification"`
	// Line is the command's.
	Line string `json:"line,omitempty"`
	// PID and Started name the child, once there is one.
	PID     int       `json:"pid,omitempty"`
	Started time.Time `json:"started,omitzero"`
}

// key sorts as the numbers do.
func (job delivery) key() string { return fmt.Sprintf("%016d", job.Number) }

func (job delivery) isUnderWay() bool {
	info, err := process.Inspect(job.PID)
	return job.PID > 0 && err == nil && info.Started.Sub(job.Started).Abs() < startTolerance
}

// seeThrough waits for a child of the last daemon's, and ends it when that daemon would have.
func (job delivery) seeThrough(ctx context.Context) {
	if !job.isUnderWay() {
		return
	}
	ctx, ended := context.WithCancel(ctx)
	defer ended()
	if limit := map[deliveryKind]time.Duration{chimeDelivery: deliveryTimeout, commandDelivery: commandTimeout}[job.Kind]; limit > 0 {
		defer time.AfterFunc(time.Until(job.Started.Add(limit)), ended).Stop()
	}
	defer process.OnExit(job.PID, ended)()
	<-ctx.Done()
	job.end()
}

// end has a child of the last daemon's withdraw its banner, or else kills it with all that it started.
func (job delivery) end() {
	switch {
	case !job.isUnderWay():
	case job.Kind == bannerDelivery:
		_ = syscall.Kill(job.PID, syscall.SIGTERM)
	default:
		_ = syscall.Kill(-job.PID, syscall.SIGKILL)
	}
}

// starter is Start for a delivery's child. The child must need nothing more of the daemon once it runs.
type starter func(*exec.Cmd) error

// ledger keeps a memo of each delivery that is queued or under way, so that the next daemon
// starts the former and sees the latter through. None starts twice. It is safe for concurrent use.
type ledger struct {
	memos      memo.Table[delivery]
	lastNumber atomic.Int64

	// starting is read-locked while a child starts, so that a handover finds each delivery either queued or under way.
	starting     sync.RWMutex
	isHandedOver bool
}

func newLedger(memos *memo.Store) *ledger {
	l := &ledger{memos: memo.NewTable[delivery](memos, "delivery.1")}
	for _, key := range l.memos.IDs() {
		number, _ := strconv.ParseInt(key, 10, 64)
		l.lastNumber.Store(number)
	}
	return l
}

// inherited lists the last daemon's deliveries, oldest first. Call it before add.
func (l *ledger) inherited() (jobs []delivery) {
	for _, key := range l.memos.IDs() {
		if job, ok := l.memos.Recall(key); ok {
			jobs = append(jobs, job)
		}
	}
	return jobs
}

func (l *ledger) nextNumber() int64 { return l.lastNumber.Add(1) }

// add returns the delivery with its number.
func (l *ledger) add(job delivery) delivery {
	job.Number = l.nextNumber()
	l.memos.Keep(job.key(), job)
	return job
}

func (l *ledger) starter(job delivery) starter {
	return func(child *exec.Cmd) error {
		l.starting.RLock()
		defer l.starting.RUnlock()
		if l.isHandedOver {
			return errHandedOver
		}
		l.memos.Drop(job.key()) // first, so that a crash cannot make two of one
		if err := child.Start(); err != nil {
			return err
		}
		if info, err := process.Inspect(child.Process.Pid); err == nil {
			job.PID, job.Started = info.PID, info.Started
			l.memos.Keep(job.key(), job)
		}
		return nil
	}
}

func (l *ledger) remove(job delivery) {
	l.starting.RLock()
	defer l.starting.RUnlock()
	if !l.isHandedOver {
		l.memos.Drop(job.key())
	}
}

func (l *ledger) handOver() {
	l.starting.Lock()
	defer l.starting.Unlock()
	l.isHandedOver = true
}
