package reattach

import (
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
	"unicode"

	"heed/backend/terminal"
	"heed/backend/terminal/grapheme"
	"heed/backend/terminal/screen"
	"heed/backend/testkit"
)

// packed is the low byte of a cluster as xterm.js holds it.
func packed(c grapheme.Cluster, joins bool) byte {
	if joins {
		return c.Joined<<7 | c.Kind<<3 | c.Width<<1 | 1
	}
	return c.Joined<<7 | c.Kind<<3 | c.Width<<1
}

func TestPageAndDaemonAgreeOnEveryCodePointAfterEveryKindOfCluster(t *testing.T) {
	const codePoints = unicode.MaxRune + 1
	clusters := []string{"", "a", "世", "1", "⚠", "👩", "🇩", "\u0301", "a\u0301", "世\u0301", "⚠\u200d", "👩\u200d", strings.Repeat("👩\u200d", 8)}
	page, err := exec.CommandContext(t.Context(), "node", append([]string{"widths.mjs"}, clusters...)...).Output()
	testkit.Must(t, err)
	expectSame(t, "the number of results", len(clusters)*codePoints, len(page))
	for i, text := range clusters {
		var preceding grapheme.Cluster
		for _, r := range text {
			preceding, _ = preceding.Next(r)
		}
		for r, want := range page[i*codePoints:][:codePoints] {
			if got := packed(preceding.Next(rune(r))); got != want {
				t.Fatalf("%U after %+q is %b in the page, and %b in the daemon", r, text, want, got)
			}
		}
	}
}

func TestTextTakesTheCellsThatAgentsCount(t *testing.T) {
	render, size := startRenderer(t), terminal.Size{Cols: 20, Rows: 2}
	for cells, texts := range map[int][]string{
		1: {"⚠", "✳", "⏺", "❤\ufe0e", "e\u0301\u0302", "a\u200b", "a\ufe0f", "🇩", "\ue0b0", "\U000f0001", "\U00100000", "ที่"},
		2: {
			"⚠\ufe0f", "❤\ufe0f", "🪄", "🫩", "👍🏽", "☝🏽", "👩\u200d💻", "🇩🇪", "1\ufe0f\u20e3", "🏳\ufe0f\u200d🌈",
			"👩🏽\u200d❤\ufe0f\u200d💋\u200d👨🏿", "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
			"世", "한", "\u1112\u1161\u11ab", "कि", "क्ष", "ทำ",
		},
		3: {"a🏽", "🇩🇪🇫", "a\u200d💻", "क्षि"},
		4: {"🇩🇪🇫🇷", "👍👍", "नमस्ते"},
	} {
		for _, text := range texts {
			want := reading{[]string{text, ""}, cells, 0}
			s := screen.New(size, 0)
			s.Write([]byte(text))
			expectSame(t, "the daemon's "+text, want, readingOf(s.Snapshot()))
			expectSame(t, "the page's "+text, want, render(t, sized(size, []step{{Data: []byte(text)}})).reading())
		}
	}
}

func TestPageAndDaemonAgreeOnRandomClustersCutAnywhere(t *testing.T) {
	render := startRenderer(t)
	characters := strings.Split("a1 世⚠❤👩💻🏽🇩🇪कष\u094d\u093f\u1112\u1161\u11ab\u0301\u200d\u200d\ufe0f\ufe0f\ufe0e\u20e3\U000e0067", "")
	forSeeds(t, 50, func(random *rand.Rand) {
		size, writeLength := smallSize(random), 1+random.IntN(9)
		parts := make([]string, 100)
		for i := range parts {
			parts[i] = oneOf(random, characters)
		}
		expectNoDifference(t, size, parts, func(parts []string) string {
			return screenDifference(t, render, size, strings.Join(parts, ""), writeLength)
		})
	})
}
