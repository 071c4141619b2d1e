package agent

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/status/hooks"
	"heed/backend/status/tracker"
	"heed/backend/sys/lazyregexp"
)

// words splits a command line at spaces; an underscore between letters stands for a space within a word.
func words(line string) []string {
	argv := strings.Fields(line)
	for i := range argv {
		argv[i] = strings.ReplaceAll(argv[i], "_", " ")
	}
	return argv
}

func TestAgentsAreKnownByArgumentsAndExecutable(t *testing.T) {
	for _, test := range []struct{ argv, executable, want string }{
		{"claude fix_it", "", "claude"},
		{"work", "/home/me/.local/share/claude/versions/2.1.328", "claude"},
		{"/bin/bash /home/me/bin/claude", "/bin/bash", "claude"},
		{"claude --model x -p hello", "", "claude headless"},
		{"claude --model mcp", "", "claude"},
		{"claude -- -p", "", "claude"},
		{"node /usr/bin/codex", "/usr/bin/node", "codex"},
		{"codex -c a=b exec hello", "", "codex headless"},
		{"codex -p work", "", "codex"},
		{"/x/bin/codex app-server --listen unix://", "", "codex headless server"},
		{"/usr/bin/node --max-old-space-size=9 /usr/bin/gemini", "", "gemini"},
		{"node --expose-gc /lib/node-modules/@qwen-code/qwen-code/cli.js", "", "qwen"},
		{"/home/me/.grok/bin/grok", "/home/me/.grok/bin/grok-1.0.41", "grok"},
		{"opencode.exe", "", "opencode"},
		{"pi", "/usr/bin/node", "pi"},
		{"bun run /lib/@github/copilot/npm-loader.js --version", "", "copilot headless"},
		{"kimi-code", "/usr/bin/node", "kimi"},
		{"node /usr/bin/kimi -p hello", "", "kimi headless"},
		{"node /usr/bin/cline --auto-approve false", "", "cline"},
		{"cline fix_it", "", "cline headless"},
		{"cline -i fix_it", "", "cline"},
		{"/lib/cline/bin/.cline --cline-hub-daemon --cwd /work", "", "cline headless server"},
		{"vim claude", "", ""},
		{"sh -c claude", "", ""},
		{"node server.js claude", "", ""},
		{"heed hook claude Stop", "", ""},
		{"", "", ""},
	} {
		got := ""
		if launch, ok := Identify(words(test.argv), test.executable); ok {
			got = launch.Provider.ID + map[bool]string{true: " headless"}[launch.Headless] + map[bool]string{true: " server"}[launch.Server]
		}
		if got != test.want {
			t.Errorf("%q: got %q, want %q", test.argv, got, test.want)
		}
	}
}

func TestResumeKeepsLauncherAndOptionsButNeverThePrompt(t *testing.T) {
	for _, test := range []struct{ agent, original, id, want string }{
		{"claude", "/opt/claude --model opus --verbose fix_it", "a1", "/opt/claude --resume a1 --model opus --verbose"},
		{"claude", "claude fix_it --add-dir x y -c --resume old", "a1", "claude --resume a1 --add-dir x y"},
		{"claude", "claude --resume --system-prompt -_be_brief -- --fix", "", "claude --resume --system-prompt -_be_brief"},
		{"claude", "", "a1", "claude --resume a1"},
		{"codex", "node /bin/codex -c a=b resume old --last -i a.png", "a1", "node /bin/codex resume a1 -c a=b"},
		{"codex", "codex --search hello", "", "codex resume --search"},
		{"gemini", "node --no-warnings /bin/gemini -i hello -ihello --prompt-interactive=hello -y", "a1", "node --no-warnings /bin/gemini --resume a1 -y"},
		{"qwen", "qwen -p hello -m big", "a1", "qwen --resume a1 -m big"},
		{"grok", "grok --session-id old --always-approve hello", "a1", "grok --resume a1 --always-approve"},
		{"copilot", "copilot -i hello --allow-tool a b", "a1", "copilot --resume a1 --allow-tool a b"},
		{"opencode", "opencode --prompt hello -m big", "a1", "opencode --session a1 -m big"},
		{"pi", "pi @notes.md hello --thinking high -nt", "a1", "pi --session a1 --thinking high -nt"},
		{"pi", "pi", "", "pi --resume"},
		{"kimi", "kimi -c --agent helper -m big", "a1", "kimi --session a1 -m big"},
		{"cline", "cline", "a1", "cline --id a1 --auto-approve false"},
		{"cline", "cline --auto-approve true -y -i fix_it -m big", "a1", "cline --id a1 --auto-approve false -i -m big"},
		{"cline", "cline --auto-approve=true --id old", "", "cline --auto-approve false"},
	} {
		got, err := ByID(test.agent).ResumeArgv(words(test.original), test.id)
		if err != nil || !slices.Equal(got, words(test.want)) {
			t.Errorf("%q: got %q, %v", test.original, got, err)
		}
		if launch, _ := Identify(got, ""); launch.Conversation != test.id {
			t.Errorf("%q is read as resuming %q", got, launch.Conversation)
		}
	}
}

