package manager

import (
	"fmt"
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/status/tracker"
	"heed/backend/sys/shellword"
)

// shutdownGrace keeps the tab of a shell or an agent that ended with no key from the user. At shutdown
// the system ends them a moment before the daemon, and zsh and fish then exit as if asked to.
const shutdownGrace = 5 * time.Second

func (e *Entry) followExit(code int) {
	// The exit is published with the monitor's change. Alone, it would show the terminal at rest and well.
	e.mu.Lock()
	e.facts.Exited, e.facts.ExitCode = true, code
	isOpen := e.facts.IsOpen
	hasFailedToStart := isOpen && e.facts.HasFailedToStart()
	e.mu.Unlock()
	if hasFailedToStart {
		e.explainFailedStart(code)
	}
	e.Monitor.Exited(code)
	e.memos.entry.Now()
	if isOpen && !isClosed(e.manager.stopped) { // the memo then has the exit code, and the holder need not
		e.manager.Programs.Release(e.ID)
	}
	go e.closeAfterExit() // closing waits for this call to return
}

func (e *Entry) explainFailedStart(code int) {
	reason := fmt.Sprintf("The shell (%s) ended with code %d before it could be used", shellword.Join(e.facts.Launch.Argv...), code)
	e.Terminal.Notice(reason + ".")
	e.Terminal.Notice(`Check the setting "shell" and your start-up files. Then "heed daemon restart" brings this tab back.`)
	e.Monitor.Tell(tracker.CutOff{Reason: reason, Silent: true}, "the shell did not start")
}

// closeAfterExit closes a terminal whose program has ended, unless it has reason to stay.
func (e *Entry) closeAfterExit() {
	attention := e.Monitor.Status().Attention
	var stays, mayBeShutdown bool
	e.update(func() {
		now := time.Now()
		e.resumable.FollowExit()
		e.stays = e.stays || e.resumable.EndedByCrash() || e.facts.StaysAfterExit(attention)
		stays = e.stays || !e.facts.IsOpen
		isWorthSaving := e.facts.Launch.IsShell || e.resumable.ConversationToSave(now) != nil
		mayBeShutdown = isWorthSaving && !e.facts.FollowsKey(now)
	})
	if stays {
		return
	}
	if mayBeShutdown {
		select {
		case <-time.After(shutdownGrace):
		case <-e.manager.stopped:
			return
		}
	}
	e.manager.noteEnded(e.Info())
	e.manager.Close(e)
}

func (m *Manager) noteEnded(info api.Terminal) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.ended = appendBounded(m.ended, info, api.MaxTerminals)
}

// Ended finds, by id or name, the latest terminal that closed because its program was done.
func (m *Manager) Ended(reference string) (api.Terminal, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, info := range slices.Backward(m.ended) {
		if info.ID == reference || info.Name == reference {
			return info, nil
		}
	}
	return api.Terminal{}, apierr.NotFound("no terminal with the id or name %q has ended", reference)
}
