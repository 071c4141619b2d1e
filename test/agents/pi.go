package agents

import "heed/test/scripted"

// piApprovals is how pi's users get approvals, since pi has none of its own.
const piApprovals = `export default function (pi) {
  pi.on("tool_call", async (event, ctx) => {
    if (!event.input.command?.startsWith("touch")) return;
    if (!(await ctx.ui.confirm("Allow command?", event.input.command))) return { block: true, reason: "Denied" };
  });
}
`

func init() { register(Pi) }

// Pi is the pi coding agent.
func Pi() Agent {
	bash := func(command string) scripted.Call { return call("bash", object{"command": command}) }
	return Agent{
		ID: "pi", Package: "@earendil-works/pi-coding-agent", Version: "1.10.0",
		Screens: Screens{
			Ready: `\(auto\) +scripted`, Busy: `Working|Retrying|Compacting`,
			Permission: `Allow command\?`, Menu: `Open settings`, Compacted: `Compacted from`,
			Grumbles: `(fd|ripgrep) not found`,
		},
		Keys: Keys{
			Approve: []string{Enter}, Deny: []string{Escape},
			Interrupt: []string{Escape}, Queue: []string{Enter},
		},
		Commands: Commands{
			Clear: "/new", Compact: "/compact", Exit: "/quit", CompactRequest: "<conversation>",
			Continue: "pi --continue", Headless: "pi -p",
		},
		Tools:  Tools{Shell: bash, Guarded: bash},
		Habits: Habits{GoesOnAfterDenial: true},
		recipe: func(lab *Lab) {
			lab.setEnv("PI_OFFLINE=1", "PI_TELEMETRY=0", "PI_SKIP_VERSION_CHECK=1")
			lab.write(".pi/agent/extensions/approvals.ts", piApprovals)
			lab.mergeJSON(".pi/agent/models.json", object{"providers": object{"scripted": object{
				"baseUrl": lab.Model.URL + "/v1", "api": "openai-completions", "apiKey": apiKey, "models": []object{{"id": "scripted"}},
			}}})
			lab.mergeJSON(".pi/agent/settings.json", object{
				"defaultProvider": "scripted", "defaultModel": "scripted", "enableInstallTelemetry": false,
				// Otherwise a short conversation has nothing to compact.
				"compaction": object{"keepRecentTokens": 1},
			})
		},
	}
}
