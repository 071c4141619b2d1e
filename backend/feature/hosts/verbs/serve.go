package verbs

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"syscall"

	"github.com/coder/websocket"

	"heed/backend/api"
	"heed/backend/sys/process"
)

// Server is the relay's route, which runs the heed at Program in the home folder. With ?merged=1 standard error
// goes to standard output, which keeps their order.
type Server struct{ Program string }

func (s Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{api.Subprotocol}})
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	ctx := r.Context()
	code, err := s.run(ctx, conn, r.URL.Query().Get("merged") == "1")
	if err != nil {
		code = 1
		fmt.Fprintf(&frameWriter{ctx, conn, frameStderr}, "heed: cannot run heed on the host: %v\n", err)
	}
	_, _ = (&frameWriter{ctx, conn, frameExit}).Write([]byte{code})
	_ = conn.Close(websocket.StatusNormalClosure, "")
}

func (s Server) run(ctx context.Context, conn *websocket.Conn, isMerged bool) (code byte, err error) {
	verb := process.Detached(context.WithoutCancel(ctx), s.Program, Argument) // it ends itself when its input does
	if verb.Dir, err = os.UserHomeDir(); err != nil {
		return 0, err
	}
	verb.Stdout = &frameWriter{ctx, conn, frameStdout}
	verb.Stderr = &frameWriter{ctx, conn, frameStderr}
	if isMerged {
		verb.Stderr = verb.Stdout
	}
	reads, readsInVerb, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer reads.Close()
	defer readsInVerb.Close()
	verb.ExtraFiles = []*os.File{readsInVerb}
	stdin, err := verb.StdinPipe()
	if err != nil {
		return 0, err
	}
	if err := verb.Start(); err != nil {
		return 0, err
	}
	go func() {
		_, _ = io.Copy(stdin, websocket.NetConn(ctx, conn, websocket.MessageBinary))
		_ = stdin.Close()
	}()
	go func() { _, _ = io.Copy(&frameWriter{ctx, conn, frameRead}, reads) }()
	if err := verb.Wait(); verb.ProcessState == nil {
		return 0, err
	}
	return exitCode(verb), nil
}

// exitCode tells of a signal as a shell does.
func exitCode(ended *exec.Cmd) byte {
	if status, ok := ended.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + byte(status.Signal())
	}
	return byte(ended.ProcessState.ExitCode())
}

// frameWriter sends each write as a frame of one kind.
type frameWriter struct {
	ctx  context.Context //nolint:containedctx // io.Writer has no place for it
	conn *websocket.Conn
	kind byte
}

// Write drops what a viewer that has gone cannot take, so that no broken pipe ends a verb that should finish.
func (w *frameWriter) Write(data []byte) (int, error) {
	_ = w.conn.Write(w.ctx, websocket.MessageBinary, append([]byte{w.kind}, data...))
	return len(data), nil
}
