package terminal_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"heed/backend/testkit"
)

// BenchmarkFlood is `cat` of coloured lines, beside a pty whose output is thrown away.
func BenchmarkFlood(b *testing.B) {
	lines := numbered("\x1b[32m%08d\x1b[0m \x1b[1m"+strings.Repeat("x", 20)+"\x1b[0m "+strings.Repeat("y", 50)+"\n", 300_000)
	file := filepath.Join(b.TempDir(), "lines")
	testkit.Must(b, os.WriteFile(file, []byte(lines), 0o600))
	measure := func(name string, cat func(*testing.B)) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(lines)))
			for b.Loop() {
				cat(b)
			}
		})
	}
	through := func(attach func(*session)) func(*testing.B) {
		return func(b *testing.B) {
			s := script(b, "read go; exec cat "+file)
			attach(s)
			s.send("\n")
			s.exitCode()
			s.Close()
		}
	}
	measure("bare pty", func(b *testing.B) {
		cat := exec.Command("cat", file)
		master, err := pty.Start(cat)
		testkit.Must(b, err)
		_, _ = io.Copy(io.Discard, master) // ends with EIO
		testkit.Must(b, cat.Wait())
		testkit.Must(b, master.Close())
	})
	measure("no view", through(func(*session) {}))
	measure("hidden view", through(func(s *session) { s.attach(false) }))
	measure("visible view that is behind", through(func(s *session) { s.attach(true).freeze(true) }))
}

// BenchmarkIdleMemory reports the heap of a terminal whose screen has been read.
func BenchmarkIdleMemory(b *testing.B) {
	for name, command := range map[string]string{"empty": "", "10000 lines": "seq -f %080g 10000; "} {
		b.Run(name, func(b *testing.B) {
			const terminals = 20
			var growth int
			for b.Loop() {
				before := testkit.LiveHeap()
				for range terminals {
					script(b, command+"echo ready; read stay").waitFor("ready")
				}
				growth = testkit.LiveHeap() - before
			}
			b.ReportMetric(float64(growth)/terminals, "B/terminal")
		})
	}
}
