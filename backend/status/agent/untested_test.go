package agent

import (
	"slices"
	"testing"

	"heed/backend/status/hooks"
)

func TestUntestedAgentsAreToldFromTheirNamesakes(t *testing.T) {
	for _, test := range []struct{ argv, executable, want string }{
		{"/usr/bin/python3 /home/me/.local/bin/aider --model big", "", "Aider"},
		{"python -m aider", "", "Aider"},
		{"amp", "/home/me/.amp/bin/amp", "Amp"},
		{"amp threads continue", "/lib/@ampcode/cli/bin/amp.exe", "Amp"},
		{"amp", "/home/me/.cargo/bin/amp", ""},
		{"amp notes.md", "/usr/bin/amp", ""},
		{"agy", "", "Antigravity"},
		{"antigravity .", "", ""},
		{"node /lib/@charmland/crush/run-crush.js", "", "Crush"},
		{"agent --use-system-ca index.js", "/home/me/.local/share/cursor-agent/versions/1/node", "Cursor CLI"},
		{"agent", "/usr/bin/agent", ""},
		{"droid", "", "Droid"},
		{"goose session --resume", "", "Goose"},
		{"goose up", "", ""},
		{"goose -dir migrations postgres db status", "", ""},
	} {
		got := ""
		if launch, ok := Identify(words(test.argv), test.executable); ok && launch.Provider.Untested && !launch.Headless {
			got = launch.Provider.Name
		} else if ok {
			got = "something else"
		}
		if got != test.want {
			t.Errorf("%q: got %q, want %q", test.argv, got, test.want)
		}
	}
}

func TestUntestedAgentsGetALabelAndNoHooks(t *testing.T) {
	for _, id := range []string{"aider", "amp", "antigravity", "crush", "cursor", "droid", "goose"} {
		p := ByID(id)
		if ByApp(p.Command) != p {
			t.Errorf("%s is not known by its reports", id)
		}
		if slices.Contains(All(), p) || slices.ContainsFunc(HookAgents(), func(a hooks.Agent) bool { return a.ID == id }) {
			t.Errorf("%s is listed with the tested agents", id)
		}
	}
}
