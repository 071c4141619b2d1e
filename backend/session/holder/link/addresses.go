package link

import (
	"errors"
	"net"
	"os"

	"golang.org/x/sys/unix"

	"heed/backend/session/holder/wire"
)

// Listeners are the daemon's copies of the holder's. Closing them refuses no connection: it waits for the next daemon.
type Listeners struct {
	Socket, Loopback net.Listener
}

// Close stops accepting.
func (l Listeners) Close() {
	l.Socket.Close()
	l.Loopback.Close()
}

// Mend has the holder make the lock and the socket again, if their files have gone. It returns new copies of both listeners.
func (l *Link) Mend() (Listeners, error) {
	answer, err := l.ask(wire.Message{Kind: wire.Mend})
	if err != nil {
		return Listeners{}, err
	}
	return l.takeAddresses(answer.Message)
}

func (l *Link) takeAddresses(message wire.Message) (Listeners, error) {
	if len(message.Files) < 3 {
		wire.CloseFiles(message.Files)
		return Listeners{}, errors.New("the listeners did not arrive: too many files may be open")
	}
	l.mu.Lock()
	wire.CloseFiles([]int{l.lock})
	l.lock = message.Files[0]
	l.mu.Unlock()
	socket, socketErr := listenerOn(message.Files[1])
	loopback, loopbackErr := listenerOn(message.Files[2])
	return Listeners{socket, loopback}, errors.Join(socketErr, loopbackErr)
}

func listenerOn(descriptor int) (net.Listener, error) {
	file := os.NewFile(uintptr(descriptor), "listener")
	defer file.Close()
	return net.FileListener(file)
}

// Unlock gives up the lock, for the holder too, so that another Heed can start.
func (l *Link) Unlock() {
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = unix.Flock(l.lock, unix.LOCK_UN)
}
