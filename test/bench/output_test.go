//go:build bench

package bench

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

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

// castPaths are the recorded output of every agent.
func castPaths(t *testing.T) []string {
	folder, err := filepath.Abs("../reattach/testdata")
	testkit.Must(t, err)
	paths, err := filepath.Glob(filepath.Join(folder, "*.cast.gz"))
	testkit.Must(t, err)
	return paths
}

// loopedCasts is all of those, over and over.
func loopedCasts(t *testing.T) string {
	var once strings.Builder
	for _, path := range castPaths(t) {
		writes, err := readCast(path)
		testkit.Must(t, err)
		once.WriteString("\x1bc") // each was recorded in a new terminal
		for _, each := range writes {
			once.WriteString(each.output)
		}
	}
	return strings.Repeat(once.String(), castBytes/once.Len()+1)
}

// castWrite is an agent's output, and how long after its start that came.
type castWrite struct {
	at     time.Duration
	output string
}

func readCast(path string) (writes []castWrite, err error) {
	zipped, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(zipped))
	if err != nil {
		return nil, err
	}
	for records := json.NewDecoder(unzipped); records.More(); {
		var record any
		if err := records.Decode(&record); err != nil {
			return nil, err
		}
		if fields, ok := record.([]any); ok && fields[1] == "o" {
			seconds, _ := fields[0].(float64)
			writes = append(writes, castWrite{time.Duration(seconds * float64(time.Second)), fmt.Sprint(fields[2])})
		}
	}
	return writes, nil
}

// playCast runs inside a terminal, and prints a recording at its own pace, over and over.
func playCast(path string) {
	writes, err := readCast(path)
	if err != nil {
		log.Fatal(err)
	}
	go func() { _, _ = io.Copy(io.Discard, os.Stdin) }() // the answers to its queries
	for {
		start := time.Now()
		for _, each := range writes {
			time.Sleep(time.Until(start.Add(each.at)))
			_, _ = os.Stdout.WriteString(each.output)
		}
	}
}