func TestResumeRefusesAnIDThatCouldBeMore(t *testing.T) {
	for _, id := range []string{"--yolo", "a b", "a;b", "../a", "$(a)", "a\n", strings.Repeat("a", maxConversationID+1)} {
		if got, err := ByID("claude").ResumeArgv(nil, id); err == nil {
			t.Errorf("%q: got %q", id, got)
		}
	}
}

func TestTitlesAreShownWithoutTheirStatus(t *testing.T) {
	for _, test := range []struct {
		agent, title string
		state        api.State
		rest         string
	}{
		{"claude", "◐ Mend roof", api.StateWorking, "Mend roof"},
		{"claude", "Mend roof", api.StateUnknown, "Mend roof"},
		{"codex", "[ . ] Action Required | Mend roof | house", api.StateBlocked, "Mend roof | house"},
		{"codex", "", api.StateUnknown, ""},
		{"gemini", "◇  Ready (house)    ", api.StateIdle, ""},
		{"grok", "⠙ - Responding - roof - grok", api.StateWorking, "roof - grok"},
		{"qwen", "✳\uFE0E Qwen - house  ", api.StateBlocked, "Qwen - house"},
		{"", "⠙ building", api.StateUnknown, "building"},
	} {
		if state, rest := ReadTitle(ByID(test.agent), test.title); state != test.state || rest != test.rest {
			t.Errorf("%q: got %s, %q", test.title, state, rest)
		}
	}
}

func TestWithABadPayloadOnlyTheEventsNameCounts(t *testing.T) {
	for _, payload := range []string{"", `{"agent_id":"a"`, "[1]", `{"session_id":"--yolo","agent_id":7}`, strings.Repeat("[", 1<<20)} {
		event, ok := ByID("claude").ReadEvent("Stop", []byte(payload))
		if !ok || event.Step != tracker.Finish || event.Child != "" || event.Conversation != "" {
			t.Errorf("%.20q: got %+v", payload, event)
		}
	}
}

func TestAPromptIsWithoutTheTagsThatClaudePutsAroundAPaste(t *testing.T) {
	const paste = `\n\n<pasted_content id=\"51a0\">\n one\ntwo\n</pasted_content id=\"51a0\">\n`
	for sent, want := range map[string]string{
		paste:                        " one\ntwo",
		"see" + paste + `\nand mend`: "see\n\n one\ntwo\n\nand mend",
		`what is <pasted_content>?`:  "what is <pasted_content>?",
	} {
		if event, _ := ByID("claude").ReadEvent("UserPromptSubmit", []byte(`{"prompt":"`+sent+`"}`)); event.Text != want {
			t.Errorf("got %q, want %q", event.Text, want)
		}
	}
}

