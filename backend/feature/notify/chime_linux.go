package notify

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/gen2brain/beeep"
	"golang.org/x/sys/unix"

	"heed/backend/api"
)

const (
	samplesPerMillisecond = 48
	// loudness is that of beeep's tones.
	loudness = 0.3 * math.MaxInt16
	// fade, in samples, keeps a note from clicking at either end.
	fade = 5 * samplesPerMillisecond
	// rest, in samples, parts two notes of one pitch.
	rest = 50 * samplesPerMillisecond
	// longestCycle, in samples, is the most that an older pw-play drops from the end of a file.
	longestCycle = 8192
)

// note is a pitch in hertz, held for some milliseconds.
type note struct {
	pitch  float64
	length int
}

// The chimes differ in shape as well as pitch: one rises, one knocks twice, one falls.
func melody(kind api.Attention) []note {
	const d4, g4, c5, g5, a5 = 293.66, 392.00, 523.25, 783.99, 880.00
	switch kind {
	case api.AttentionNeedsInput:
		return []note{{a5, 80}, {a5, 80}}
	case api.AttentionFailed:
		return []note{{g4, 140}, {d4, 260}}
	default:
		return []note{{c5, 90}, {g5, 180}}
	}
}

func playChime(kind api.Attention) error {
	if hasPipeWire() && playOnPipeWire(melody(kind)) == nil {
		return nil
	}
	for _, n := range melody(kind) {
		if err := beeep.Beep(n.pitch, n.length); err != nil {
			return err
		}
	}
	return nil
}

func hasPipeWire() bool {
	socket := filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), "pipewire-0")
	_, err := os.Stat(socket)
	return err == nil && filepath.IsAbs(socket) || os.Getenv("PIPEWIRE_REMOTE") != ""
}

// playOnPipeWire gives pw-play a file by name. beeep runs `pw-play -`, which before
// PipeWire 1.4 takes a WAV file for raw stereo, and so plays it at twice the speed.
func playOnPipeWire(notes []note) error {
	descriptor, err := unix.MemfdCreate("chime", unix.MFD_CLOEXEC)
	if err != nil {
		return err
	}
	file := os.NewFile(uintptr(descriptor), "chime")
	if _, err := file.WriteAt(waveFile(sound(notes)), 0); err != nil {
		return errors.Join(err, file.Close())
	}
	defer file.Close()
	player := exec.Command("pw-play", "/dev/stdin")
	player.Stdin = file
	return player.Run()
}

func sound(notes []note) (samples []int16) {
	for _, n := range notes {
		count := n.length * samplesPerMillisecond
		step := 2 * math.Pi * n.pitch / (1000 * samplesPerMillisecond)
		for i := range count {
			gain := float64(min(i, count-i, fade)) / fade
			samples = append(samples, int16(loudness*gain*math.Sin(step*float64(i))))
		}
		samples = append(samples, make([]int16, rest)...)
	}
	return append(samples, make([]int16, longestCycle)...)
}

// waveFile holds one channel.
func waveFile(samples []int16) []byte {
	const rate, sampleBytes, plainSamples, channels = 1000 * samplesPerMillisecond, 2, 1, 1
	format := encode(uint16(plainSamples), uint16(channels), uint32(rate), uint32(rate*sampleBytes), uint16(sampleBytes), uint16(8*sampleBytes))
	return chunk("RIFF", encode([]byte("WAVE"), chunk("fmt ", format), chunk("data", encode(samples))))
}

func chunk(name string, content []byte) []byte {
	return encode([]byte(name), uint32(len(content)), content)
}

func encode(values ...any) []byte {
	var encoded bytes.Buffer
	for _, value := range values {
		_ = binary.Write(&encoded, binary.LittleEndian, value) // each has a fixed size
	}
	return encoded.Bytes()
}
