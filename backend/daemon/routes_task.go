package daemon

import (
	"net/http"
	"strings"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/feature/messages"
	"heed/backend/session/manager"
	"heed/backend/sys/text"
)

// taskNameLength is that of an auto-title.
const taskNameLength = 40

func (s *server) taskRoutes() map[string]handler {
	return map[string]handler{
		"POST /api/tasks":                          s.saved(withBody(s.startTask)),
		"GET /api/workspaces/{workspace}/branches": s.workspaceBranches,
		"GET /api/terminals/{id}/branches":         s.withTerminal(s.terminalBranches),
	}
}

func (s *server) startTask(r *http.Request, request api.NewTask) (any, error) {
	prompt := api.NewMessage{Text: request.Text, Raw: request.Raw}
	hasText := strings.TrimFunc(request.Text, text.IsInvisible) != ""
	if hasText {
		if request.Run == "" {
			return nil, apierr.Invalid("a task's text needs an agent to run")
		}
		if err := messages.CheckFirst(prompt); err != nil {
			return nil, err
		}
	}
	entry, err := s.openTaskTerminal(r, request)
	if err != nil {
		return nil, err
	}
	var task api.Task
	if hasText {
		s.nameAfterTask(entry, request.Text)
		s.messages.Open(recipient(entry, s.standby.Wake)) // the terminal's first change may still be on its way
		message, err := s.messages.SendFirst(entry.ID, s.senderOf(r, ""), entry.Info().Cwd, prompt)
		task.MessageID = message.ID
		if err != nil {
			task.Problem = err.Error()
		}
	}
	task.Terminal = entry.Info()
	return task, nil
}

func (s *server) openTaskTerminal(r *http.Request, request api.NewTask) (*manager.Entry, error) {
	if request.Branch == "" {
		if request.Base != "" {
			return nil, apierr.Invalid("a base needs a branch to start from it")
		}
		return s.workspaces.OpenTerminal(api.NewTerminal{
			Run: request.Run, Workspace: request.Workspace, Cwd: request.Cwd, Cols: request.Cols, Rows: request.Rows,
		}, nil)
	}
	made, err := s.worktrees.Add(r.Context(), request.Workspace, api.NewWorktree{Branch: request.Branch, Base: request.Base, Run: request.Run})
	if err != nil {
		return nil, err
	}
	return s.terminals.Find(made.Terminal.ID)
}

// nameAfterTask leaves a tab alone that is about to get an auto-title, which a name would hide.
func (s *server) nameAfterTask(entry *manager.Entry, task string) {
	if settings := s.config.Settings(); settings.AutoTitle && settings.EnableTerminalAgentHooks {
		return
	}
	firstLine, _, _ := strings.Cut(strings.TrimSpace(task), "\n")
	_ = entry.Edit(api.TerminalChange{Name: new(text.Line(firstLine, taskNameLength))}) // such a line is a valid name
	s.terminals.Touch(entry)
}

func (s *server) workspaceBranches(r *http.Request) (any, error) {
	record, err := s.worktrees.Registry.Find(r.PathValue("workspace"))
	if err != nil {
		return nil, err
	}
	return s.worktrees.Branches(r.Context(), record.Folder)
}

func (s *server) terminalBranches(r *http.Request, entry *manager.Entry) (any, error) {
	branches, err := s.worktrees.Branches(r.Context(), entry.Info().Cwd)
	for _, record := range s.worktrees.Registry.Records() {
		if record.Folder == branches.Root {
			branches.WorkspaceID = record.ID
			break
		}
	}
	return branches, err
}
