package daemon

import (
	"fmt"
	"net/http"

	"heed/backend/api"
	"heed/backend/feature/autotitle"
	"heed/backend/session/manager"
)

// sampleMessage stands in for the user's when they test the settings.
const sampleMessage = "The checkout page charges twice when I double-click Pay. Find out why and fix it."

func (d *Daemon) startTitles() {
	namer := autotitle.NewNamer(func(terminalID, text string) {
		if entry := d.terminals.ByID(terminalID); entry != nil {
			entry.Annotate(func(notes *manager.Notes) { notes.AutoTitle = text })
		}
	}, d.reportTitle)
	var applied string
	d.onSettings(func(settings api.Settings) {
		var model autotitle.Model
		if settings.AutoTitle {
			model = autotitle.ModelFor(settings, d.terminals.Environment.Login)
		}
		namer.SetModel(model)
		// A failure says nothing about other settings than those that it came with.
		now := fmt.Sprintln(settings.AutoTitle, settings.TitleProvider, settings.TitleURL, settings.TitleModel, settings.TitleKeyVariable)
		if now != applied {
			applied = now
			d.reportTitle(nil)
		}
	})
	d.terminals.Subscribe(manager.Subscriber{Changed: func(change manager.Change) {
		if change.Closed {
			namer.Closed(change.Terminal.ID)
			return
		}
		step := autotitle.Step{TerminalID: change.Terminal.ID, Prompt: change.Prompt, Fresh: change.FreshConversation}
		if change.Status.Agent != nil && !change.Terminal.Exited {
			step.Conversation = autotitle.Conversation{AgentPID: change.Status.AgentPID, ID: change.Status.ConversationID}
		}
		namer.Observe(step)
	}})
	d.onStop(namer.Stop)
	d.handle("POST /api/titles/test", d.testTitle)
}

func (d *Daemon) reportTitle(err error) {
	if err != nil {
		err = fmt.Errorf("a tab got no auto-title: %w", err)
	}
	d.problems.set("auto-title", err)
}

// testTitle works with the setting off too, so that a provider can be tried first.
func (d *Daemon) testTitle(r *http.Request) (any, error) {
	ctx, release := d.whileRunning(r)
	defer release()
	check := api.Check{Name: "Auto-title"}
	if text, err := autotitle.Ask(ctx, autotitle.ModelFor(d.config.Settings(), d.terminals.Environment.Login), sampleMessage); err != nil {
		check.Detail = err.Error()
	} else {
		check.OK, check.Detail = true, fmt.Sprintf("A sample message was named %q.", text)
		d.reportTitle(nil)
	}
	return check, nil
}
