package manager

import "heed/backend/session/prompt"

// IsSettingUp reports whether the terminal's shell is running a worktree's set-up command.
func (e *Entry) IsSettingUp() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return prompt.IsSetUp(e.facts.RunningLine())
}
