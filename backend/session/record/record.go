// Package record describes a tab so that it can be opened again, after a restart or after it was closed.
// Its types are a stored format. It does no I/O, and knows nothing of live terminals.
package record

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kballard/go-shellquote"

	"heed/backend/api"
	"heed/backend/session/invocation"
	"heed/backend/session/layout"
	"heed/backend/session/resume"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/secret"
)

// Tab is what it takes to open a tab again.
type Tab struct {
	api.Tab

	Terminals []Terminal `json:"terminals"`
}

// Terminal is what outlives a terminal's programs.
type Terminal struct {
	ID        string            `json:"id"`
	Name      string            `json:"name,omitempty"`
	Cwd       string            `json:"cwd"`
	Cols      int               `json:"cols"`
	Rows      int               `json:"rows"`
	Env       map[string]string `json:"env,omitempty"`
	Muted     bool              `json:"muted,omitempty"`
	Attention api.Attention     `json:"attention,omitempty"`
	ParentID  string            `json:"parentId,omitempty"`
	// WorkspaceID may be left out if it is the tab's.
	WorkspaceID *string `json:"workspaceId,omitempty"`
	// Conversation is the agent's that ran here, or the one that still waits to be resumed.
	Conversation *resume.Conversation `json:"conversation,omitempty"`
	// Command is the line that was running, or the one that is still on offer.
	Command *resume.Command `json:"command,omitempty"`
	// Failure is the reason for the failed mark that the terminal comes back with.
	Failure string `json:"failure,omitempty"`
	// SecretEnv names the variables that Env leaves out.
	SecretEnv []string `json:"secretEnv,omitempty"`
}

// Of records what a terminal's description shows. It leaves Env, Conversation and Command for the caller.
func Of(info api.Terminal) Terminal {
	failure := resume.CutOffReason(info)
	if info.Attention == api.AttentionFailed {
		failure = info.Detail
	}
	return Terminal{
		ID: info.ID, Name: info.Name, Cwd: info.Cwd, Cols: info.Cols, Rows: info.Rows,
		Muted: info.Muted, Attention: info.Attention, Failure: failure, ParentID: info.ParentID, WorkspaceID: &info.WorkspaceID,
	}
}

// FailureOnReturn is the reason for a failed mark on the restored terminal, or "".
// A request comes back as a failure, since nothing is left that could take its answer.
func (t Terminal) FailureOnReturn() string {
	if t.Attention != api.AttentionNeedsInput {
		return t.Failure
	}
	asking := api.Terminal{Program: "The program", Activity: api.Activity{State: api.StateBlocked}}
	return cmp.Or(t.Failure, resume.CutOffReason(asking))
}

// WithoutSecrets returns a copy that is fit to be stored. The original shares its parts with a live terminal.
func (t Terminal) WithoutSecrets() Terminal {
	environ := loginenv.With(nil, t.Env)
	t.Failure = secret.Hide(t.Failure, nil)
	t.Env = maps.Clone(t.Env)
	for _, name := range slices.Sorted(maps.Keys(t.Env)) {
		if secret.Holds(name, t.Env[name]) {
			delete(t.Env, name)
			t.SecretEnv = append(t.SecretEnv, name)
		}
	}
	if t.Command != nil {
		hidden := *t.Command
		hidden.Line = secret.Hide(hidden.Line, environ)
		if hidden.Line != t.Command.Line {
			hidden.Doubt = invocation.HiddenSecret
		} else if len(t.SecretEnv) > 0 {
			hidden.Doubt = t.SecretEnv[0] + " was set, and its value was not saved"
		}
		t.Command = &hidden
	}
	// A Start holds no secret to begin with.
	if t.Conversation != nil && t.Conversation.Start == nil {
		hidden := *t.Conversation
		hidden.Argv, _ = shellquote.Split(secret.Hide(shellquote.Join(hidden.Argv...), environ))
		t.Conversation = &hidden
	}
	return t
}

// WithoutMarks returns a copy without what changes with each turn, to compare with another.
func (t Tab) WithoutMarks() Tab {
	t.Terminals = slices.Clone(t.Terminals)
	for i := range t.Terminals {
		saved := &t.Terminals[i]
		saved.Attention, saved.Failure = "", ""
		if saved.Conversation != nil {
			saved.Conversation = new(*saved.Conversation)
			saved.Conversation.CutOff, saved.Conversation.Title = "", ""
		}
	}
	return t
}

// Reopened returns a copy with new ids and no marks, and the old id of each new one.
// New ids keep it apart from the closed tab, whose programs may still be ending.
func (t Tab) Reopened(newID func() string) (reopened Tab, oldIDs map[string]string) {
	newIDs := map[string]string{}
	oldIDs = map[string]string{}
	terminals := make([]Terminal, len(t.Terminals))
	for i, terminal := range t.Terminals {
		id := newID()
		newIDs[terminal.ID], oldIDs[id] = id, terminal.ID
		terminal.ID = id
		terminal.Attention, terminal.Failure = api.AttentionNone, ""
		terminals[i] = terminal
	}
	t.ID = newID()
	t.Terminals = terminals
	t.ActiveTerminalID = newIDs[t.ActiveTerminalID]
	t.Root = *layout.Rewrite(t.Root, func(leaf api.Pane) *api.Pane { return &api.Pane{TerminalID: newIDs[leaf.TerminalID]} })
	return t, oldIDs
}
