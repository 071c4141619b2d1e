package reattach

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"heed/backend/terminal"
	"heed/backend/terminal/screen"
)

// randomOutput mixes text with what full-screen programs send. Each # becomes a small number.
func randomOutput(random *rand.Rand) string {
	parts := strings.Fields("text longer-than-a-row e\u0301 \b \x1b7 \x1b8 \x1bD \x1bE \x1bM \x1b[#;#H \x1b[;#H \x1b[#;#r \x1b[r " +
		"\x1b[#A \x1b[#B \x1b[#C \x1b[#D \x1b[#E \x1b[#F \x1b[#G \x1b[#d \x1b[#@ \x1b[#P \x1b[#X \x1b[#L \x1b[#M \x1b[#S \x1b[#T " +
		"\x1b[J \x1b[2J \x1b[K \x1b[1K \x1b[2K x\x1b[#b \x1b[#I \x1b[#Z \x1b[?1049h \x1b[?1049l \x1b[?47h \x1b[?47l " +
		"\x1b[?7l \x1b[?7h \x1b[4h \x1b[4l \x1b(0lqk\x1b(B \x1b[>1u \x1b[!p")
	parts = append(parts, "\r\n", "\n", "\r", "\t", "\r\x1b[2K世界世界世界世界\r\n")
	var output string
	for range 12 {
		output += parts[random.IntN(len(parts))]
	}
	for strings.Contains(output, "#") {
		output = strings.Replace(output, "#", fmt.Sprint(random.IntN(8)), 1)
	}
	return output
}

func TestDaemonsScreenAgreesWithXtermOnRandomSequences(t *testing.T) {
	render, random := startRenderer(t), rand.New(rand.NewPCG(1, 4))
	size := terminal.Size{Cols: 16, Rows: 6}
	for range 300 {
		output := randomOutput(random)
		s := screen.New(size, 0)
		s.Write([]byte(output))
		want := render(t, []step{{Cols: size.Cols, Rows: size.Rows}, {Data: []byte(output)}})
		expectSame(t, fmt.Sprintf("the screen after %q", output), want.reading(), readingOf(s.Snapshot()))
	}
}
