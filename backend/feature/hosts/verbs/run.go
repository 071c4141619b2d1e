package verbs

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"

	"github.com/coder/websocket"
)

// The ways in which a run can end without an exit code.
var (
	ErrCutOff = errors.New("the link dropped")
	ErrJunk   = errors.New("the answer was not Heed's")
)

// Streams are the viewer's side of a run.
type Streams struct {
	// Stdin is read only when the verb reads, so what it leaves is there for the next command.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Interrupts are passed on as Ctrl+C.
	Interrupts <-chan os.Signal
}

// Run has the Server at the other end of conn run a verb, and returns its exit code.
func Run(ctx context.Context, conn *websocket.Conn, request Request, streams Streams) (int, error) {
	ctx, end := context.WithCancel(ctx)
	defer end()
	conn.SetReadLimit(MaxFrame)
	send := func(value any) {
		line, _ := json.Marshal(value)
		_ = conn.Write(ctx, websocket.MessageBinary, append(line, '\n')) // the next read tells how it ended
	}
	send(request)
	reads := make(chan struct{}, 1)
	go forEach(ctx, reads, func() { send(readInput(streams.Stdin, request.Terminals[0])) })
	go forEach(ctx, streams.Interrupts, func() { send(input{Interrupt: true}) })
	for {
		_, frame, err := conn.Read(ctx)
		switch {
		case ctx.Err() != nil:
			return 0, context.Cause(ctx)
		case errors.Is(err, websocket.ErrMessageTooBig):
			return 0, ErrJunk
		case err != nil:
			return 0, ErrCutOff
		}
		if code, isLast, err := streams.take(frame, reads); isLast || err != nil {
			return code, err
		}
	}
}

func (s Streams) take(frame []byte, reads chan<- struct{}) (code int, isLast bool, err error) {
	if len(frame) < 2 {
		return 0, false, ErrJunk
	}
	switch frame[0] {
	case frameStdout:
		_, err = s.Stdout.Write(frame[1:])
	case frameStderr:
		_, err = s.Stderr.Write(frame[1:])
	case frameExit:
		return int(frame[1]), true, nil
	case frameRead:
		select {
		case reads <- struct{}{}:
		default: // a verb waits for each answer
			err = ErrJunk
		}
	default:
		err = ErrJunk
	}
	return 0, false, err
}

func forEach[T any](ctx context.Context, values <-chan T, do func()) {
	for {
		select {
		case <-values:
			do()
		case <-ctx.Done():
			return
		}
	}
}

// readInput takes one line from a terminal. Anything else is read only by verbs that want all of it.
func readInput(stdin io.Reader, isTerminal bool) input {
	buffer := make([]byte, inputChunk)
	atLeast := len(buffer)
	if isTerminal {
		atLeast = 1
	}
	count, err := io.ReadAtLeast(stdin, buffer, atLeast)
	next := input{Data: buffer[:count], End: errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)}
	if err != nil && !next.End {
		next.Error = err.Error()
	}
	return next
}
