package loginenv

import (
	"slices"
	"strings"
)

// Variables are listed by name, or by a prefix that ends in *. Most of an
// agent's prefix is the user's own configuration (CLAUDE_CONFIG_DIR,
// CLAUDE_CODE_USE_BEDROCK, CODEX_HOME), which has to stay.
const (
	agentSessionVariables = `AI_AGENT CLAUDECODE CLAUDE_PID CLAUDE_PROJECT_DIR CLAUDE_ENV_FILE CLAUDE_PLUGIN_ROOT
		CLAUDE_AGENT_SDK_VERSION CLAUDE_CODE_CHILD_SESSION CLAUDE_CODE_SESSION_* CLAUDE_CODE_ENTRYPOINT
		CLAUDE_CODE_EXECPATH CLAUDE_CODE_SSE_PORT CLAUDE_CODE_MESSAGING_*
		CODEX_THREAD_ID CODEX_SESSION_ID CODEX_CI CODEX_SANDBOX* CODEX_MANAGED_* CODEX_INTERNAL_ORIGINATOR_OVERRIDE
		GEMINI_CLI GEMINI_CLI_NO_RELAUNCH GEMINI_CLI_IDE_* GEMINI_PROJECT_DIR GEMINI_SESSION_ID
		QWEN_CODE QWEN_CODE_NO_RELAUNCH QWEN_CODE_IDE_* QWEN_CODE_SESSION_ID QWEN_PROJECT_DIR
		OPENCODE OPENCODE_PID OPENCODE_SESSION_ID KILO KILO_PID GROK_AGENT GROK_HOOK_* GROK_SESSION_ID
		COPILOT_CLI COPILOT_AGENT_SESSION_ID PI_CODING_AGENT PI_SESSION_* CURSOR_AGENT`

	terminalVariables = `TERM COLORTERM COLORFGBG TERM_PROGRAM TERM_PROGRAM_VERSION TERM_SESSION_ID TERMCAP
		LC_TERMINAL LC_TERMINAL_VERSION COLUMNS LINES WINDOWID GPG_TTY SSH_TTY SSH_CLIENT SSH_CONNECTION
		TMUX TMUX_PANE STY WINDOW ZELLIJ ZELLIJ_PANE_ID ZELLIJ_SESSION_NAME NVIM VIM_TERMINAL INSIDE_EMACS
		VTE_VERSION GNOME_TERMINAL_* KONSOLE_* TERMINATOR_* TILIX_ID XTERM_* ALACRITTY_* GHOSTTY_* ITERM_* WARP_* CMUX_*
		KITTY_WINDOW_ID KITTY_PID KITTY_LISTEN_ON KITTY_PUBLIC_KEY KITTY_INSTALLATION_DIR KITTY_SHELL_INTEGRATION
		WEZTERM_PANE WEZTERM_UNIX_SOCKET WEZTERM_EXECUTABLE* WT_SESSION WT_PROFILE_ID TERMINAL_EMULATOR
		VSCODE_* CURSOR_TRACE_ID ZED_TERM
		HEED_TERMINAL_* HEED_ACTIVITY_TOKEN HEED_HOOK_CLI HEED_SOCKET HEED_SHELL_* OSC7577_TOKEN`

	// launchVariables describe one start of one program: by a shell, by make, or from a desktop entry.
	launchVariables = `_ SHLVL PWD OLDPWD MAKEFLAGS MAKELEVEL MFLAGS MAKE_TERMOUT MAKE_TERMERR
		DESKTOP_STARTUP_ID XDG_ACTIVATION_TOKEN GIO_LAUNCHED_* ` + capturingVariable

	// toolSettings are what agents give their tools to keep them from prompting.
	// Outside an agent they may be the user's choice.
	toolSettings = `GIT_EDITOR=true GIT_TERMINAL_PROMPT=0 PAGER=cat GIT_PAGER=cat GH_PAGER=cat NO_COLOR=1`
)

// Clean drops what the agent, terminal or shell that started Heed left in environ.
func Clean(environ []string) []string {
	sessionVariables := strings.Fields(agentSessionVariables)
	kept := without(environ, func(name, _ string) bool { return MatchesAny(sessionVariables, name) })
	insideAgent := len(kept) < len(environ)

	leftovers := strings.Fields(terminalVariables + " " + launchVariables)
	settings := strings.Fields(toolSettings)
	return without(kept, func(name, value string) bool {
		return MatchesAny(leftovers, name) || insideAgent && slices.Contains(settings, name+"="+value)
	})
}

// MatchesAny reports whether a variable is listed: by its name, or by a pattern with a * at one end.
func MatchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if suffix, open := strings.CutPrefix(pattern, "*"); open {
			return strings.HasSuffix(name, suffix)
		}
		prefix, open := strings.CutSuffix(pattern, "*")
		return name == pattern || open && strings.HasPrefix(name, prefix)
	})
}
