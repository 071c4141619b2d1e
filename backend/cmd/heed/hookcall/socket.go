package hookcall

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"syscall"
	"time"

	"heed/backend/api"
)

// maxFailure is far longer than any of the daemon's messages.
const maxFailure = 64 << 10

var errNoSocket = errors.New("there is no socket file")

// post asks again if the daemon dies before it has answered. To hear a state twice does no harm.
func post(socket, route, headers string, body []byte, deadline time.Time) error {
	err := postOnce(socket, route, headers, body, deadline)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) {
		return postOnce(socket, route, headers, body, deadline)
	}
	return err
}

// postOnce makes one request by hand, which spares the goroutines and the pool of an http.Client.
func postOnce(socket, route, headers string, body []byte, deadline time.Time) error {
	if socket == "" {
		return errNoSocket
	}
	conn, err := (&net.Dialer{Deadline: deadline}).Dial("unix", socket)
	if errors.Is(err, fs.ErrNotExist) {
		return errNoSocket
	}
	if err != nil {
		return fmt.Errorf("cannot reach Heed's daemon: %w", err)
	}
	defer func() { _ = conn.Close() }()
	_ = conn.SetDeadline(deadline)
	header := fmt.Appendf(nil, "POST %s HTTP/1.1\r\nHost: heed\r\nContent-Type: application/json\r\nContent-Length: %d\r\nConnection: close\r\n%s\r\n",
		route, len(body), headers)
	// A failed write shows in the read, unless the daemon has already said why it refuses.
	_, _ = (&net.Buffers{header, body}).WriteTo(conn)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return fmt.Errorf("no answer from Heed's daemon: %w", err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode < http.StatusBadRequest {
		return nil
	}
	failure := api.Failure{Error: response.Status}
	_ = json.NewDecoder(io.LimitReader(response.Body, maxFailure)).Decode(&failure)
	return errors.New(failure.Error)
}
