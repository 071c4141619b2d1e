package reattach

import (
	"bytes"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"heed/backend/terminal/input"
	"heed/backend/testkit"
)

const makeFile = `seq 2000 | sed 's/.*/line & of 世界 and é, long enough to wrap when the terminal has been made narrow/' >file; echo earlier output; `

// program is a real full-screen program, and keys that can be pressed in it in any order.
type program struct {
	name, command, ready string
	keys                 []string
	// last is typed at the end, and makes it show "the end".
	last string
}

func programs() []program {
	return []program{
		{
			name: "vim", command: `vim -n -u DEFAULTS -i NONE -c 'set number mouse=a hlsearch' file`, ready: "line 20 ",
			keys: []string{"\x06", "\x02", "5\x05", "3\x19", "dd", "yyp", "/世界\r", "12j", "\x17v\x17o"},
			last: ":echo 'the' 'end'\r",
		},
		{
			name: "less", command: `echo the end >>file; less -R file`, ready: "line 20 ",
			keys: []string{" ", "b", "j", "k", "d", "/of\r"},
			last: "G",
		},
		{
			name: "tmux", ready: "ready>",
			command: `tmux -u -S socket -f /dev/null new-session sh \; set status-right '' \; set automatic-rename off \; set mouse on \; split-window -h sh`,
			keys:    []string{"head -40 file\r", "seq 100\r", "\x02o", "clear\r"},
			last:    "echo the 'e'nd\r",
		},
	}
}

func (p program) start(t *testing.T) *session {
	s := start(t, makeFile+p.command)
	t.Cleanup(func() { // fails when the program is not tmux
		_ = exec.Command("tmux", "-S", filepath.Join(s.dir, "socket"), "kill-server").Run()
	})
	s.waitFor(p.ready)
	return s
}

func TestAttachingToARealProgramLosesNothing(t *testing.T) {
	render := startRenderer(t)
	for seed, p := range programs() {
		t.Run(p.name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(seed), 3))
			s := p.start(t)
			var late []*view
			for range moments {
				for range 1 + random.IntN(4) {
					testkit.Must(t, s.Write(input.FromUser, []byte(p.keys[random.IntN(len(p.keys))])))
				}
				late = append(late, s.attach())
				testkit.Must(t, s.Resize(randomSize(random)))
			}
			// A program may drop keys, or clear its message, when a resize interrupts it.
			settle(t, "the last keys to show", func() (bool, bool) {
				testkit.Must(t, s.Write(input.FromUser, []byte(p.last)))
				return true, slices.ContainsFunc(s.Text(0), func(line string) bool { return strings.Contains(line, "the end") })
			})
			for _, v := range append(late, s.attach()) {
				settle(t, "a late view to match", func() (want, got picture) {
					want = render(t, s.stayed.recorded())
					want.Typed = ""
					return want, render(t, v.recorded())
				})
			}
			settle(t, "the daemon's screen to match", func() (reading, reading) {
				return render(t, s.stayed.recorded()).reading(), readingOf(s.Screen())
			})
		})
	}
}

func TestAfterATrimARealProgramRedraws(t *testing.T) {
	render := startRenderer(t)
	for _, p := range programs() {
		t.Run(p.name, func(t *testing.T) {
			s := p.start(t)
			// Output that draws nothing pushes everything that was drawn out of the journal.
			idle := []byte("\x1b]133;" + strings.Repeat("-", 1000) + "\a")
			s.print(bytes.Repeat(idle, 3<<20/len(idle)))
			late := s.attach()
			if late.bytes() > 5<<19 {
				t.Fatal("nothing was trimmed")
			}
			settle(t, "the redrawn screen to match", func() (picture, picture) {
				return render(t, s.stayed.recorded()), render(t, late.recorded())
			})
			s.waitFor(p.ready)
		})
	}
}
