package conformance

// The reasons that several known misses share.
const (
	codexSubagent = "The tab is finished too early. Codex reports done when the parent's turn ends, and only its hooks tell of the subagent."
	grokSubagent  = "The tab rests while a background subagent works, and the true end is not announced."
	grokWoken     = "The turn that the end of a background command starts is missed."
	lateRest      = "The tab comes to rest more than 2 s after the compaction."
)

// knownMisses pins every checkpoint that may be wrong. docs/conformance.md lists the same.
var knownMisses = []miss{
	{place{"off", "codex", "subagent-background", "only the child runs"}, always, codexSubagent},
	{place{"off", "codex", "subagent-background", "finished"}, always, codexSubagent},
	{place{"off", "kilo", "deny", "stopped"}, sometimesLate, "The tab comes to rest more than 2 s after a denial, since Kilo shows work for a moment longer."},
	{place{"off", "gemini", "compact", "compacting"}, always, "The tab rests during a compaction, since Gemini's title says Ready throughout."},
	{place{"off", "grok", "subagent-background", "only the child runs"}, sometimes, grokSubagent},
	{place{"off", "grok", "subagent-background", "goes on"}, sometimes, grokSubagent},
	{place{"off", "grok", "subagent-background", "finished"}, sometimes, grokSubagent},
	{place{"off", "grok", "background-shell", "woken"}, sometimes, grokWoken},
	{place{"off", "grok", "background-shell", "finished #2"}, sometimes, grokWoken},
	{place{"off", "grok", "plan-approval", "dialog"}, sometimes, "The tab stays working while a plan waits for approval."},
	{place{"off", "grok", "compact", "stopped"}, sometimesLate, lateRest},
	{place{"off", "qwen", "subagent-background", "only the child runs"}, always, "The tab is finished too early, since Qwen's title is at rest while only the subagent works."},
	{place{"off", "copilot", "question-dismissed", "finished"}, sometimes, "The end of a turn that goes on after a dismissed question is not announced."},
	{place{"off", "copilot", "background-shell", "finished #2"}, sometimes, "The turn that the end of a background command starts ends with no notification."},
	{place{"off", "copilot", "compact", "stopped"}, sometimesLate, lateRest},
	{place{"off", "copilot", "clear", "stopped"}, sometimes, "The tab shows work for a while after the conversation is cleared."},
	{place{"off", "cline", "clear", "stopped"}, sometimes, "The tab shows work for a while after the conversation is cleared."},
}
