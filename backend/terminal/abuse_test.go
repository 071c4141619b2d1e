package terminal_test

import (
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"heed/backend/terminal"
	"heed/backend/terminal/input"
	"heed/backend/testkit"
)

const (
	// fullJournal is both parts of the journal with their buffers' spare room, and its archive.
	fullJournal = 16 << 20
	// fullQueue is a queue full of replies, with its spare room.
	fullQueue = 2 << 20
)

// survives runs a command that never reads its terminal, and checks that the terminal is small and well afterwards.
func survives(t *testing.T, maxGrowth int, command string, prepare func(*session)) {
	t.Helper()
	s := script(t, `stty raw -echo; until [ -e go ]; do sleep 0.02; done; `+command+`; printf '\030\033call is well'; exec sleep 600`)
	prepare(s)
	s.unrecorded.Store(true)
	before := testkit.LiveHeap()
	s.save("go", nil)
	for !s.shows("all is well") { // patience is for each step, since noise takes many seconds in all
		revision := s.Revision()
		testkit.Eventually(t, "more output is read", func() bool { return s.Revision() > revision+1<<20 || s.shows("all is well") })
	}
	if growth := testkit.LiveHeap() - before; growth > maxGrowth {
		t.Errorf("the heap grew by %d bytes", growth)
	}
}

func TestRandomBytesNeitherCrashNorSwell(t *testing.T) {
	survives(t, fullJournal, `cat noise`, func(s *session) {
		noise, err := io.ReadAll(io.LimitReader(rand.NewChaCha8([32]byte{}), noiseBytes))
		testkit.Must(t, err)
		s.save("noise", noise)
	})
}

func TestUnterminatedStringsDoNotSwell(t *testing.T) {
	survives(t, fullQueue, `for start in ']0;' ']52;c;' '['; do printf '\033%s' "$start"; head -c 5000000 /dev/zero | tr '\0' 1; done`, func(*session) {})
}

func TestQueryFloodFromAProgramThatNeverReads(t *testing.T) {
	survives(t, fullQueue, `cat queries`, func(s *session) {
		s.save("queries", []byte(strings.Repeat("\x1b[6n\x1b]10;?;?;?\a\x1b[c", 50_000)))
	})
}

func TestInputPastTheLimitsIsRefusedAtOnce(t *testing.T) {
	s := script(t, `stty raw -echo; echo set; exec sleep 600`)
	s.waitFor("set")
	s.unrecorded.Store(true)
	paste := make([]byte, terminal.MaxInput+1)
	for i, want := range []error{terminal.ErrInputTooLarge, nil, nil, terminal.ErrInputFull} {
		if err := s.Write(input.FromUser, paste[min(i, 1):]); !errors.Is(err, want) {
			t.Errorf("write %d: %v, want %v", i, err, want)
		}
	}
	s.attach(true).typeKeys(string(paste))
	s.waitFor("Input was not sent: input is limited to 16 MiB")
}
