package agent

import (
	"strings"
	"testing"
)

// pluginRig prints the hook calls that a plugin makes for a script.
const pluginRig = `
	import childProcess from "node:child_process";
	import { syncBuiltinESMExports } from "node:module";
	const calls = [];
	childProcess.spawnSync = (_, [, , event], { input }) => calls.push([event, JSON.parse(input).text].filter(Boolean).join(":"));
	syncBuiltinESMExports();
	const plugin = await import(process.argv[1]);
	process.on("exit", () => console.log(calls.join(" ")));
`

// serverRig stands in for OpenCode 1 and Kilo.
const serverRig = pluginRig + `
	const handlers = await plugin.default.server();
	const emit = (type, sessionID, more) => handlers.event({ event: { type, properties: { sessionID, ...more } } });
	const turn = (id, type) => emit("session.status", id, { status: { type } });
	const prompt = (sessionID) => { handlers["chat.message"]({ sessionID }); turn(sessionID, "busy"); };
	const fail = (id) => emit("session.error", id, { error: { name: "400" } });
`

// interfaceRig stands in for OpenCode 2's interface.
const interfaceRig = pluginRig + `
	let listener, route = { type: "home" };
	const running = new Set(), permissions = {};
	const context = {
		ui: { router: { current: () => route } },
		data: {
			listen: (given) => { listener = given; return () => {}; },
			session: {
				root: (id) => id.split("/")[0], family: (id) => [id, id + "/child"], creating: () => false,
				status: (id) => (running.has(id) ? "running" : "idle"),
				permission: { list: (id) => permissions[id] }, form: { list: () => [] },
			},
		},
	};
	const emit = (type, sessionID, more) => listener({ details: { type, data: { sessionID, ...more } } });
	const show = (sessionID) => { route = { type: "session", sessionID }; };
	const start = (id) => { running.add(id); emit("session.execution.started", id); };
	const end = (id, how, more) => { running.delete(id); emit("session.execution." + how, id, more); };
	const prompt = (id) => { emit("session.inbox.enqueued", id, { item: { type: "user", payload: { text: "go" } } }); start(id); };
	const ask = (id) => { permissions[id] = [{ id: "1", action: "shell", resources: ["rm x"] }]; emit("permission.asked", id); };
	const load = () => plugin.default.setup(context);
`

