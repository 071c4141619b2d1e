package history

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/session/manager"
	"heed/backend/session/resume"
	"heed/backend/sys/lookup"
)

// Reopen returns the terminal that has a turn's conversation, and whether it is only on offer there, for the caller to resume.
// If no terminal has it, it opens one, in the turn's workspace if that still exists.
func (s *Service) Reopen(turn api.TurnReference, hasWorkspace func(id string) bool) (terminal *manager.Entry, isOnOffer bool, err error) {
	s.saveEnded()
	found, err := s.store.find(turnKey(turn.TerminalID, turn.StartedAt))
	if err != nil {
		return nil, false, err
	}
	saved := found.origin.Terminal
	if saved == nil || saved.Conversation == nil {
		return nil, false, apierr.Conflict("this conversation cannot be resumed, because Heed did not see how to start its agent again, " +
			"as with one that ran on another machine or with no interface")
	}
	wanted := saved.Conversation

	s.resuming.Lock()
	defer s.resuming.Unlock()
	for _, open := range s.Terminals.Entries() {
		if holds(open, found.turn.TerminalID, wanted) {
			info := open.Info()
			return open, info.Resume != nil && info.Agent == "" && !info.Pending && !info.Running, nil
		}
		if open.Info().Name == saved.Name {
			saved.Name = "" // scripts that use the name must still find one terminal
		}
	}
	if wanted.Start != nil && wanted.Start.InPane.IsAlive() {
		return nil, false, apierr.Conflict("the agent of this conversation still runs in tmux. Go to it there")
	}
	switch err := lookup.Folder(lookup.Mend(wanted.Cwd), lookup.LongPatience); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, false, apierr.Conflict("this conversation cannot be resumed, because its folder %s is gone, as after a worktree was removed. "+
			"Make the folder again to resume it", wanted.Cwd)
	case err != nil:
		return nil, false, apierr.Conflict("this conversation cannot be resumed in its folder %s: %w", wanted.Cwd, err)
	}
	workspaceID := found.origin.WorkspaceID
	if !hasWorkspace(workspaceID) {
		workspaceID = ""
	}
	terminal, err = s.Terminals.OpenConversation(*saved, workspaceID)
	return terminal, true, err
}

// holds reports whether a terminal runs a conversation, has it suspended, or offers it. RanIn is where it first ran.
func holds(terminal *manager.Entry, ranIn string, wanted *resume.Conversation) bool {
	status := terminal.Monitor.Status()
	if wanted.ID != "" && status.Agent != nil && status.Agent.ID == wanted.Agent {
		// Without hooks, and for Codex until its next prompt, only the arguments tell the conversation.
		wasGiven := slices.ContainsFunc(status.AgentArgv, func(argument string) bool { return strings.HasSuffix(argument, wanted.ID) })
		if status.ConversationID == wanted.ID || status.ConversationID == "" && wasGiven {
			return true
		}
	}
	held := terminal.Conversation().Conversation
	switch {
	case held == nil || held.Agent != wanted.Agent || held.ID != wanted.ID:
		return false
	case wanted.ID != "":
		return true
	case wanted.Reported && wanted.Start != nil:
		return held.Start != nil && held.Start.Line == wanted.Start.Line
	}
	return terminal.ID == ranIn // nothing tells such conversations apart, and elsewhere the agent will ask which is meant
}
