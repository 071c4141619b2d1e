package api

// NewTask asks for a tab that starts an agent, and gives it a first prompt.
type NewTask struct {
	// Text is the first prompt. Without it, Run only starts.
	Text string `json:"text,omitempty"`
	// Raw lets the agent take a Text that starts with ! or / as a command.
	Raw bool `json:"raw,omitempty"`
	// Run is the command line that starts the agent.
	Run string `json:"run,omitempty"`
	// Workspace, Cwd, Cols and Rows are as in NewTerminal. There is no Beside, which settles for a parent if its folder has gone.
	Workspace string `json:"workspace,omitempty"`
	Cwd       string `json:"cwd,omitempty"`
	Cols      int    `json:"cols,omitempty"`
	Rows      int    `json:"rows,omitempty"`
	// Branch, if set, puts the tab in a new worktree of Workspace. It and Base are as in NewWorktree.
	Branch string `json:"branch,omitempty"`
	Base   string `json:"base,omitempty"`
}

// ReasonNoPromptBox is the Reason of a task whose agent may be ready unrecognised. Releasing the message ends this wait.
const ReasonNoPromptBox = "the agent has not shown its empty prompt box"

// Task is the answer to NewTask.
type Task struct {
	Terminal Terminal `json:"terminal"`
	// MessageID names the message that carries the text.
	MessageID string `json:"messageId,omitempty"`
	// Problem says why there is no such message, though the terminal has opened.
	Problem string `json:"problem,omitempty"`
}

// Branches is what a new worktree can check out or start from. Each list has the latest commit first.
type Branches struct {
	// Root is that of the checkout. It is empty outside a git repository.
	Root string `json:"root"`
	// WorkspaceID names the workspace that a terminal's repository already has. Only the route for a terminal sets it.
	WorkspaceID string `json:"workspaceId,omitempty"`
	// Current is the branch that is checked out, or HEAD if none is. It is empty before the first commit.
	Current string   `json:"current"`
	Local   []string `json:"local"`
	// Remote has names such as origin/main.
	Remote []string `json:"remote"`
	Tags   []string `json:"tags"`
}
