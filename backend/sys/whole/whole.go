// Package whole keeps a WebSocket message that was cut short from being taken for a whole one.
// coder/websocket takes an io.EOF from the connection, in the middle of a message, for the end of that message.
// So the connections here end with another error.
package whole

import (
	"errors"
	"io"
	"net"
	"net/http"
)

var errEnded = errors.New("the connection ended")

func read(from io.Reader, data []byte) (int, error) {
	n, err := from.Read(data)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errEnded
	}
	return n, err
}

// Conn is a connection that never gives io.EOF.
type Conn struct{ net.Conn }

func (c Conn) Read(data []byte) (int, error) { return read(c.Conn, data) }

// Transport does the same for each connection that is upgraded, and leaves other answers as they are.
type Transport struct{ http.RoundTripper }

// RoundTrip makes a request.
func (t Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.RoundTripper.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if body, ok := response.Body.(io.ReadWriteCloser); ok && response.StatusCode == http.StatusSwitchingProtocols {
		response.Body = upgraded{body}
	}
	return response, nil
}

type upgraded struct{ io.ReadWriteCloser }

func (u upgraded) Read(data []byte) (int, error) { return read(u.ReadWriteCloser, data) }
