package notify

import (
	"context"
	"os/exec"
	"sync"
	"time"

	"heed/backend/api"
	"heed/backend/sys/process"
	"heed/backend/sys/text"
)

const (
	// sampleLifetime is how long the test banner stays, on a desktop that would keep it for good.
	sampleLifetime = 10 * time.Second
	// maxCommandOutput is enough for an error message.
	maxCommandOutput = 1024
)

// Test shows a banner, plays a chime and runs notifyCommand, if there is one,
// whatever the settings say. Each result tells what is missing and how to get it.
func (n *Notifier) Test(ctx context.Context) []api.Check {
	n.mu.Lock()
	settings := n.settings
	n.mu.Unlock()
	d := n.dispatch
	sample := api.Notification{Kind: api.AttentionFinished, Title: "Heed", Body: "This is a test notification"}

	checks := make([]api.Check, 2, 3)
	var running sync.WaitGroup
	run := func(check func()) { running.Go(n.guard.Func(check)) }
	if settings.NotifyCommand != "" {
		checks = checks[:3]
		run(func() {
			output := process.CappedOutput{Limit: maxCommandOutput}
			err := d.out.command(ctx, (*exec.Cmd).Start, settings.NotifyCommand, sample, &output)
			checks[2] = result("Command", err, "notifyCommand ran and succeeded.", true, settings)
			if complaint := text.Line(output.String(), maxDetail); err != nil && complaint != "" {
				checks[2].Detail += ": " + complaint
			}
		})
	}
	run(func() {
		checks[0] = result("Banner", d.sampleBanner(sample), "The desktop accepted a banner.", settings.Banners, settings)
	})
	run(func() {
		checks[1] = result("Sound", d.out.chime(ctx, (*exec.Cmd).Start, sample.Kind), "A chime was played.", settings.Sound, settings)
	})
	running.Wait()
	return checks
}

// sampleBanner goes past the window, which could not tell whether the desktop took it.
func (d *dispatcher) sampleBanner(sample api.Notification) error {
	ctx, cancel := context.WithTimeout(d.ctx, sampleLifetime)
	banner := delivery{Kind: bannerDelivery, Number: d.ledger.nextNumber()}
	end := func() {
		cancel()
		d.ledger.remove(banner)
	}
	wait, err := d.out.banner(ctx, d.ledger.starter(banner), sample)
	if err != nil {
		end()
		return err
	}
	go d.guard.Run(func() {
		defer end()
		wait()
	})
	return nil
}

func result(name string, err error, success string, enabled bool, settings api.Settings) api.Check {
	switch {
	case err != nil:
		return api.Check{Name: name, Detail: err.Error()}
	case !enabled:
		success += " It is turned off in the settings, though."
	case settings.DoNotDisturb:
		success += " Do not disturb is on, though."
	}
	return api.Check{Name: name, OK: true, Detail: success}
}
