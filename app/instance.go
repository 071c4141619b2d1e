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
)

const (
	// handoverPatience covers a window that holds the lock while it is just opening or closing.
	handoverPatience = 10 * time.Second
	handoverPause    = 20 * time.Millisecond
	// maxToken is far more than any desktop's activation token.
	maxToken = 4096
)

var errRaisedOther = errors.New("another window is open, and was raised")

// instance makes this the only window of its daemon. It has a socket of its own,
// so a second launch finds it with no session bus and with the daemon down.
type instance struct {
	lock     *flock.Flock
	listener net.Listener
}

// claimInstance returns errRaisedOther after passing token to a window that is open already.
func claimInstance(daemonSocket, token string) (*instance, error) {
	// No longer than the daemon's path, which is known to fit.
	socket := strings.TrimSuffix(daemonSocket, ".sock") + ".win"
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
	return &instance{lock, listener}, nil
}

// serve calls raise for each later launch, until release.
func (i *instance) serve(raise func(token string)) {
	for {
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
	i.listener.Close()
	i.lock.Close()
}
