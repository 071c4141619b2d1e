package manager

import (
	"fmt"
	"slices"
	"syscall"
	"time"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/status/tracker"
	"heed/backend/sys/shellword"
)

// At shutdown the system ends a shell or an agent a moment before the daemon, and zsh and fish
// then exit as if asked to. So an exit that followed no key within keyWindow keeps its tab for shutdownGrace.
const keyWindow, shutdownGrace = 2 * time.Second, 5 * time.Second

// exited closes a terminal whose program has ended, unless it has reason to stay.
func (e *Entry) exited(code int) {
	m := e.manager
	var hasConversation, hasCrashed, hasFailedToStart bool
	e.update(Change{}, func() {
		e.offerAfterCrash()
		hasConversation = e.conversation() != nil
		hasCrashed = e.offer.afterExit
		hasFailedToStart = e.hasFailedToStart()
	})
	if m.ByID(e.ID) != e || hasCrashed || hasFailedToStart || e.staysAfterExit(code, e.Monitor.Status().Attention) {
		return
	}
	if (e.launch.isShell || hasConversation) && time.Since(time.Unix(0, e.lastKey.Load())) > keyWindow {
		select {
		case <-time.After(shutdownGrace):
		case <-m.stopped:
			return
		}
	}
	view := e.Info()
	m.mu.Lock()
	m.ended = append(m.ended[max(0, len(m.ended)+1-api.MaxTerminals):], view)
	m.mu.Unlock()
	m.Close(e)
}

// hasFailedToStart reports whether the shell has ended before any prompt or key. Whatever its
// exit code, the user did not end it, so the tab must keep all that it has. The caller holds the lock.
func (e *Entry) hasFailedToStart() bool {
	return e.launch.isShell && e.exitCode != nil && e.shell.Prompts == 0 && !e.HasHadKeys()
}

func (e *Entry) explainFailedStart(code int) {
	reason := fmt.Sprintf("The shell (%s) ended with code %d before it could be used", shellword.Join(e.launch.argv...), code)
	e.Terminal.Notice(reason + ".")
	e.Terminal.Notice(`Check the setting "shell" and your start-up files. Then "heed daemon restart" brings this tab back.`)
	e.Monitor.Tell(tracker.CutOff{Reason: reason, Silent: true}, "the shell did not start")
}

// HasHadKeys reports whether anyone, Heed included, has typed in the terminal.
func (e *Entry) HasHadKeys() bool { return e.lastKey.Load() != 0 }

// staysAfterExit keeps a tab that has something to tell the user.
func (e *Entry) staysAfterExit(code int, attention api.Attention) bool {
	if !e.launch.isShell {
		return code != 0 || attention != api.AttentionNone
	}
	// `exit` passes on the last command's code, so a shell's code alone is no failure.
	// A shell that the system ends, as at shutdown, must keep its tab for the next start.
	signal := syscall.Signal(code - signalledExit)
	return code != 0 && !e.HasHadKeys() || signal == syscall.SIGHUP || signal == syscall.SIGKILL || signal == syscall.SIGTERM
}

// Ended finds, by id or name, the latest terminal that closed because its program was done.
func (m *Manager) Ended(reference string) (api.Terminal, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, view := range slices.Backward(m.ended) {
		if view.ID == reference || view.Name == reference {
			return view, nil
		}
	}
	return api.Terminal{}, apierr.NotFound("no terminal with the id or name %q has ended", reference)
}
