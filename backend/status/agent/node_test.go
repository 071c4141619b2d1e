package agent

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// runNode runs node as if inside Heed, with the plugin's path as the last argument.
func runNode(t *testing.T, source string, input []byte, args ...string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "plugin.mjs")
	check(t, os.WriteFile(path, []byte(source), 0o600))
	command := exec.Command("node", append(args, path)...)
	command.Env = []string{"HEED_TERMINAL_ID=test", "HEED_HOOK_CLI=" + filepath.Join(t.TempDir(), "missing"), "PATH=" + os.Getenv("PATH")}
	command.Stdin, command.Stderr = bytes.NewReader(input), t.Output()
	output, err := command.Output()
	check(t, err)
	return output
}
