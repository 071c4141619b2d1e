package agent

// SandboxTrial is what a provider gets, to find out whether the commands that its agent runs can reach Heed.
type SandboxTrial struct {
	// Folder is the agent's config folder, and Projects are folders that it works in now.
	Folder   string
	Projects []string
	// Socket is the daemon's.
	Socket string
	// Run runs the agent's own program, and returns its standard output.
	Run func(args ...string) ([]byte, error)
	// Reaches runs the agent's own program with args, followed by a heed command that only asks the daemon how it is.
	Reaches func(args ...string) (bool, error)
}

// SandboxResult is what a trial found in one place.
type SandboxResult struct {
	// Finding is a sentence. Fix is what the user can do if the sandbox keeps heed from the daemon, and is otherwise empty.
	Finding, Fix string
}
