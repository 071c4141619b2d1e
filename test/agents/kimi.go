package agents

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"heed/backend/testkit"
	"heed/test/scripted"
)

func init() { register(Kimi) }

// Kimi is Kimi Code.
func Kimi() Agent {
	const config = ".kimi-code/config.toml"
	// Kimi makes up the name of a plan's file, and a script cannot read it in the request.
	const writePlan = `for p in $(grep -rhoa '/[^ "]*/plans/[a-z0-9-]*\.md' ~/.kimi-code/sessions); do mkdir -p ${p%/*}; echo Do it >$p; done`
	shell := shellTool("Bash", nil)
	return Agent{
		ID: "kimi", Package: "@moonshot-ai/kimi-code", Version: "2.1.0",
		Screens: Screens{
			// Its prompt box stays on the screen when it exits, so nothing may follow the footer.
			Ready: `│ > .*\n.*╯\n.*\n.*context: .*\z`, Busy: `(?m)^  [\p{Braille}🌑-🌘]|Compacting context`,
			Permission: `1\. Approve once`, Question: `\[3\] Other|Ready to submit your answers`, Plan: `Ready to build with this plan`,
			NewFolder: `Trust this folder\?`, Compacted: `Compaction complete`, Menu: `Switch LLM model`,
		},
		Keys: Keys{
			TrustFolder: []string{Enter}, Approve: []string{Enter}, Deny: []string{Escape}, AcceptPlan: []string{Enter},
			Choose: []string{Enter, Enter}, Dismiss: []string{Escape}, Interrupt: []string{Escape}, Queue: []string{Enter},
		},
		Commands: Commands{
			Clear: "/clear", Compact: "/compact", Exit: "/exit", Plan: "/plan", CompactRequest: "Create a handoff summary",
			Continue: "kimi --continue", Headless: "kimi -p",
		},
		Tools: Tools{
			Shell: shell, Guarded: shell,
			BackgroundShell:    shellTool("Bash", object{"run_in_background": true}),
			Question:           questionTool("AskUserQuestion", nil),
			Plan:               []scripted.Reply{Calling(shell(writePlan)), Calling(call("ExitPlanMode", object{}))},
			Subagent:           awaited(subagentTool("Agent", nil)),
			BackgroundSubagent: subagentTool("Agent", object{"run_in_background": true}),
		},
		Habits: Habits{
			GoesOnAfterDenial: true, GoesOnAfterDismissal: true, WakesForShell: true, WakesForSubagent: true,
			AsksToWritePlan: true, SilentAtStart: true, WithholdsLastMessage: true,
		},
		recipe: func(lab *Lab) {
			lab.setEnv("KIMI_DISABLE_TELEMETRY=1", "KIMI_CODE_NO_AUTO_UPDATE=1")
			lab.write(config, fmt.Sprintf(kimiConfig, lab.Model.URL+"/v1", apiKey))
			hash := sha256.Sum256([]byte(lab.Project))
			trust := fmt.Sprintf(".kimi-code/workspace-trust/wd_%s_%x", filepath.Base(lab.Project), hash[:6])
			lab.mergeJSON(trust, object{"root": lab.Project, "trustedAt": 1})
		},
		stopHook: func(lab *Lab, command string) {
			before, err := os.ReadFile(filepath.Join(lab.Home, config))
			testkit.Must(lab.t, err)
			// Kimi takes a refusal from the exit code, and its reason from standard error.
			refusing := fmt.Sprintf(`if %s | grep reason >&2; then exit 2; fi`, command)
			lab.write(config, fmt.Sprintf("%s\n[[hooks]]\nevent = \"Stop\"\ncommand = %q\n", before, refusing))
		},
	}
}

const kimiConfig = `default_model = "scripted"

[providers.scripted]
type = "openai"
base_url = %q
api_key = %q

[models.scripted]
provider = "scripted"
model = "scripted"
max_context_size = 200000
`
