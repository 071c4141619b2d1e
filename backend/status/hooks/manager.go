package hooks

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"heed/backend/api"
	"heed/backend/sys/loginenv"
)

// Manager installs and removes the hooks and the skill of a set of agents. It is safe for concurrent use.
type Manager struct {
	agents   []Agent
	receipts *receiptBook

	mu      sync.Mutex
	further Further
	// lastSync holds each folder's part in the latest Sync.
	lastSync map[place]attempt
}

// NewManager reads the receipts of earlier installs from receiptsPath.
func NewManager(receiptsPath string, agents []Agent) *Manager {
	return &Manager{agents: agents, receipts: openReceiptBook(receiptsPath), lastSync: map[place]attempt{}}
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
		m.sync(agent, environ, enabled && !slices.Contains(except, agent.ID))
	}
	return m.statuses(environ)
}

// SyncSkill is Sync for the skill.
func (m *Manager) SyncSkill(environ []string, enabled bool) []api.HookStatus {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, agent := range m.agents {
		if agent.Target.Skills != "" {
			m.sync(agent.skill(), environ, enabled)
		}
	}
	return m.statuses(environ)
}

func (m *Manager) sync(agent Agent, environ []string, wanted bool) {
	maps.DeleteFunc(m.lastSync, func(at place, _ attempt) bool { return at.key == agent.key() })
	// The usual folder comes first, so that its receipt is the one for a file that a further folder links to.
	usual := attempt{removing: !wanted}
	if wanted {
		usual.err = m.install(agent, environ)
	} else {
		usual.err = m.uninstall(agent, environ)
	}
	usual.files = fingerprint(m.foldersOf(agent, environ))
	m.lastSync[place{key: agent.key()}] = usual
	if !wanted {
		m.clearFurther(agent, environ)
		return
	}
	for _, f := range m.unlisted(agent, environ) {
		m.noteFurther(f, attempt{removing: true, err: f.uninstall()})
	}
	for _, f := range m.listed(agent, environ) {
		m.noteFurther(f.agentFolder, attempt{err: f.installFurther()})
	}
}

// clearFurther goes by the receipts first, which are in the order of installing, since several folders may share a file.
func (m *Manager) clearFurther(agent Agent, environ []string) {
	var folders []string
	for _, r := range m.receipts.of(agent.key()) {
		if r.Further {
			folders = append(folders, r.Folder)
		}
	}
	for _, f := range m.furtherFolders(agent, environ) {
		folders = appendNew(folders, f.folder)
	}
	for _, folder := range folders {
		f := agentFolder{agent, folder, m.receipts}
		err := checkAnswers(folder)
		if err == nil {
			err = f.uninstall()
		}
		m.noteFurther(f, attempt{removing: true, err: err})
	}
}

func (m *Manager) noteFurther(f agentFolder, a attempt) {
	if f.checkExists() == nil {
		a.files = fingerprint([]agentFolder{f})
	}
	m.lastSync[place{f.key(), f.folder}] = a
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
	for _, r := range m.receipts.usual(agent.key()) {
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
