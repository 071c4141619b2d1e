package hooks

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"heed/backend/api"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/store"
)

// Further names the agents' configuration folders beside the usual ones, such as second accounts'.
// Each item is an agent's id, a colon and a folder.
type Further struct {
	// Listed are those that the user has asked for. No other further folder is ever installed in.
	Listed []string
	// Seen are those that an agent was seen to use.
	Seen []string
}

// SetFurther changes which further folders the manager knows of. It writes nothing.
func (m *Manager) SetFurther(further Further) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.further = further
}

// FolderUsedBy returns the folder that an agent with this environment and working folder takes hooks from, or "".
func (t Target) FolderUsedBy(environ []string, cwd string) string {
	for _, folder := range t.Folders {
		base := loginenv.ExpandHome(environ, loginenv.Get(environ, folder.Variable))
		switch {
		case base == "" || folder.Adds:
		case filepath.IsAbs(base):
			return filepath.Join(base, folder.Below)
		case filepath.IsAbs(cwd):
			return filepath.Join(cwd, base, folder.Below)
		default:
			return ""
		}
	}
	return ""
}

// ConfigFolder also takes the value of the agent's own variable, where the config folder lies below that.
func (t Target) ConfigFolder(path string) string {
	if path = filepath.Clean(path); len(t.Folders) == 0 || strings.HasSuffix(path, "/"+t.Folders[0].Below) {
		return path
	}
	return filepath.Join(path, t.Folders[0].Below)
}

// furtherFolder is a further folder, and the item of Further.Listed that names it, if any.
type furtherFolder struct {
	agentFolder
	item string
}

// named returns an agent's folders among items, each once, and without its usual folder.
func (m *Manager) named(agent Agent, environ, items []string) (folders []furtherFolder) {
	usual, _ := m.locate(agent, environ)
	for _, item := range items {
		id, written, _ := strings.Cut(item, ":")
		path := agent.Target.ConfigFolder(loginenv.ExpandHome(environ, written))
		isKnown := func(f furtherFolder) bool { return isSameFolder(f.folder, path) }
		if id == agent.ID && filepath.IsAbs(path) && !isSameFolder(path, usual.folder) && !slices.ContainsFunc(folders, isKnown) {
			folders = append(folders, furtherFolder{agentFolder{agent, path, m.receipts}, item})
		}
	}
	return folders
}

func (m *Manager) listed(agent Agent, environ []string) []furtherFolder {
	return m.named(agent, environ, m.further.Listed)
}

// furtherFolders returns the listed folders, those that were listed and are not yet cleared, and the seen ones that still exist.
func (m *Manager) furtherFolders(agent Agent, environ []string) []furtherFolder {
	items := slices.Clone(m.further.Listed)
	for _, f := range m.unlisted(agent, environ) {
		items = append(items, api.HookFolderItem(agent.ID, f.folder))
	}
	var folders []furtherFolder
	for _, f := range m.named(agent, environ, append(items, m.further.Seen...)) {
		if !slices.Contains(m.further.Listed, f.item) {
			f.item = ""
		}
		if f.item != "" || f.checkExists() == nil {
			folders = append(folders, f)
		}
	}
	return folders
}

// unlisted returns the folders that Heed installed in and that have been taken off the list. One that shares
// its file with a folder that is still wanted, as accounts do through links, waits until that is cleared too.
func (m *Manager) unlisted(agent Agent, environ []string) (folders []agentFolder) {
	var wanted []string
	if usual, err := m.locate(agent, environ); err == nil {
		wanted = append(wanted, usual.realFile())
	}
	for _, f := range m.listed(agent, environ) {
		if checkAnswers(f.folder) == nil {
			wanted = append(wanted, f.realFile())
		}
	}
	for _, r := range m.receipts.of(agent.key()) {
		f := agentFolder{agent, r.Folder, m.receipts}
		if r.Further && checkAnswers(r.Folder) == nil && !slices.Contains(wanted, f.realFile()) {
			folders = append(folders, f)
		}
	}
	return folders
}

func (f agentFolder) realFile() string { return store.Resolve(f.path(f.Target.mainFile())) }

func isSameFolder(a, b string) bool {
	if a == b || a == "" || b == "" || cmp.Or(checkAnswers(a), checkAnswers(b)) != nil {
		return a == b
	}
	return store.Resolve(a) == store.Resolve(b)
}

// checkExists keeps a misspelt folder from being created.
func (f agentFolder) checkExists() error {
	if err := checkAnswers(f.folder); err != nil {
		return err
	}
	if info, err := os.Stat(f.folder); err != nil || !info.IsDir() {
		return fmt.Errorf("there is no folder %s", f.folder)
	}
	return nil
}

// installFurther keeps a receipt even where nothing had to be written, as in a copy of the usual folder,
// since the receipt is what has the folder cleared once it leaves the list.
func (f agentFolder) installFurther() error {
	if err := f.checkExists(); err != nil {
		return err
	}
	r, _ := f.receipts.at(f.key(), f.folder)
	r.Further = true
	if err := f.receipts.keep(r); err != nil {
		return err
	}
	return f.install()
}
