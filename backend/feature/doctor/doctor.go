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
	Hosts    Hosts
}

// Run makes every check. AskerVersion is that of the heed program that asks, or empty.
func (d Doctor) Run(ctx context.Context, daemon api.DaemonInfo, askerVersion string) []api.Check {
	awaitHosts := d.startHostChecks(ctx, daemon.Version)
	environment := d.Terminals.Environment
	return slices.Concat(
		d.checkAgentsSide(ctx, daemon, askerVersion),
		checkEditor(d.Editor()),
		d.Notifications(ctx),
		[]api.Check{
			checkPath(environment.Login(), store.Resolve(environment.CLI)),
			checkRenderer(d.Terminals.Appearance().Renderer, d.Settings().Renderer),
			d.checkTestReport(ctx),
		},
		d.checkProblems(),
		awaitHosts(),
	)
}

// RunForViewer is Run for a user on another machine. It leaves out this one's desktop, so nothing rings or shows.
func (d Doctor) RunForViewer(ctx context.Context, daemon api.DaemonInfo, askerVersion string) []api.Check {
	return slices.Concat(d.checkAgentsSide(ctx, daemon, askerVersion), []api.Check{d.checkTestReport(ctx)}, d.checkProblems())
}

// checkAgentsSide covers what stands between an agent and the daemon.
func (d Doctor) checkAgentsSide(ctx context.Context, daemon api.DaemonInfo, askerVersion string) []api.Check {
	settings := d.Settings()
	statuses := d.Hooks()
	return slices.Concat(
		[]api.Check{checkVersion(daemon, askerVersion)},
		checkAgents(statuses, settings),
		checkSkills(statuses, settings.EnableAgentSkill),
		d.checkSandboxes(ctx, statuses, daemon.Socket),
		checkSharedServers(daemon.Home, daemon.Socket),
	)
}

func (d Doctor) checkProblems() (checks []api.Check) {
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
