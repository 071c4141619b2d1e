//go:build bench

package bench

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/feature/history"
	"heed/backend/testkit"
)

const (
	historyTurns = 100_000
	searchRuns   = 9
	// turnsPerWrite keeps the history's files at their usual size.
	turnsPerWrite = 100
	grep          = "grep -i"
)

// searches gives each word with the number of turns in which it stands once.
var searches = []struct {
	kind, written, typed string
	oneIn                int
}{
	{"a rare word", "Idempotent", "idempotent", 10_000},
	{"a common word", "Migration", "migration", 10},
	{"a word that is not ASCII", "Привет", "привет", 1_000},
}

// measureHistory times the whole command, which prints every match in full, as grep does with a turn to a line.
func measureHistory(t *testing.T, r *report) {
	d := testkit.Start(t)
	text := filepath.Join(d.Home, "turns.txt")
	writeTurns(t, d.StatePath("history"), text)
	for _, search := range searches {
		matches := historyTurns / search.oneIn
		times := medians(interleave(searchRuns, map[string]func() float64{
			heed: func() float64 {
				const brackets = 2
				return timeLines(t, d.Command("history", search.typed, "--json"), matches+brackets)
			},
			grep: func() float64 {
				command := exec.CommandContext(context.Background(), "grep", "-i", search.typed, text)
				command.Env = []string{"LC_ALL=C.UTF-8"}
				return timeLines(t, command, matches)
			},
		}))
		own := times.takeOwn()
		r.add("searching 100,000 turns for "+search.kind, own, "ms", atMost(own/times[grep], 2, "×"), times)
	}
}

// writeTurns makes turns of the manual's sentences, with prompts of about 200 bytes and replies of about 1,300.
// Text gets the same prompts and replies, and nothing else.
func writeTurns(t *testing.T, folder, text string) {
	var sentences []string
	for _, page := range []string{"using", "agents", "resume", "messages"} {
		for line := range strings.Lines(readText(t, filepath.Join("..", "..", "docs", page+".md"))) {
			if len(line) > 40 && !strings.Contains(strings.ToLower(line), "migration") {
				sentences = append(sentences, line)
			}
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	prose := func(most int) (lines []string) {
		for range 1 + random.IntN(most) {
			lines = append(lines, sentences[random.IntN(len(sentences))])
		}
		return lines
	}
	store := history.NewStore(folder, func(string, error) {})
	var plain bytes.Buffer
	var batch []api.Turn
	first := time.Now().Add(-historyTurns * time.Second).UTC()
	for number := range historyTurns {
		reply := prose(21)
		for _, search := range searches {
			if number%search.oneIn == 0 {
				reply[random.IntN(len(reply))] += search.written + " "
			}
		}
		startedAt := first.Add(time.Duration(number) * time.Second)
		turn := api.Turn{
			TerminalID: fmt.Sprintf("%010x", number/20), Title: "Fix the login form", Cwd: "/home/someone/projects/shop", Agent: "claude",
			ConversationID: testkit.ConversationID, Prompt: strings.Join(prose(3), ""), Reply: strings.Join(reply, ""),
			Outcome: api.OutcomeFinished, StartedAt: startedAt, EndedAt: startedAt.Add(time.Second),
		}
		plain.WriteString(strings.ReplaceAll(turn.Prompt+turn.Reply, "\n", " ") + "\n")
		if batch = append(batch, turn); len(batch) == turnsPerWrite {
			testkit.Must(t, store.Add(batch...))
			batch = nil
		}
	}
	t.Logf("the text has %d MB", plain.Len()/1e6)
	testkit.Must(t, os.WriteFile(text, plain.Bytes(), 0o600))
}

// timeLines reads a command's output from a pipe, since grep stops at its first match if that goes to /dev/null.
func timeLines(t *testing.T, command *exec.Cmd, want int) float64 {
	var lines lineCount
	command.Stdout = &lines
	start := time.Now()
	testkit.Must(t, command.Run())
	taken := millisecondsSince(start)
	if int(lines) != want {
		t.Fatalf("%q printed %d lines, want %d", command.Args, lines, want)
	}
	return taken
}

type lineCount int

func (c *lineCount) Write(data []byte) (int, error) {
	*c += lineCount(bytes.Count(data, []byte("\n")))
	return len(data), nil
}
