package notify

import (
	"context"
	"errors"
	"sync"
	"time"

	"heed/backend/api"
)

// sampleLifetime is how long the test banner stays, on a desktop that would keep it for good.
const sampleLifetime = 10 * time.Second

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
	if settings.NotifyCommand != "" {
		checks = checks[:3]
		running.Go(func() {
			err := d.out.command(ctx, settings.NotifyCommand, sample)
			checks[2] = result("Command", err, "notifyCommand ran and succeeded.", true, settings)
			if failed, ok := errors.AsType[*commandError](err); ok && failed.output != "" {
				checks[2].Detail += ": " + failed.output
			}
		})
	}
	running.Go(func() {
		checks[0] = result("Banner", d.sampleBanner(sample), "The desktop accepted a banner.", settings.Banners, settings)
	})
	running.Go(func() {
		checks[1] = result("Sound", d.out.chime(ctx, sample.Kind), "A chime was played.", settings.Sound, settings)
	})
	running.Wait()
	return checks
}

// sampleBanner goes past the window, which could not tell whether the desktop took it.
func (d *dispatcher) sampleBanner(sample api.Notification) error {
	ctx, cancel := context.WithTimeout(d.ctx, sampleLifetime)
	wait, err := d.out.banner(ctx, sample.Title, sample.Body)
	if err != nil {
		cancel()
		return err
	}
	go func() {
		defer cancel()
		wait()
	}()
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
