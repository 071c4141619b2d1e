// Package lookup asks the file system about a path that the user chose, without hanging with it. On a mount
// whose server has gone, any call may block for good, cannot be cancelled, and keeps a thread.
//
// So each call runs on a goroutine of its own, and first walks down to its path one step at a time. Calls
// that meet a step at which another hangs give up there. A dead mount so costs one thread and one
// wait, however many paths lead into it. The package knows nothing of why a path is asked about.
package lookup

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// Patience is far more than a disk that works takes to answer.
	Patience = time.Second
	// LongPatience is for what the user has asked for and would miss. It lets a disk spin up, or a share be mounted.
	LongPatience = 5 * time.Second
	// maxInterpreterLine is as much of a script's first line as the kernel reads.
	maxInterpreterLine = 512
)

// ErrHangs reports a path that gave no answer in time.
var ErrHangs = errors.New("it does not answer, as when a network share has gone")

// Stat is os.Stat within Patience.
func Stat(path string) (fs.FileInfo, error) { return call(path, Patience, os.Stat) }

// RealPath is filepath.EvalSymlinks within Patience.
func RealPath(path string) (string, error) { return call(path, Patience, filepath.EvalSymlinks) }

// Hangs reports whether a path gives no answer within Patience. One that does not exist has answered.
func Hangs(path string) bool { return HangsFor(path, Patience) }

// HangsFor is Hangs with any patience.
func HangsFor(path string, patience time.Duration) bool {
	_, err := call(path, patience, os.Stat)
	return errors.Is(err, ErrHangs)
}

// Folder says why a child process could not start in a folder. Go's runtime stands still
// while a child hangs between fork and exec, so this comes before any use of exec.Cmd.Dir.
func Folder(path string, patience time.Duration) error {
	if path == "" {
		return syscall.ENOENT
	}
	// The trailing dot fails for a file, and Access asks for the same right as chdir.
	_, err := call(path, patience, func(path string) (any, error) { return nil, unix.Access(path+"/.", unix.X_OK) })
	return err
}

// Program says why a file is no program. Like exec, it reads the file's start, and that of a script's interpreter.
func Program(path string, patience time.Duration) error {
	interpreter, err := call(path, patience, readInterpreter)
	if err != nil || interpreter == "" {
		return err
	}
	if _, err := call(interpreter, patience, readInterpreter); errors.Is(err, ErrHangs) {
		return err
	}
	return nil
}

func readInterpreter(program string) (string, error) {
	var info unix.Stat_t
	if err := unix.Stat(program, &info); err != nil {
		return "", err
	}
	if info.Mode&unix.S_IFMT != unix.S_IFREG || info.Mode&0o111 == 0 {
		return "", syscall.EACCES
	}
	start := make([]byte, maxInterpreterLine)
	if file, err := os.OpenFile(program, os.O_RDONLY|syscall.O_NONBLOCK, 0); err == nil { // a program need not be readable
		count, _ := file.Read(start)
		start = start[:count]
		_ = file.Close()
	}
	line, _, _ := bytes.Cut(start, []byte("\n"))
	line, isScript := bytes.CutPrefix(line, []byte("#!"))
	if words := strings.Fields(string(line)); isScript && len(words) > 0 {
		return words[0], nil
	}
	return "", nil
}

// Ask answers a question that takes any number of calls in and around a folder. While one
// question about a folder hangs, the same one about the same folder gives up without a thread.
func Ask[T any](question, folder string, patience time.Duration, answer func(folder string) T) (T, error) {
	return within(patience, func(w wait) (found T, err error) {
		if _, err = w.walkTo(folder); err == nil {
			err = questions.run(question+" "+folder, w, func() { found = answer(folder) })
		}
		return found, err
	})
}

// call makes one call about a path, once the way there has answered.
func call[T any](path string, patience time.Duration, ask func(path string) (T, error)) (T, error) {
	return within(patience, func(w wait) (found T, err error) {
		place, hang := w.walkTo(path)
		if hang == nil {
			hang = steps.run(place, w, func() { found, err = ask(path) })
		}
		if hang != nil {
			return found, hang
		}
		return found, err
	})
}
