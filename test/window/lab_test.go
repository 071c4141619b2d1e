//go:build window && (agents || screenshots)

package window

import (
	"testing"

	"heed/backend/testkit"
	"heed/test/agents"
)

func init() {
	runTests = func(m *testing.M) { agents.Main(m, agents.Claude()) }
}

// startClaudeLab gives the session the daemon of a lab with the real Claude Code. Banners and chimes are off.
func (s *session) startClaudeLab(variables ...string) *agents.Lab {
	s.t.Helper()
	for _, name := range []string{"DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "NO_AT_BRIDGE", "HEED_GPU"} {
		variables = append([]string{name + "=" + s.Getenv(name)}, variables...)
	}
	lab := agents.Start(s.t, agents.Claude(), agents.WithHooks(), agents.WithDaemon(testkit.WithEnv(variables...),
		testkit.WithConfig("dismissedHints = [\"autoTitle\"]\nbanners = false\nsound = false\n")))
	s.Daemon = lab.Daemon
	return lab
}
