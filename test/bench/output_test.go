//go:build bench

package bench

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"heed/backend/testkit"
)

const (
	floodBytes = 100_000_000
	// castBytes keeps the slowest terminal busy for a few seconds.
	castBytes = 16_000_000
	// lineWidth is in columns; colours add about a third to a line's bytes.
	lineWidth = 80
)

// floodText is numbered lines of random words, each line in three colours.
var floodText = sync.OnceValue(func() string {
	const vocabulary, longestWord = 4096, 9
	random := rand.New(rand.NewPCG(1, 1))
	words := make([]string, vocabulary)
	for i := range words {
		for range 2 + random.IntN(longestWord-1) {
			words[i] += string(rune('a' + random.IntN(26)))
		}
	}
	var text strings.Builder
	for count := 1; text.Len() < floodBytes; count++ {
		var line []byte
		for len(line) < lineWidth {
			line = append(append(line, ' '), words[random.IntN(vocabulary)]...)
		}
		fmt.Fprintf(&text, "\x1b[32m%08d\x1b[0m\x1b[1;3%dm%s\x1b[0m%s.\n", count, 1+count%6, line[:20], line[20:lineWidth-9])
	}
	return text.String()
})

func writeFlood(t *testing.T, home string) {
	testkit.WriteFile(t, filepath.Join(home, "flood"), floodText())
	floodScrollback() // not while a clock runs
}

// floodTail returns the flood's last lines, with their colours.
func floodTail(count int) string {
	text := floodText()
	start := len(text) - 1
	for range count {
		start = strings.LastIndexByte(text[:start], '\n')
	}
	return text[start+1:]
}

var floodScrollback = sync.OnceValue(func() string {
	return regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(strings.TrimSuffix(floodTail(scrollback), "\n"), "")
})

// holdsScrollback reports whether text has as many of the flood's last lines as a scrollback does, whole and in order.
func holdsScrollback(text string) bool { return strings.Contains(text, floodScrollback()) }

// loopedCasts is the recorded output of every agent, over and over.
func loopedCasts(t *testing.T) string {
	paths, err := filepath.Glob("../reattach/testdata/*.cast.gz")
	testkit.Must(t, err)
	var once strings.Builder
	for _, path := range paths {
		once.WriteString("\x1bc" + readCast(t, path)) // each was recorded in a new terminal
	}
	return strings.Repeat(once.String(), castBytes/once.Len()+1)
}

func readCast(t *testing.T, path string) string {
	file, err := os.Open(path)
	testkit.Must(t, err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	testkit.Must(t, err)
	var output strings.Builder
	for records := json.NewDecoder(unzipped); records.More(); {
		var record any
		testkit.Must(t, records.Decode(&record))
		if fields, ok := record.([]any); ok && fields[1] == "o" {
			fmt.Fprint(&output, fields[2])
		}
	}
	return output.String()
}
