package daemon

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/feature/doctor"
	"heed/backend/feature/notify"
)

// testReportTimeout is far more than a shell and one report take, even on a busy machine.
const testReportTimeout = 15 * time.Second

func (d *Daemon) serveDoctor(hooks *hookKeeper, notifier *notify.Notifier) {
	d.handle("POST /api/doctor", func(r *http.Request) (any, error) {
		settings, environment := d.config.Settings(), d.terminals.Environment
		checks := slices.Concat(
			[]api.Check{doctor.Daemon(d.info(), r.URL.Query().Get("version"))},
			doctor.Agents(hooks.refresh(false), settings),
			doctor.SharedServers(environment.Home(), d.paths.Socket),
			doctor.Editor(settings.Editor, environment.Login()),
			notifier.Test(r.Context()),
			[]api.Check{doctor.Path(environment.Login(), environment.CLI), doctor.Renderer(d.terminals.Appearance().Renderer, settings.Renderer)},
		)
		report := api.Check{Name: "Test report", OK: true, Detail: "A report from a real terminal arrived."}
		if err := d.sendTestReport(r.Context()); err != nil {
			report.OK, report.Detail = false, fmt.Sprintf("%v. Check that %s can run, then run `heed daemon restart`.", err, environment.CLI)
		}
		checks = append(checks, report)
		// These may have been dismissed, or mended outside the file.
		d.settingsMu.Lock()
		d.reportSettings(d.config.Reading())
		d.settingsMu.Unlock()
		for _, problem := range d.problems.all() {
			checks = append(checks, api.Check{Name: "Problem", Detail: problem.Message})
		}
		return checks, nil
	})
}

// sendTestReport takes the path of a hook: from a terminal's environment through heed and the socket to the tracker.
func (d *Daemon) sendTestReport(ctx context.Context) error {
	entry, err := d.terminals.Open(api.NewTerminal{Name: "heed doctor", Command: []string{"/bin/sh", "-c", `"$HEED_HOOK_CLI" report busy && read line`}})
	if err != nil {
		return fmt.Errorf("no terminal opens: %w", err)
	}
	defer d.terminals.Discard(entry)
	const pause = 10 * time.Millisecond
	for deadline := time.Now().Add(testReportTimeout); entry.Info().State != api.StateWorking; time.Sleep(pause) {
		if entry.Info().Exited || time.Now().After(deadline) || ctx.Err() != nil {
			return errors.New("the report did not arrive")
		}
	}
	return nil
}
