//go:build conformance

package conformance

// evidence says why an agent gives no way to get a situation right, or is empty.
// It only explains the table: the checkpoints still run, and still count as wrong.
func evidence(mode, agent, situation string) string {
	return map[[3]string]string{
		{"off", "codex", "subagent-background"}: "Codex reports done when the parent's turn ends; only its hooks tell of the child.",
		{"off", "qwen", "subagent-background"}:  "Qwen's title is at rest while only the child runs.",
		{"off", "gemini", "compact"}:            "Gemini's title says Ready throughout.",
		{"off", "opencode", "api-error"}:        "OpenCode prints the server's message with no mark of an error, and its title has no state.",
	}[[3]string{mode, agent, situation}]
}
