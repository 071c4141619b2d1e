package agent

import (
	"slices"
	"strings"
)

// These agents are known only by name, from their public documents. None has been run against Heed.
// Where no report of one has been seen, app holds its command, which is the protocol's custom.
func init() {
	for _, build := range []func() *Provider{aider, amp, antigravity, crush, cursor, droid, goose} {
		register(func() *Provider {
			p := build()
			p.Untested = true
			return p
		})
	}
}

func aider() *Provider {
	return &Provider{
		ID: "aider", Name: "Aider", Command: "aider", app: "aider",
		usage: usage{headless: "-m --msg --message -f --message-file"},
	}
}

func amp() *Provider {
	return &Provider{
		ID: "amp", Name: "Amp", Command: "amp", app: "amp",
		paths: []string{"/@ampcode/cli/", "/@sourcegraph/amp/", "/.amp/bin/amp"},
		usage: usage{headless: "-x --execute"},
		// The text editor comes from Cargo or from Homebrew's own formula, and takes files.
		isNamesake: func(args []string, executable string) bool {
			opensFile := len(args) > 0 && !isOption(args[0]) && args[0] != "threads"
			return opensFile || strings.Contains(executable, "/.cargo/bin/") || strings.Contains(executable, "/Cellar/amp/")
		},
	}
}

// antigravity leaves out the command of that name, which opens the editor.
func antigravity() *Provider {
	return &Provider{
		ID: "antigravity", Name: "Antigravity", Command: "agy", app: "agy antigravity",
		usage: usage{headless: "-p --print"},
	}
}

func crush() *Provider {
	return &Provider{
		ID: "crush", Name: "Crush", Command: "crush", app: "crush",
		paths: []string{"/@charmland/crush/"},
		usage: usage{headless: "run"},
	}
}

// cursor is also installed as agent, a name that so many programs have that only its folder can tell.
func cursor() *Provider {
	return &Provider{
		ID: "cursor", Name: "Cursor CLI", Command: "cursor-agent", app: "cursor cursor-agent",
		paths: []string{"/cursor-agent/versions/"},
		usage: usage{headless: "-p --print"},
	}
}

func droid() *Provider {
	return &Provider{
		ID: "droid", Name: "Droid", Command: "droid", app: "droid",
		usage: usage{headless: "exec"},
	}
}

func goose() *Provider {
	return &Provider{
		ID: "goose", Name: "Goose", Command: "goose", app: "goose",
		usage: usage{headless: "run"},
		// The tool for database migrations has none of these subcommands, and does nothing without one.
		isNamesake: func(args []string, _ string) bool {
			return len(args) > 0 && !slices.Contains([]string{"session", "s", "run", "project", "projects"}, args[0])
		},
	}
}
