// Package doctor checks what Heed depends on outside itself, and words the fix for
// each failure. It mends nothing, and asks other features only through functions.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/session/manager"
	"heed/backend/sys/store"
)

const (
	// testReportTimeout is far more than a shell and one report take, even on a busy machine.
	testReportTimeout = 15 * time.Second
	testReportPoll    = 10 * time.Millisecond
)

// Doctor holds what the checks look at.
type Doctor struct {
	Terminals *manager.Manager
	Settings  func() api.Settings
	Hooks     func() []api.HookStatus
	// Editor says why the editor that the settings name cannot be run, or is nil.
	Editor func() error
	// Notifications tries each way of calling the user.
	Notifications func(context.Context) []api.Check
	// Problems lists the faults that stand, including any in the settings that the user has dismissed.
	Problems func() []api.Problem
}

// Run makes every check. AskerVersion is that of the heed program that asks, or empty.
func (d Doctor) Run(ctx context.Context, daemon api.DaemonInfo, askerVersion string) []api.Check {
	settings := d.Settings()
	statuses := d.Hooks()
	environment := d.Terminals.Environment
	checks := slices.Concat(
		[]api.Check{checkVersion(daemon, askerVersion)},
		checkAgents(statuses, settings),
		checkSkills(statuses, settings.EnableAgentSkill),
		d.checkSandboxes(ctx, statuses, daemon.Socket),
		checkSharedServers(daemon.Home, daemon.Socket),
		checkEditor(d.Editor()),
		d.Notifications(ctx),
		[]api.Check{
			checkPath(environment.Login(), store.Resolve(environment.CLI)),
			checkRenderer(d.Terminals.Appearance().Renderer, settings.Renderer),
			d.checkTestReport(ctx),
		},
	)
	for _, problem := range d.Problems() {
		checks = append(checks, failed("Problem", "%s", problem.Message))
	}
	return checks
}

func (d Doctor) checkTestReport(ctx context.Context) api.Check {
	if err := d.sendTestReport(ctx); err != nil {
		return failed("Test report", "%v. Check that %s can run, then run `heed daemon restart`.", err, d.Terminals.Environment.CLI)
	}
	return passed("Test report", "A report from a real terminal arrived.")
}

// sendTestReport takes the path of a hook: from a terminal's environment through heed and the socket to the tracker.
func (d Doctor) sendTestReport(ctx context.Context) error {
	command := []string{"/bin/sh", "-c", `"$HEED_HOOK_CLI" report busy && read line`}
	entry, err := d.Terminals.Open(api.NewTerminal{Name: "heed doctor", Command: command})
	if err != nil {
		return fmt.Errorf("no terminal opens: %w", err)
	}
	defer d.Terminals.Discard(entry)
	ctx, cancel := context.WithTimeout(ctx, testReportTimeout)
	defer cancel()
	for entry.Info().State != api.StateWorking {
		if entry.Info().Exited || ctx.Err() != nil {
			return errors.New("the report did not arrive")
		}
		time.Sleep(testReportPoll)
	}
	return nil
}
