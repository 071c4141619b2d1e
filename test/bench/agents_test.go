//go:build bench

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"heed/backend/testkit"
)

const (
	// castPlayer is the name under which this program replays an agent.
	castPlayer = "cast-player"
	// firstSaves lets every terminal save the history that it began with.
	firstSaves = 8 * time.Second
)

// agentLines returns shell lines that each fill a scrollback, and then replay one of the recorded agents, in turn.
func agentLines(t *testing.T, d *testkit.Daemon, count int) []string {
	self, err := os.Executable()
	testkit.Must(t, err)
	testkit.Must(t, os.Symlink(self, filepath.Join(d.Home, castPlayer)))
	writeHistory(t, d)
	casts := castPaths(t)
	commands := make([]string, count)
	for i := range commands {
		commands[i] = fmt.Sprintf("cat history; stty raw -echo; exec ./%s '%s'", castPlayer, casts[i%len(casts)])
	}
	return commands
}

// agentIndex says which of those lines is the first to replay an agent.
func agentIndex(t *testing.T, agent string) int {
	return slices.IndexFunc(castPaths(t), func(path string) bool { return strings.HasSuffix(path, "/"+agent+".cast.gz") })
}

// openAgents runs each line in a terminal, and returns their ids.
func openAgents(d *testkit.Daemon, commands []string) (ids []string) {
	for _, line := range commands {
		ids = append(ids, d.Open(shellRunning(line)))
	}
	return ids
}

func replayAgents(t *testing.T, d *testkit.Daemon, count int) {
	openAgents(d, agentLines(t, d, count))
	time.Sleep(firstSaves)
}
