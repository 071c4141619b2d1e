package agent

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"heed/backend/sys/store"
)

// codexRule has Codex run heed outside its sandbox. Opening the sandbox's network would do too, but for every program.
const codexRule = `prefix_rule(pattern=["heed"], decision="allow")`

func tryCodexSandbox(trial SandboxTrial) ([]SandboxResult, error) {
	path := filepath.Join(trial.Folder, "config.toml")
	content, err := store.ReadUserFile(path)
	if err != nil {
		return nil, err
	}
	var config struct {
		Mode        string `toml:"sandbox_mode"`
		Permissions string `toml:"default_permissions"`
	}
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(string(content.Data), "\ufeff")), &config); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	// `codex sandbox` heeds neither the mode in the settings nor the rules.
	policy := []string{"-c", "sandbox_mode=" + cmp.Or(config.Mode, "workspace-write")}
	if config.Permissions != "" {
		policy = []string{"--permission-profile", config.Permissions}
	}
	rules := filepath.Join(trial.Folder, "rules")
	if isAllowed, err := codexAllowsHeed(trial, rules); err != nil || isAllowed {
		return []SandboxResult{{Finding: "A rule in " + rules + " lets it run heed outside its sandbox."}}, err
	}
	if reaches, err := trial.Reaches(append(append([]string{"sandbox"}, policy...), "--")...); err != nil || reaches {
		return []SandboxResult{{Finding: "heed reached the daemon from inside its sandbox."}}, err
	}
	return []SandboxResult{{
		Finding: "Its sandbox refused heed.",
		Fix: fmt.Sprintf("run `mkdir -p %s && echo '%s' >> %s`, and start Codex again. It then runs heed outside its sandbox without asking",
			shellquote.Join(rules), codexRule, shellquote.Join(filepath.Join(rules, "heed.rules"))),
	}}, nil
}

// codexAllowsHeed asks Codex whether the rules in a folder cover the commands that handing off work takes.
func codexAllowsHeed(trial SandboxTrial, folder string) (bool, error) {
	names, _ := fs.Glob(os.DirFS(folder), "*.rules")
	if len(names) == 0 {
		return false, nil
	}
	check := []string{"execpolicy", "check"}
	for _, name := range names {
		check = append(check, "--rules", filepath.Join(folder, name))
	}
	for _, verb := range []string{"ls", "new", "send"} {
		answer, err := trial.Run(append(check, "heed", verb)...)
		if err != nil || gjson.GetBytes(answer, "decision").String() != "allow" {
			return false, err
		}
	}
	return true, nil
}
