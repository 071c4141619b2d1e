package notify

import (
	"encoding/binary"
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

// soundServerConfig has no device and no session manager. It serves PulseAudio's clients too.
// Its long cycle, of 171 ms, lets a busy machine keep up.
const soundServerConfig = `
context.properties = { core.daemon = true, core.name = pipewire-0, support.dbus = false,
	default.clock.quantum = 8192, default.clock.min-quantum = 8192, default.clock.max-quantum = 8192 }
context.spa-libs = { audio.convert.* = audioconvert/libspa-audioconvert, support.* = support/libspa-support }
context.modules = [
	{ name = libpipewire-module-protocol-native }
	{ name = libpipewire-module-client-node }
	{ name = libpipewire-module-access }
	{ name = libpipewire-module-adapter }
	{ name = libpipewire-module-link-factory }
	{ name = libpipewire-module-protocol-pulse, args = { server.address = [ "unix:native" ] } }
]
context.objects = [
	{ factory = adapter, args = { factory.name = support.null-audio-sink, node.name = sink, media.class = Audio/Sink,
		audio.position = [ MONO ], adapter.auto-port-config = { mode = dsp, monitor = true } } }
]`

// soundServer is a real PipeWire in a folder of its own, whose null sink is being recorded.
type soundServer struct {
	t      *testing.T
	folder string
}

func startSoundServer(t *testing.T) soundServer {
	// Not under the test's own folder, whose path may be too long for a socket.
	folder, err := os.MkdirTemp("", "sound")
	testkit.Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	s := soundServer{t, folder}
	testkit.WriteFile(t, s.file("server.conf"), soundServerConfig)
	s.start("pipewire", "-c", s.file("server.conf"))
	testkit.Eventually(t, "the sink has its port", func() bool { return len(s.ports("-o")) > 0 })
	s.start("pw-record", "--rate", "48000", "--channels", "1", "--format", "s16", "-P", "{ node.name = recorder }", s.file("heard.wav"))
	testkit.Eventually(t, "the recorder is linked", func() bool {
		return slices.ContainsFunc(s.ports("-i"), func(port string) bool {
			return strings.HasPrefix(port, "recorder:") && s.command("pw-link", "sink:monitor_MONO", port).Run() == nil
		})
	})
	return s
}

func (s soundServer) file(name string) string { return filepath.Join(s.folder, name) }

// environ has each stream make its ports, which is otherwise the session manager's work.
func (s soundServer) environ() []string {
	return []string{
		"HOME=" + s.folder, "XDG_RUNTIME_DIR=" + s.folder, "PATH=/usr/bin:/bin", "GORACE=atexit_sleep_ms=0", "DISABLE_RTKIT=1",
		"PIPEWIRE_PROPS={ adapter.auto-port-config = { mode = dsp } }",
	}
}

func (s soundServer) command(argv ...string) *exec.Cmd {
	command := exec.CommandContext(s.t.Context(), argv[0], argv[1:]...)
	command.Env = s.environ()
	return command
}

func (s soundServer) start(argv ...string) {
	command := s.command(argv...)
	testkit.Must(s.t, command.Start())
	s.t.Cleanup(func() { _ = command.Wait() })
}

func (s soundServer) ports(direction string) []string {
	listed, _ := s.command("pw-link", direction).Output()
	return strings.Fields(string(listed))
}

// linkPlayers leads each player to the sink, until done is closed. A player waits for that.
func (s soundServer) linkPlayers(done <-chan struct{}) {
	testkit.Eventually(s.t, "the chime is played", func() bool {
		for _, port := range s.ports("-o") {
			if !strings.HasPrefix(port, "sink:") {
				_ = s.command("pw-link", port, "sink:playback_MONO").Run()
			}
		}
		select {
		case <-done:
			return true
		default:
			return false
		}
	})
}

// record gives the samples from the start of play until two cycles after its end.
func (s soundServer) record(play func() error) []byte {
	const sampleBytes = 2
	recording := func() []byte {
		content, _ := os.ReadFile(s.file("heard.wav"))
		return content
	}
	testkit.Eventually(s.t, "the recording has begun", func() bool { return len(recording()) > longestCycle })
	start := len(recording())
	done := make(chan struct{})
	var err error
	go func() {
		defer close(done)
		err = play()
	}()
	s.linkPlayers(done)
	testkit.Must(s.t, err)
	end := len(recording()) + 2*longestCycle*sampleBytes
	testkit.Eventually(s.t, "the recording has caught up", func() bool { return len(recording()) >= end })
	return recording()[start:end]
}

// notesIn measures each stretch of sound.
func notesIn(data []byte) (notes []note) {
	const silence, audible = 2 * samplesPerMillisecond, 100
	first, last, turns, wasHigh := -1, 0, 0, false
	for i := range len(data) / 2 {
		sample := int(int16(binary.LittleEndian.Uint16(data[2*i:])))
		switch {
		case max(sample, -sample) > audible:
			if first < 0 {
				first, turns = i, 0
			}
			if isHigh := sample > 0; isHigh != wasHigh {
				turns++
				wasHigh = isHigh
			}
			last = i
		case first >= 0 && i-last > silence:
			milliseconds := float64(last-first) / samplesPerMillisecond
			notes = append(notes, note{float64(turns) / 2 / milliseconds * 1000, int(math.Round(milliseconds))})
			first = -1
		}
	}
	return notes
}

func isCloseTo(a, b note) bool {
	return math.Abs(a.pitch/b.pitch-1) < 0.03 && max(a.length-b.length, b.length-a.length) <= 3
}

func TestEachChimeHasItsPitchAndLength(t *testing.T) {
	t.Parallel()
	// A machine that stalls tears a gap into a note. No gap can make a wrong note pass for the right one.
	const tries = 5
	self, err := os.Executable()
	testkit.Must(t, err)
	for _, player := range []string{"pw-play", "paplay"} {
		t.Run(player, func(t *testing.T) {
			t.Parallel()
			server := startSoundServer(t)
			program, err := exec.LookPath(player)
			testkit.Must(t, errors.Join(err, os.Symlink(program, server.file(player))))
			out := desktop{helper: []string{self, "courier"}, environ: func() []string { return append(server.environ(), "PATH="+server.folder) }}
			for kind, want := range map[api.Attention][]note{
				api.AttentionFinished:   {{523, 90}, {784, 180}},
				api.AttentionNeedsInput: {{880, 80}, {880, 80}},
				api.AttentionFailed:     {{392, 140}, {294, 260}},
			} {
				var got []note
				for try := 0; try < tries && !slices.EqualFunc(got, want, isCloseTo); try++ {
					got = notesIn(server.record(func() error { return out.chime(t.Context(), (*exec.Cmd).Start, kind) }))
				}
				if !slices.EqualFunc(got, want, isCloseTo) {
					t.Errorf("%s is %v, want %v, in hertz and milliseconds", kind, got, want)
				}
			}
		})
	}
}
