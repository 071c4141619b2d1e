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
	"heed/backend/sys/loginenv"
)

// Manager installs and removes the hooks of a set of agents. It is safe for concurrent use.
type Manager struct {
	agents   []Agent
	receipts *receiptBook

	mu sync.Mutex
	// lastSync holds each agent's part in the latest Sync.
	lastSync map[string]attempt
}

// attempt is how the last Sync of an agent went, which its files alone do not show.
type attempt struct {
	removing bool
	err      error
	// files is the fingerprint of the agent's files after the attempt.
	files string
}

// NewManager reads the receipts of earlier installs from receiptsPath.
func NewManager(receiptsPath string, agents []Agent) *Manager {
	return &Manager{agents: agents, receipts: openReceiptBook(receiptsPath), lastSync: map[string]attempt{}}
}

// Err says why the receipts could not be read, or is nil. Hooks can be removed without them, though less exactly.
func (m *Manager) Err() error { return m.receipts.loadErr }

// Rewrite stores the receipts again, after their file was deleted.
func (m *Manager) Rewrite() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.receipts.receipts) == 0 {
		return nil
	}
	m.receipts.saved = nil
	return m.receipts.save()
}

// Sync installs hooks for the agents on this machine, or removes them where
// they are not enabled. One agent's failure is in its status, and stops no other.
func (m *Manager) Sync(environ []string, enabled bool, except []string) []api.HookStatus {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, agent := range m.agents {
		a := attempt{removing: !enabled || slices.Contains(except, agent.ID)}
		if a.removing {
			a.err = m.uninstall(agent, environ)
		} else {
			a.err = m.install(agent, environ)
		}
		a.files = fingerprint(m.foldersOf(agent, environ))
		m.lastSync[agent.ID] = a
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

func (m *Manager) uninstall(agent Agent, environ []string) error {
	var failures []error
	for _, r := range m.receipts.of(agent.ID) {
		failures = append(failures, checkAnswers(r.Folder))
	}
	for _, s := range m.foldersOf(agent, environ) {
		failures = append(failures, s.uninstall())
	}
	return errors.Join(failures...)
}

func (m *Manager) locate(agent Agent, environ []string) (agentFolder, error) {
	for _, folder := range agent.Target.Folders {
		base := loginenv.ExpandHome(environ, loginenv.Get(environ, folder.Variable))
		if filepath.IsAbs(base) {
			path := filepath.Join(base, folder.Below)
			return agentFolder{agent, path, m.receipts}, checkAnswers(path)
		}
		if base != "" {
			return agentFolder{}, fmt.Errorf("%s is %q, which depends on where %s is started; set it to a full path", folder.Variable, base, agent.Name)
		}
	}
	return agentFolder{}, fmt.Errorf("cannot find the folder of %s: HOME is not set", agent.Name)
}

func (f agentFolder) isPresent(environ []string) bool {
	if info, err := os.Stat(f.folder); err == nil && info.IsDir() {
		return true
	}
	_, err := loginenv.LookPath(environ, f.Command)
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
		agentFolders, last := m.foldersOf(agent, environ), m.lastSync[agent.ID]
		status.FoundIn = foundIn(agentFolders)
		if last.err != nil && last.files != fingerprint(agentFolders) {
			last.err = nil // The user may have mended its cause.
		}
		if status.Status, err = last.judge(status, err); err != nil {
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
func (a attempt) judge(status api.HookStatus, fault error) (api.HookState, error) {
	found := status.Status
	switch {
	case a.removing && a.err != nil:
		return found, a.err
	case a.removing && fault != nil && status.FoundIn == "":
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
	if t.Shared != nil && isTOML(t.Shared.Path) {
		return tomlTables(t.Shared.Entries, "\n") + "\n"
	}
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
