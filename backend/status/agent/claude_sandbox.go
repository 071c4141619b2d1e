package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"

	"heed/backend/sys/store"
)

// claudeSandbox is the part of Claude Code's settings that decides whether a command may use Heed's socket.
type claudeSandbox struct {
	Enabled          *bool    `json:"enabled"`
	ExcludedCommands []string `json:"excludedCommands"`
	Network          struct {
		AllowAllUnixSockets bool `json:"allowAllUnixSockets"`
		// AllowUnixSockets counts only on macOS.
		AllowUnixSockets []string `json:"allowUnixSockets"`
	} `json:"network"`
}

// tryClaudeSandbox goes by the settings, since Claude Code runs a command in its sandbox only for a model.
func tryClaudeSandbox(trial SandboxTrial) (results []SandboxResult, err error) {
	own := filepath.Join(trial.Folder, "settings.json")
	layers := [][]string{{own}}
	for _, project := range trial.Projects {
		layers = append(layers, []string{own, filepath.Join(project, ".claude", "settings.json"), filepath.Join(project, ".claude", "settings.local.json")})
	}
	for _, paths := range layers {
		turnedOnBy, letsThrough := "", false
		for _, path := range paths {
			sandbox, err := readClaudeSandbox(path)
			if err != nil {
				return nil, err
			}
			if sandbox.Enabled != nil && *sandbox.Enabled {
				turnedOnBy = cmp.Or(turnedOnBy, path)
			} else if sandbox.Enabled != nil {
				turnedOnBy = ""
			}
			letsThrough = letsThrough || sandbox.letsThrough(trial.Socket)
		}
		result := SandboxResult{Finding: turnedOnBy + " turns its sandbox on, and the settings let heed through."}
		if !letsThrough {
			result = SandboxResult{
				Finding: turnedOnBy + " turns its sandbox on, which refuses heed.",
				Fix: `add "heed *" to sandbox.excludedCommands and "Bash(heed *)" to permissions.allow in ` + own +
					". It then runs heed outside its sandbox without asking",
			}
		}
		if turnedOnBy != "" && !slices.Contains(results, result) {
			results = append(results, result)
		}
	}
	return results, nil
}

func readClaudeSandbox(path string) (claudeSandbox, error) {
	var settings struct {
		Sandbox claudeSandbox `json:"sandbox"`
	}
	content, err := store.ReadUserFile(path)
	data := bytes.TrimSpace(bytes.TrimPrefix(content.Data, []byte("\ufeff")))
	if err != nil || len(data) == 0 {
		return settings.Sandbox, err
	}
	if err := json.Unmarshal(data, &settings); err != nil {
		return settings.Sandbox, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return settings.Sandbox, nil
}

func (s claudeSandbox) letsThrough(socket string) bool {
	isHeed := func(pattern string) bool { return slices.Contains([]string{"heed *", "heed:*", "heed*"}, pattern) }
	return slices.ContainsFunc(s.ExcludedCommands, isHeed) || s.Network.AllowAllUnixSockets ||
		runtime.GOOS == "darwin" && slices.Contains(s.Network.AllowUnixSockets, socket)
}