func TestInOpenCode1OnlyItsOwnSessionsWorkTakesAFailureBack(t *testing.T) {
	for script, want := range map[string]string{
		`prompt("a"); prompt("b"); fail("a"); turn("a", "idle"); turn("b", "busy"); turn("b", "idle")`: "open submit work submit fail:400",
		`prompt("a"); fail("a"); turn("a", "busy"); turn("a", "idle")`:                                 "open submit work finish",
		`prompt("a"); fail("a"); turn("a", "idle"); fail("a"); prompt("b"); turn("b", "idle")`:         "open submit work fail:400 submit work finish",
	} {
		if got := runNode(t, pluginFile(opencodePlugin), nil, "--input-type=module", "-e", serverRig+script); string(got) != want+"\n" {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestOpenCode2ReportsOnlyItsOwnTerminalsTurns(t *testing.T) {
	for name, test := range map[string]struct{ script, want string }{
		"a finish": {
			`load(); show("a"); prompt("a"); emit("session.text.ended", "a", { text: "Done" }); end("a", "succeeded")`,
			"open open submit:go finish:Done",
		},
		"an error":                {`show("a"); load(); prompt("a"); end("a", "failed", { error: { message: "400" } })`, "open submit:go fail:400"},
		"another terminal's turn": {`show("a"); load(); prompt("b"); ask("b"); end("b", "succeeded")`, "open"},
		"a turn out of sight":     {`show("a"); load(); prompt("a"); show("b"); ask("a"); end("a", "succeeded")`, "open submit:go open ask:shell: rm x answered finish"},
		"a glance at another terminal's turn": {
			`load(); prompt("b"); show("b"); emit("any"); show("a"); emit("any"); end("b", "succeeded")`, "open open work open interrupt",
		},
		"a session that another terminal takes over": {
			`show("a"); load(); prompt("a"); end("a", "succeeded"); show("b"); prompt("a"); end("a", "succeeded")`, "open submit:go finish open",
		},
		"a failure beside a turn that ends later": {
			`show("a"); load(); prompt("a"); show("b"); prompt("b"); end("b", "failed", { error: { message: "400" } }); end("a", "succeeded")`,
			"open submit:go open submit:go fail:400",
		},
		"a subagent that outlives its parent": {
			`show("a"); load(); prompt("a"); start("a/child"); end("a", "succeeded"); ask("a/child")`, "open submit:go ask:shell: rm x",
		},
		"and wakes it": {
			`show("a"); load(); prompt("a"); start("a/child"); end("a", "succeeded"); end("a/child", "succeeded"); start("a"); end("a", "succeeded")`,
			"open submit:go finish",
		},
		"a subagent that the store has yet to link to its parent": {
			`show("a"); load(); prompt("a"); emit("session.created", "new", { parentID: "a" }); start("new"); end("a", "succeeded")`, "open submit:go",
		},
		"but not another terminal's": {
			`show("a"); load(); prompt("a"); emit("session.created", "new", { parentID: "b" }); start("new"); end("a", "succeeded")`, "open submit:go finish",
		},
		"being unloaded":                   {`show("a"); const unload = load(); prompt("a"); unload()`, "open submit:go unload"},
		"a request from before the start":  {`show("a"); running.add("a"); permissions.a = [{ id: "1", action: "edit" }]; load()`, "open work ask:edit: "},
		"an ending that it does not know":  {`show("a"); load(); prompt("a"); end("a", "concluded")`, "open submit:go rest"},
		"events that it cannot read":       {`load(); for (const junk of [undefined, {}, { details: { type: "session.inbox.enqueued" } }]) await listener(junk)`, "open"},
		"an interface that it cannot read": {`for (const junk of [undefined, {}, { data: {}, ui: {} }]) await plugin.default.setup(junk)()`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := runNode(t, pluginFile(opencodeInterfacePlugin), nil, "--input-type=module", "-e", interfaceRig+test.script)
			if string(got) != test.want+"\n" {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestOpenCodesErrorsAreToldFromItsReplies(t *testing.T) {
	const (
		prompt   = "\n  ┃\n  ┃  do it\n  ┃\n"
		boxed    = "\n  ┃\n  ┃  no such model\n  ┃  at all\n  ┃\n"
		command  = "\n  ┃\n  ┃  $ make\n  ┃\n  ┃  Error: boom\n  ┃\n"
		labelled = "\n     Error: no such model\n"
		cutShort = "\n     ▣  Build · Big Model 4\n"
	)
	for shown, want := range map[string]string{
		prompt + boxed + cutShort:           "no such model",
		prompt + command + boxed + cutShort: "no such model",
		prompt + cutShort:                   "",
		prompt + boxed + prompt + "\n     ▣  Build · b · 3s\n" + prompt + cutShort: "",
		prompt + command + cutShort:                                       "",
		prompt + "\n     ▣  Build · big · interrupted\n":                  "",
		prompt + boxed + cutShort + prompt + "\n     ▣  Build · b · 3s\n": "",

		prompt + labelled + "\n     Build · Big Model 4 · 1m 3s\n":                                      "no such model",
		prompt + labelled + "\n     Build · big · 3s · 75.8 tok/s\n":                                    "",
		prompt + command + "\n     Build · big · 3s\n":                                                  "",
		prompt + labelled + "\n     Build · b · 3s\n" + prompt + "\n     Build · b · 3s · 75.8 tok/s\n": "",
	} {
		// A wide terminal has a sidebar.
		for _, rowEnd := range []string{"\n", strings.Repeat(" ", 60) + "30% used\n"} {
			got := ""
			for _, match := range ByID("opencode").Rules.FailureLine().FindAllStringSubmatch(strings.ReplaceAll(shown, "\n", rowEnd), -1) {
				got = strings.Join(match[1:], "")
			}
			if got != want {
				t.Errorf("got %q, want %q, of\n%s", got, want, strings.ReplaceAll(shown, "\n", rowEnd))
			}
		}
	}
}
