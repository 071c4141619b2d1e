package verbs

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"syscall"
)

// Viewer is the user as the host's heed sees them. Reading it reads their standard input.
type Viewer struct {
	Request

	// Gone is closed when the viewer has hung up, or the link has dropped.
	Gone <-chan struct{}

	reads   io.Writer
	answers chan input
	unread  input
}

// Accept reads the request of a process that Server has started. From then on the viewer's Ctrl+C is this process's SIGINT.
func Accept() (*Viewer, error) {
	lines := json.NewDecoder(os.Stdin)
	gone := make(chan struct{})
	viewer := &Viewer{Gone: gone, answers: make(chan input, 1)}
	if err := lines.Decode(&viewer.Request); err != nil {
		return nil, err
	}
	syscall.CloseOnExec(readFD)
	viewer.reads = os.NewFile(readFD, "reads")
	go func() {
		defer close(gone)
		for {
			var next input
			switch err := lines.Decode(&next); {
			case err != nil:
				return
			case next.Interrupt:
				_ = syscall.Kill(os.Getpid(), syscall.SIGINT)
			default:
				viewer.answers <- next
			}
		}
	}()
	return viewer, nil
}

func (v *Viewer) Read(buffer []byte) (int, error) {
	for len(v.unread.Data) == 0 {
		last := v.unread
		v.unread = input{} // a terminal can be read again after Ctrl+D
		switch {
		case last.Error != "":
			return 0, errors.New(last.Error)
		case last.End:
			return 0, io.EOF
		}
		if _, err := v.reads.Write([]byte{0}); err != nil {
			return 0, err
		}
		select {
		case v.unread = <-v.answers:
		case <-v.Gone:
			return 0, io.ErrUnexpectedEOF
		}
	}
	count := copy(buffer, v.unread.Data)
	v.unread.Data = v.unread.Data[count:]
	return count, nil
}
