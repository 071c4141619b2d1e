package daemon

import (
	"sync"

	"heed/backend/api"
	"heed/backend/daemon/config"
	"heed/backend/session/manager"
	"heed/backend/sys/loginenv"
)

const (
	configProblem = "config"
	shellProblem  = "shell"
)

// settingsChecker reports what is wrong with the settings as problems.
type settingsChecker struct {
	config   *config.File
	environ  []string
	problems *problems
	// mu keeps a check of older settings from ending after one of newer settings.
	mu sync.Mutex
}

func newSettingsChecker(file *config.File, terminals *manager.Manager, problems *problems) *settingsChecker {
	c := &settingsChecker{config: file, environ: terminals.Environment.Inherited, problems: problems}
	// A shell that was missing may have been installed by the time that a tab opens.
	terminals.Subscribe(manager.Subscriber{LayoutChanged: func() {
		if problems.has(shellProblem) {
			c.checkShell()
		}
	}})
	return c
}

func (c *settingsChecker) check() {
	c.checkFile()
	c.checkShell()
}

func (c *settingsChecker) checkFile() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.problems.set(configProblem, c.config.Reading().Err)
}

func (c *settingsChecker) checkShell() {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, err := loginenv.Shell(c.config.Settings().Shell, c.environ)
	c.problems.set(shellProblem, err)
}

// problemsAfterCheck lists every problem. Those of the settings may have been dismissed, or mended outside the file.
func (c *settingsChecker) problemsAfterCheck() []api.Problem {
	c.check()
	return c.problems.all()
}
