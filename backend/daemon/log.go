package daemon

import (
	"log"
	"os"
	"runtime/debug"
)

// maxLogSize bounds the log; the one before it is kept as well.
const maxLogSize = 1 << 20

// boundedLog relies on package log to serialise writes.
type boundedLog struct {
	path string
	file *os.File
}

// startLog sends the log and any crash report to path. A log that cannot be written stops nothing.
func startLog(path string) (stop func()) {
	bounded := &boundedLog{path: path}
	previous := log.Writer()
	log.SetOutput(bounded)
	_, _ = bounded.Write(nil) // which opens it, for a crash before the first line
	return func() {
		log.SetOutput(previous)
		bounded.file.Close()
	}
}

func (l *boundedLog) Write(line []byte) (int, error) {
	if info, err := os.Stat(l.path); err != nil { // it has been deleted
		l.file.Close()
		l.file = nil
	} else if info.Size() >= maxLogSize {
		l.file.Close()
		l.file = nil
		if err := os.Rename(l.path, l.path+".1"); err != nil {
			return 0, err
		}
	}
	if l.file == nil {
		file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return 0, err
		}
		l.file = file
		_ = debug.SetCrashOutput(file, debug.CrashOptions{})
	}
	return l.file.Write(line)
}
