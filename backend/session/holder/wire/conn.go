package wire

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// A message travels as two lengths (uint32), its JSON and its body. Its files go with the first byte.
const (
	prefixBytes = 8
	// maxPart is far above the longest command line that a system would start.
	maxPart  = 64 << 20
	maxFiles = 8
)

// Conn is one end of a connection. Any goroutine may send, and one may receive.
type Conn struct {
	socket  *net.UnixConn
	sending sync.Mutex
}

// Open takes over the descriptor of a connected unix socket.
func Open(descriptor int) (*Conn, error) {
	file := os.NewFile(uintptr(descriptor), "holder")
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	socket, isUnix := conn.(*net.UnixConn)
	if !isUnix {
		return nil, errors.Join(errors.New("it is not a unix socket"), conn.Close())
	}
	return &Conn{socket: socket}, nil
}

// Close ends any call that waits.
func (c *Conn) Close() { _ = c.socket.Close() }

// Send returns once the kernel has the whole message, which then arrives even if the sender dies.
func (c *Conn) Send(message Message) error {
	header, err := json.Marshal(message)
	if err != nil {
		return err
	}
	if max(len(header), len(message.Body)) > maxPart {
		return fmt.Errorf("it is larger than %d MiB", maxPart>>20)
	}
	prefix := binary.BigEndian.AppendUint32(nil, uint32(len(header)))
	prefix = binary.BigEndian.AppendUint32(prefix, uint32(len(message.Body)))
	data := slices.Concat(prefix, header, message.Body)
	var rights []byte
	if len(message.Files) > 0 {
		rights = unix.UnixRights(message.Files...)
	}

	c.sending.Lock()
	defer c.sending.Unlock()
	sent, _, err := c.socket.WriteMsgUnix(data, rights, nil)
	for errors.Is(err, unix.EMSGSIZE) || errors.Is(err, unix.ETOOMANYREFS) { // how macOS and Linux say that files must wait for room
		time.Sleep(time.Millisecond)
		sent, _, err = c.socket.WriteMsgUnix(data, rights, nil)
	}
	if err == nil && sent < len(data) {
		_, err = c.socket.Write(data[sent:])
	}
	return err
}

// Receive waits for the next message. One that its sender's death has cut short is an error.
func (c *Conn) Receive() (Message, error) {
	prefix := make([]byte, prefixBytes)
	control := make([]byte, unix.CmsgSpace(maxFiles*4))
	read, controlBytes, _, _, err := c.socket.ReadMsgUnix(prefix, control)
	if err != nil {
		return Message{}, err
	}
	files := filesIn(control[:controlBytes])
	message, err := c.readRest(prefix, read)
	if err != nil {
		CloseFiles(files)
		return Message{}, err
	}
	message.Files = files
	return message, nil
}

func (c *Conn) readRest(prefix []byte, read int) (message Message, err error) {
	if _, err := io.ReadFull(c.socket, prefix[read:]); err != nil {
		return message, err
	}
	headerBytes, bodyBytes := binary.BigEndian.Uint32(prefix), binary.BigEndian.Uint32(prefix[4:])
	if max(headerBytes, bodyBytes) > maxPart {
		return message, errors.New("a message is too large")
	}
	data := make([]byte, headerBytes+bodyBytes)
	if _, err := io.ReadFull(c.socket, data); err != nil {
		return message, err
	}
	err = json.Unmarshal(data[:headerBytes], &message)
	message.Body = data[headerBytes:]
	return message, err
}

func filesIn(control []byte) (files []int) {
	parts, _ := unix.ParseSocketControlMessage(control)
	for i := range parts {
		more, _ := unix.ParseUnixRights(&parts[i])
		files = append(files, more...)
	}
	return files
}

// CloseFiles closes descriptors.
func CloseFiles(files []int) {
	for _, file := range files {
		_ = unix.Close(file)
	}
}
