package hooks

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"heed/backend/api"
	"heed/backend/loginenv"
)

// Manager installs and removes the hooks of a set of agents. It is safe for concurrent use.
type Manager struct {
	agents []Agent
	ledger *ledger

	mu sync.Mutex
	// lastSync holds each agent's part in the latest Sync.
	lastSync map[string]attempt
}

// attempt is what a look at the files cannot tell.
type attempt struct {
	removing bool
	err      error
}

// NewManager reads the receipts of earlier installs from receiptsPath.
func NewManager(receiptsPath string, agents []Agent) *Manager {
	return &Manager{agents: agents, ledger: openLedger(receiptsPath), lastSync: map[string]attempt{}}
}

// Err says why the receipts could not be read, or is nil. Hooks can be removed without them, though less exactly.
func (m *Manager) Err() error { return m.ledger.loadErr }

// Sync installs hooks for the agents on this machine, or removes them where
// they are not enabled. One agent's failure is in its status, and stops no other.
func (m *Manager) Sync(environ []string, enabled bool, except []string) []api.HookStatus {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, agent := range m.agents {
		if enabled && !slices.Contains(except, agent.ID) {
			m.lastSync[agent.ID] = attempt{err: m.install(agent, environ)}
		} else {
			m.lastSync[agent.ID] = attempt{removing: true, err: m.uninstall(agent, environ)}
		}
	}
	return m.statuses(environ)
}

// Status says how each agent's hooks stand now. It writes nothing.
func (m *Manager) Status(environ []string) []api.HookStatus {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.statuses(environ)
}

func (m *Manager) install(agent Agent, environ []string) error {
	here, err := m.locate(agent, environ)
	if err != nil || !here.isPresent(environ) {
		return nil //nolint:nilerr // status finds the same fault, and drops it once it is mended.
	}
	if err = here.install(); err != nil {
		if _, visible := here.inspect(); visible != nil {
			return nil
		}
	}
	return err
}

// uninstall also clears the folders that an earlier environment named.
func (m *Manager) uninstall(agent Agent, environ []string) error {
	var folders []string
	for _, r := range m.ledger.of(agent.ID) {
		folders = append(folders, r.Folder)
	}
	if here, err := m.locate(agent, environ); err == nil && here.isPresent(environ) {
		folders = appendNew(folders, here.folder)
	}
	var failures []error
	for _, folder := range folders {
		failures = append(failures, site{agent, folder, m.ledger}.uninstall())
	}
	return errors.Join(failures...)
}

func (m *Manager) locate(agent Agent, environ []string) (site, error) {
	for _, folder := range agent.Target.Folders {
		base := loginenv.ExpandHome(environ, loginenv.Get(environ, folder.Variable))
		if filepath.IsAbs(base) {
			return site{agent, filepath.Join(base, folder.Below), m.ledger}, nil
		}
		if base != "" {
			return site{}, fmt.Errorf("%s is %q, which depends on where %s is started; set it to a full path", folder.Variable, base, agent.Name)
		}
	}
	return site{}, fmt.Errorf("cannot find the folder of %s: HOME is not set", agent.Name)
}

func (s site) isPresent(environ []string) bool {
	if info, err := os.Stat(s.folder); err == nil && info.IsDir() {
		return true
	}
	_, err := loginenv.LookPath(environ, s.Command)
	return err == nil
}

func (m *Manager) statuses(environ []string) []api.HookStatus {
	statuses := make([]api.HookStatus, len(m.agents))
	for i, agent := range m.agents {
		status := api.HookStatus{Agent: agent.ID, Name: agent.Name, Note: agent.Target.Note, Change: agent.Target.change()}
		here, err := m.locate(agent, environ)
		if err == nil {
			status.Path = here.path(agent.Target.mainFile())
			status.Status = api.HookAgentAbsent
			if here.isPresent(environ) {
				status.Status, err = here.inspect()
			}
		}
		if status.Status, err = m.lastSync[agent.ID].judge(status.Status, err); err != nil {
			status.Status, status.Error = api.HookError, err.Error()
		}
		if status.Status == api.HookNeedsTrust && agent.Target.TrustNote != "" {
			status.Note = agent.Target.TrustNote
		}
		statuses[i] = status
	}
	return statuses
}

// judge weighs what the files show against what the latest Sync was asked to do.
func (a attempt) judge(found api.HookState, fault error) (api.HookState, error) {
	switch {
	case a.removing && a.err != nil:
		return found, a.err
	case a.removing && fault != nil:
		return api.HookNotInstalled, nil // A fault in a file that holds nothing of Heed's is not Heed's business.
	case fault == nil && (found == api.HookNotInstalled || found == api.HookOutdated):
		return found, a.err
	}
	return found, fault
}

func (t Target) mainFile() string {
	switch {
	case t.Shared != nil:
		return t.Shared.Path
	case len(t.Files) > 0:
		return t.Files[len(t.Files)-1].Path
	}
	return ""
}

// change is the text that installing adds.
func (t Target) change() string {
	if t.Shared != nil {
		return Document(t.Shared.Entries)
	}
	var parts []string
	for _, file := range t.Files {
		if len(t.Files) > 1 {
			parts = append(parts, file.Path+":")
		}
		parts = append(parts, file.Content)
	}
	return strings.Join(parts, "\n")
}
