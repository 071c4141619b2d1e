package daemon

import (
	"heed/backend/feature/messages"
	"heed/backend/feature/notify"
	"heed/backend/feature/standby"
	"heed/backend/session/manager"
	"heed/backend/sys/git"
	"heed/backend/sys/lookup"
	"heed/backend/sys/scope"
	"heed/backend/terminal/input"
)

// These features know nothing of the manager. Each function here puts the manager's news into one feature's terms.

func notifySubscriber(notifier *notify.Notifier) manager.Subscriber {
	return manager.Subscriber{Changed: func(change manager.Change) {
		if change.Closed {
			notifier.Closed(change.Terminal.ID)
			return
		}
		notifier.Observe(change.Terminal)
		for _, pane := range change.PaneCalls {
			notifier.AnnouncePane(pane)
		}
		if change.Announce != "" {
			notifier.Announce(change.Terminal, change.Announce)
			change.Entry.Monitor.Announced(change.Announce)
		}
	}}
}

// repositorySubscriber also looks when an agent starts, since the folder may have become a repository.
func repositorySubscriber() manager.Subscriber {
	return manager.Subscriber{Changed: func(change manager.Change) {
		now, before := change.Terminal, change.Previous
		if change.Closed || now.Cwd == before.Cwd && now.Agent == before.Agent {
			return
		}
		name, _ := lookup.Ask("repository", now.Cwd, lookup.Patience, git.RepositoryName)
		change.Entry.Annotate(func(notes *manager.Notes) { notes.Repository = name })
	}}
}

func scopeSubscriber(mover *scope.Mover) manager.Subscriber {
	return manager.Subscriber{Changed: func(change manager.Change) {
		if change.Previous.ID == "" && !change.Closed && !change.Terminal.Exited {
			mover.Place(change.Terminal.ID, change.Terminal.PID)
		}
	}}
}

func standbySubscriber(service *standby.Service, hasMessage func(terminalID string) bool) manager.Subscriber {
	return manager.Subscriber{
		Input:    func(entry *manager.Entry, _ input.Keys) { service.Wake(entry.ID) },
		Resizing: func(entry *manager.Entry) { service.Wake(entry.ID) },
		Changed: func(change manager.Change) {
			entry := change.Entry
			if change.Closed {
				service.Closed(entry.ID)
				return
			}
			subject := standby.Subject{
				ID: entry.ID, Terminal: entry.Terminal, Monitor: entry.Monitor,
				HasMessage: func() bool { return hasMessage(entry.ID) },
				Show:       func(on bool) { entry.Annotate(func(notes *manager.Notes) { notes.Standby = on }) },
			}
			if change.Previous.ID == "" {
				service.Opened(subject, change.Status)
			}
			service.Changed(subject, change.Status, change.Prompt != "")
		},
	}
}

func messagesSubscriber(service *messages.Service, wake func(terminalID string)) manager.Subscriber {
	return manager.Subscriber{
		Input:  func(entry *manager.Entry, keys input.Keys) { service.Input(entry.ID, keys) },
		Output: func(entry *manager.Entry) { service.Output(entry.ID) },
		Changed: func(change manager.Change) {
			if change.Closed {
				service.Closed(change.Entry.ID)
				return
			}
			service.Open(recipient(change.Entry, wake))
			service.Changed(change.Entry.ID, change.Status)
		},
	}
}

func recipient(entry *manager.Entry, wake func(terminalID string)) messages.Recipient {
	return messages.Recipient{
		ID: entry.ID, PID: entry.Terminal.PID(), IsHandedOver: entry.Terminal.IsHandedOver(),
		Terminal: entry.Terminal, Status: entry.Monitor.Status, IsSettingUp: entry.IsSettingUp,
		Title: func() string { return entry.Info().Title },
		Wake:  func() { wake(entry.ID) },
		ShowParked: func(count int, willContinue, isObstructed bool) {
			entry.Annotate(func(notes *manager.Notes) {
				notes.Parked, notes.WillContinue, notes.CannotContinue = count, willContinue, isObstructed
			})
		},
	}
}
