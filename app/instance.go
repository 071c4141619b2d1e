package app

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"heed/app/siblings"
)

const (
	// handoverPatience covers a window that holds the lock while it is just opening or closing.
	handoverPatience = 10 * time.Second
	handoverPause    = 20 * time.Millisecond
	// maxToken is far more than any desktop's activation token.
	maxToken = 4096
)

var errRaisedOther = errors.New("another window is open, and was raised")

// instance makes this the only window of its daemon with its number.
type instance struct {
	number int
	lock   *flock.Flock
	// listener is the first window's. It takes a launch that comes while that opens, or is from an earlier release.
	listener net.Listener
}

// launchSocket is no longer than the daemon's path, which is known to fit.
func launchSocket(daemonSocket string) string {
	return strings.TrimSuffix(daemonSocket, ".sock") + ".win"
}

// claimFreeInstance takes the lowest number that no window has.
func claimFreeInstance(daemonSocket string) (*instance, error) {
	socket := launchSocket(daemonSocket)
	for number := 1; number <= siblings.Max; number++ {
		lock := flock.New(numbered(socket, number) + ".lock")
		isFree, err := lock.TryLock()
		switch {
		case err != nil:
			return nil, fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
		case isFree && number == 1:
			return listenForLaunches(lock, socket)
		case isFree:
			return &instance{number: number, lock: lock}, nil
		}
	}
	return nil, errTooManyWindows
}

// numbered names a window's own file. The first window's has no number.
func numbered(name string, number int) string {
	if number == 1 {
		return name
	}
	return fmt.Sprintf("%s-%d", name, number)
}

// claimInstance takes the first number. It returns errRaisedOther after passing token to a window that has it.
func claimInstance(daemonSocket, token string) (*instance, error) {
	socket := launchSocket(daemonSocket)
	lock := flock.New(socket + ".lock")
	for deadline := time.Now().Add(handoverPatience); time.Now().Before(deadline); time.Sleep(handoverPause) {
		first, err := lock.TryLock()
		if err != nil {
			return nil, fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
		}
		if first {
			return listenForLaunches(lock, socket)
		}
		if other, err := net.Dial("unix", socket); err == nil {
			_, _ = io.WriteString(other, token)
			other.Close()
			return nil, errRaisedOther
		}
	}
	return nil, fmt.Errorf("another Heed window holds %s and does not answer", lock.Path())
}

func listenForLaunches(lock *flock.Flock, socket string) (*instance, error) {
	os.Remove(socket) // left by a window that was killed
	listener, err := net.Listen("unix", socket)
	if err != nil {
		lock.Close()
		return nil, err
	}
	return &instance{1, lock, listener}, nil
}

// serve calls raise for each later launch, until release.
func (i *instance) serve(raise func(token string)) {
	for i.listener != nil {
		launch, err := i.listener.Accept()
		if err != nil {
			return
		}
		_ = launch.SetDeadline(time.Now().Add(handoverPatience))
		token, _ := io.ReadAll(io.LimitReader(launch, maxToken))
		launch.Close()
		raise(string(token))
	}
}

func (i *instance) release() {
	if i.listener != nil {
		i.listener.Close()
	}
	i.lock.Close()
}