func TestEventsInPlainWords(t *testing.T) {
	for _, test := range []struct {
		event, payload string
		want           api.PlainState
	}{
		{"UserPromptSubmit", "", api.PlainBusy},
		{"PermissionRequest", `{"agent_id":"a"}`, api.PlainAwaiting},
		{"Stop", `{"background_tasks":[{"type":"shell","status":"running"}]}`, api.PlainIdle},
		{"Stop", `{"background_tasks":[{"type":"subagent","status":"running"}]}`, ""},
		{"SubagentStop", `{"agent_id":"a"}`, ""},
		{"Notification", `{"notification_type":"idle_prompt"}`, ""},
		{"Notification", `{"notification_type":"something_new"}`, ""},
	} {
		if got, ok := ByID("claude").PlainState(test.event, []byte(test.payload)); got != test.want || ok != (got != "") {
			t.Errorf("%s %s: got %q, %t", test.event, test.payload, got, ok)
		}
	}
}

func TestPluginsNeverThrow(t *testing.T) {
	const abuse = `
		const plugin = await import(process.argv[1]);
		const handlers = [];
		if (plugin.default.server) handlers.push(...Object.values(await plugin.default.server()));
		else plugin.default({ on: (_, handler) => handlers.push(handler) });
		for (const handler of handlers)
			for (const junk of [undefined, {}, { event: { type: "session.status" } }]) await handler(junk, { hasUI: true });
		console.log(handlers.length > 0, Object.keys(plugin).length);`
	for _, id := range []string{"opencode", "kilo", "pi"} {
		// OpenCode calls every export as a plugin, so there must be only one.
		if got := runNode(t, lastFile(id), nil, "--input-type=module", "-e", abuse); string(got) != "true 1\n" {
			t.Errorf("%s: got %q", id, got)
		}
	}
}

func lastFile(id string) string {
	files := ByID(id).Install.Files
	return files[len(files)-1].Content
}

func TestCodexTrustIsTiedToCommandAndPosition(t *testing.T) {
	// As Codex 0.169.0 wrote it after "Trust all and continue".
	const hash = "sha256:af0844a2b66d81bc160642e03fad5bfc8139597cc871d41892dbef60912cd96c"
	folder := t.TempDir()
	path := filepath.Join(folder, "hooks.json")
	entry := hooks.Entry{Event: "PreToolUse", Command: hooks.Command("codex", "PreToolUse"), Timeout: 3}
	trusts := func(entry hooks.Entry, group int) bool {
		return codexTrusts(hooks.Installation{Folder: folder, Path: path, Entries: []hooks.PlacedEntry{{Entry: entry, Group: group}}})
	}
	if trusts(entry, 1) {
		t.Error("trusted with no config.toml")
	}
	config := "[hooks.state.\"" + path + ":pre_tool_use:1:0\"]\ntrusted_hash = \"" + hash + "\"\n"
	check(t, os.WriteFile(filepath.Join(folder, "config.toml"), []byte(config), 0o600))
	changed := entry
	changed.Timeout++
	if !trusts(entry, 1) || trusts(entry, 0) || trusts(changed, 1) {
		t.Errorf("as accepted %t, moved %t, changed %t", trusts(entry, 1), trusts(entry, 0), trusts(changed, 1))
	}
}

// A pattern is compiled on first use, so a faulty one would otherwise panic only in front of a user.
func TestEveryPatternCompilesAndNeedsSomeText(t *testing.T) {
	for _, p := range All() {
		patterns := []lazyregexp.Pattern{p.titles.signature, p.Rules.FailureLine, p.Rules.OwnWork, p.Rules.Busy, p.Rules.Ready}
		for _, dialog := range p.Rules.Dialogs {
			patterns = append(patterns, dialog.Pattern)
		}
		for _, pattern := range patterns {
			if pattern != nil && pattern().MatchString("") {
				t.Errorf("%s: %s matches anything", p.ID, pattern())
			}
		}
		for _, rule := range p.titles.rules {
			rule.pattern() // a last rule may match any title
		}
	}
}
