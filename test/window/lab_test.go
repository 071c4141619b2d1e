//go:build window && (agents || screenshots)

package window

import (
	"testing"

	"heed/backend/testkit"
	"heed/test/agents"
)

func init() {
	runTests = func(m *testing.M) { agents.Main(m, agents.Claude(), agents.Codex()) }
}

// startLab gives the session the daemon of a lab with a real agent. Banners and chimes are off.
func (s *session) startLab(agent agents.Agent, options ...testkit.Option) *agents.Lab {
	s.t.Helper()
	var variables []string
	for _, name := range []string{"DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "NO_AT_BRIDGE", "HEED_GPU"} {
		variables = append(variables, name+"="+s.Getenv(name))
	}
	quiet := testkit.WithConfig("dismissedHints = [\"autoTitle\"]\nbanners = false\nsound = false\n")
	lab := agents.Start(s.t, agent, agents.WithHooks(), agents.WithDaemon(testkit.WithEnv(variables...), quiet), agents.WithDaemon(options...))
	s.Daemon = lab.Daemon
	return lab
}
