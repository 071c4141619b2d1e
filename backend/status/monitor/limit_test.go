package monitor

import (
	"os"
	"os/exec"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/testkit"
)

const (
	claudeLimit = "You've hit your 5-hour limit · resets 3pm (Europe/Berlin)"
	codexLimit  = "You’ve hit your usage limit. try again at 3:00 PM."
)

func endedWith(agentID string, pid int, outcome api.Outcome, detail string) Status {
	status := Status{Agent: agent.ByID(agentID), AgentPID: pid}
	status.Outcome, status.Detail = outcome, detail
	status.EndedAt = time.Date(2026, time.June, 10, 1, 0, 0, 0, time.UTC)
	return status
}

func TestAReplyThatQuotesALimitIsNone(t *testing.T) {
	if got := limitedUntil(endedWith("claude", 0, api.OutcomeFinished, claudeLimit)); !got.IsZero() {
		t.Errorf("got %v", got)
	}
}

func TestALimitThatShouldHaveResetIsAnOrdinaryFailure(t *testing.T) {
	status := endedWith("claude", 0, api.OutcomeFailed, claudeLimit)
	status.EndedAt = time.Date(2026, time.June, 10, 12, 59, 0, 0, time.UTC)
	if limitedUntil(status).IsZero() {
		t.Error("a minute before the reset, there is no limit")
	}
	status.EndedAt = status.EndedAt.Add(3 * time.Minute)
	if got := limitedUntil(status); !got.IsZero() {
		t.Errorf("after the reset, it is limited until %v", got)
	}
}

func TestALimitsTimeIsInTheAgentsOwnZone(t *testing.T) {
	for zone, want := range map[string]string{
		"Asia/Tokyo": "06:00", ":/usr/share/zoneinfo/Asia/Tokyo": "06:00", "": "15:00", "/dev/zero": "15:00", "JST-9": "unknown",
	} {
		program := exec.CommandContext(t.Context(), "/bin/cat")
		program.Env = []string{"TZ=" + zone}
		keys, _ := program.StdinPipe()
		echo, _ := program.StdoutPipe()
		testkit.Must(t, program.Start())
		// Its environment can be read only once it runs.
		_, _ = keys.Write([]byte("x"))
		_, _ = echo.Read(make([]byte, 1))

		got := "unknown"
		if until := limitedUntil(endedWith("codex", program.Process.Pid, api.OutcomeFailed, codexLimit)); !until.IsZero() {
			got = until.Format("15:04")
		}
		if got != want {
			t.Errorf("with TZ=%s the reset is %s in UTC, want %s", zone, got, want)
		}
		_ = keys.Close()
		_ = program.Wait()
	}
}

// It runs under the monitor's lock, at each change of status.
func BenchmarkLimitedUntil(b *testing.B) {
	for name, status := range map[string]Status{
		"no failure":    endedWith("claude", os.Getpid(), api.OutcomeNone, "Reading"),
		"other failure": endedWith("claude", os.Getpid(), api.OutcomeFailed, "API Error: 500"),
		"claude":        endedWith("claude", os.Getpid(), api.OutcomeFailed, claudeLimit),
		"codex":         endedWith("codex", os.Getpid(), api.OutcomeFailed, codexLimit),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				limitedUntil(status)
			}
		})
	}
}
