package agents

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"heed/backend/testkit"
	"heed/test/scripted"
)

const codexConfig = `model = "gpt-5.5"
model_provider = "scripted"
approval_policy = "on-request"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
suppress_unstable_features_warning = true
[features]
multi_agent_v2 = true
default_mode_request_user_input = true
[notice.model_migrations]
"gpt-5.5" = "gpt-6-sol"
[analytics]
enabled = false
[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
wire_api = "responses"
requires_openai_auth = true
[projects.%q]
trust_level = "trusted"
`

// codexLongestWait, in milliseconds, keeps Codex from going on while a test holds its tool.
const codexLongestWait = 300_000

func init() { register(Codex) }

// Codex is OpenAI's Codex CLI, with its shared server.
func Codex() Agent {
	spawn := func(prompt string) scripted.Call {
		return call("collaboration.spawn_agent", object{"task_name": uniqueWord("side"), "message": prompt, "fork_turns": "none"})
	}
	return Agent{
		ID: "codex", Package: "@openai/codex", Version: "0.169.0",
		Screens: Screens{
			Ready: `(?i)gpt-5\.5 \w+ ·`, Busy: `esc to interrupt`, Review: `Hooks need review`,
			Permission: `Would you like to run the following command\?`, Question: `enter to submit`, Plan: `Implement this plan\?`,
			Compacted: `Context compacted`, Menu: `/model +\w`,
		},
		Keys: Keys{
			Trust: []string{"2", Enter}, Approve: []string{"y"}, Deny: []string{Escape}, Dismiss: []string{Escape},
			Interrupt: []string{Escape}, Queue: []string{"\t"}, AcceptPlan: []string{Enter},
		},
		Commands: Commands{
			Clear: "/clear", Compact: "/compact", Exit: "/exit", Plan: "/plan", CompactRequest: "CONTEXT CHECKPOINT",
			Continue: "codex resume --last", Headless: "codex exec --skip-git-repo-check",
		},
		Tools: Tools{
			Shell:           codexShell(object{"yield_time_ms": codexLongestWait}),
			Guarded:         codexShell(object{"yield_time_ms": codexLongestWait, "sandbox_permissions": "require_escalated", "justification": "May I?"}),
			BackgroundShell: codexShell(object{"yield_time_ms": 250}),
			Question:        questionTool("request_user_input", object{"id": "colour"}),
			Plan:            []scripted.Reply{{Text: "Here it is.\n<proposed_plan>\n" + plan + "\n</proposed_plan>"}},
			Subagent: func(prompt string) []scripted.Reply {
				return []scripted.Reply{Calling(spawn(prompt)), Calling(call("collaboration.wait_agent", object{"timeout_ms": codexLongestWait}))}
			},
			BackgroundSubagent: spawn,
		},
		recipe: func(lab *Lab) {
			lab.write(".codex/config.toml", fmt.Sprintf(codexConfig, lab.Model.URL, lab.Project))
			lab.mergeJSON(".codex/auth.json", object{"OPENAI_API_KEY": apiKey})
			lab.mergeJSON(".codex/app-server-daemon/settings.json", object{"updater": object{"autoUpdateEnabled": false}})
			linkCodexServer(lab)
		},
		stopHook: func(lab *Lab, command string) { lab.mergeJSON(".codex/hooks.json", hookGroups("Stop", command)) },
	}
}

// CodexWithoutStatus is a release from before OSC 7501, which Codex has no switch to turn off.
func CodexWithoutStatus() Agent {
	codex := Codex()
	codex.Version, codex.Superseded = "0.160.0", true
	return codex
}

func codexShell(extras object) func(string) scripted.Call {
	return func(command string) scripted.Call {
		return call("exec_command", merged(extras, object{"cmd": command}))
	}
}

// linkCodexServer spares each scratch home the 400 MB that Codex copies for its
// server. Where hard links are impossible, Codex makes its copy.
func linkCodexServer(lab *Lab) {
	release := lab.Agent.Release()
	vendored, _ := filepath.Glob(filepath.Join(release.Folder, "node_modules/@openai/codex-*/vendor/*"))
	if len(vendored) != 1 {
		return
	}
	packages := filepath.Join(lab.Home, ".codex/packages/app-server-daemon")
	target := filepath.Join(packages, "releases", release.Version+"-"+filepath.Base(vendored[0]))
	err := fs.WalkDir(os.DirFS(vendored[0]), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(target, path), 0o700)
		}
		return os.Link(filepath.Join(vendored[0], path), filepath.Join(target, path))
	})
	if err != nil {
		testkit.Must(lab.t, os.RemoveAll(packages))
		return
	}
	testkit.Must(lab.t, os.Symlink(target, filepath.Join(packages, "current")))
}
