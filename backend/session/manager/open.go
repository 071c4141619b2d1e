package manager

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"math"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/session/environment"
	"heed/backend/session/invocation"
	"heed/backend/session/layout"
	"heed/backend/session/prompt"
	"heed/backend/sys/loginenv"
	"heed/backend/terminal"
)

const (
	defaultCols, defaultRows = 120, 36
	// maxNameLength is far more than a tab can show.
	maxNameLength = 200
)

// launch is how a terminal starts.
type launch struct {
	argv         []string
	isShell      bool
	folder       string
	env, desktop map[string]string
	size         terminal.Size
	history      []byte
	// line is for the shell to run first.
	line string
	// divider ends the history.
	divider string
	// attention and failure are the mark that a restored terminal was saved with.
	attention api.Attention
	failure   string
	// environment describes what a program other than the shell was started with.
	environment *invocation.Environment
}

// Open starts a terminal in a new tab or pane. Request.Workspace is an id here.
func (m *Manager) Open(request api.NewTerminal) (*Entry, error) {
	var beside api.Terminal
	if request.Beside != "" {
		entry, err := m.Find(request.Beside)
		if err != nil {
			return nil, err
		}
		beside = entry.Info()
		request.Cwd = cmp.Or(request.Cwd, nearestFolder(beside.Cwd))
	}
	request.Name = strings.TrimSpace(request.Name)
	if err := checkRequest(request); err != nil {
		return nil, err
	}
	entry := m.newEntry(NewID(), launch{
		argv: request.Command, line: request.Run, env: request.Env, desktop: request.DesktopEnv,
		folder: loginenv.ExpandHome(m.Environment.Inherited, cmp.Or(request.Cwd, "~")),
		size:   terminal.Size{Cols: cmp.Or(request.Cols, beside.Cols, defaultCols), Rows: cmp.Or(request.Rows, beside.Rows, defaultRows)},
	})
	entry.notes.Name = request.Name
	first := entry.errandFor(Command{Line: request.Run})
	if request.Run != "" {
		entry.errand = first
	}
	err := m.start([]*Entry{entry}, func() error {
		if request.Split != "" {
			return m.layout.Split(beside.TabID, beside.ID, entry.ID, request.Split)
		}
		workspaceID := cmp.Or(request.Workspace, beside.WorkspaceID)
		m.layout.Insert(api.Tab{ID: NewID(), WorkspaceID: workspaceID, Root: api.Pane{TerminalID: entry.ID}}, math.MaxInt)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if request.Run != "" {
		go entry.runLine(first)
	}
	return entry, nil
}

func checkRequest(request api.NewTerminal) error {
	switch {
	case request.Cwd != "" && !filepath.IsAbs(request.Cwd) && !strings.HasPrefix(request.Cwd, "~"):
		return apierr.Invalid("the folder %q must be an absolute path", request.Cwd)
	case request.Run != "" && len(request.Command) > 0:
		return apierr.Invalid("give either command or run, not both")
	case request.Split != "" && request.Beside == "":
		return apierr.Invalid("a split needs the terminal to put it beside")
	case request.Split != "":
		if err := layout.CheckDirection(request.Split); err != nil {
			return err
		}
	}
	for name, value := range request.Env {
		if name == "" || strings.Contains(name, "=") || strings.Contains(name+value, "\x00") {
			return apierr.Invalid("%q cannot be set in an environment", name+"="+value)
		}
	}
	return CheckName(request.Name)
}

// CheckName refuses a name that a tab could not show.
func CheckName(name string) error {
	if length := utf8.RuneCountInString(name); length > maxNameLength {
		return apierr.Invalid("a name has at most %d characters, not %d", maxNameLength, length)
	}
	if strings.ContainsFunc(name, unicode.IsControl) {
		return apierr.Invalid("the name %q holds a control character", name)
	}
	return nil
}

func (m *Manager) newEntry(id string, how launch) *Entry {
	how.isShell = len(how.argv) == 0
	return &Entry{ID: id, Token: rand.Text(), manager: m, launch: how, shell: prompt.NewShell(), listed: make(chan struct{})}
}

// start runs the entries of one tab and has place, under the lock, put them in the layout. It opens all or none.
func (m *Manager) start(entries []*Entry, place func() error) error {
	options, shell, err := m.reserve(entries)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err == nil {
			err = entry.spawn(options, shell)
		}
	}
	m.mu.Lock()
	for _, entry := range entries {
		delete(m.opening, entry.ID)
	}
	if err == nil {
		err = m.list(entries, place)
	}
	m.mu.Unlock()
	for _, entry := range entries {
		close(entry.listed)
		if err != nil {
			entry.end()
		}
	}
	return err
}

func (m *Manager) reserve(entries []*Entry) (options terminal.Options, shell string, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.entries)+len(m.opening)+len(entries) > api.MaxTerminals {
		return options, "", apierr.Conflict("%d terminals are open, which is the limit: close one first", api.MaxTerminals)
	}
	for _, entry := range entries {
		m.opening[entry.ID] = entry
	}
	return terminal.Options{Scrollback: m.settings.Scrollback, Appearance: m.appearance}, m.settings.Shell, nil
}

func (e *Entry) spawn(options terminal.Options, shell string) (err error) {
	builder := e.manager.Environment
	if e.launch.isShell {
		if e.launch.argv, err = loginenv.Shell(shell, builder.Inherited); err != nil {
			return apierr.Invalid("%w", err)
		}
	}
	own := environment.Terminal{ID: e.ID, Token: e.Token, Folder: e.launch.folder, Variables: e.launch.env, Desktop: e.launch.desktop}
	if e.launch.isShell {
		start := builder.ForShell(own, environment.Shell{Argv: e.launch.argv, MarkKey: e.shell.Key, OfferedLines: e.offeredLines(), FirstLine: e.launch.line})
		options.Argv, options.Env = start.Argv, start.Environ
		if start.HasFirstLine {
			e.errand.sent = true
		}
		if start.Unmarked {
			e.shell.Phase = prompt.Unmarked
		}
	} else {
		options.Argv, options.Env = e.launch.argv, builder.ForProgram(own)
	}
	options.Dir, options.Size, options.Observer = e.launch.folder, e.launch.size, observer{e}
	options.History, options.Divider, e.launch.history = e.launch.history, e.launch.divider, nil
	if !e.launch.isShell {
		e.launch.environment = invocation.Describe(options.Env)
	}
	e.view.Cols, e.view.Rows = options.Size.Cols, options.Size.Rows
	e.Monitor = e.manager.Hub.Watch(e.ID, e.statusChanged)
	status := e.Monitor.Status()
	e.update(Change{}, func() { e.status = status })
	if e.Terminal, err = terminal.Start(options); err != nil {
		return apierr.Invalid("%w", err)
	}
	e.Monitor.Bind(e.Terminal, e.launch.isShell)
	return nil
}

// list makes started entries known. The caller holds the lock.
func (m *Manager) list(entries []*Entry, place func() error) error {
	if isClosed(m.stopped) {
		return apierr.Conflict("the daemon is stopping")
	}
	if err := place(); err != nil {
		return err
	}
	var events []api.Event
	for _, entry := range entries {
		tab := m.layout.TabOf(entry.ID)
		entry.tabID, entry.workspaceID = tab.ID, tab.WorkspaceID
		entry.view = entry.describe()
		view := entry.view
		m.entries[entry.ID] = entry
		events = append(events, api.Event{Type: api.EventTerminal, Terminal: &view})
		m.subscribers.changed(Change{Entry: entry, Terminal: view, Status: entry.status})
	}
	m.Publish(append(events, m.layoutChanged())...)
	return nil
}

// NewID returns a random id that is short enough to type.
func NewID() string {
	var random [5]byte
	_, _ = rand.Read(random[:]) // documented never to fail
	return hex.EncodeToString(random[:])
}

// IsID reports whether text has the form of an id, and so is safe as the name of a file.
func IsID(text string) bool {
	_, err := hex.DecodeString(text)
	return err == nil && text != ""
}

// nearestFolder climbs from a folder that was deleted to one that exists.
func nearestFolder(path string) string {
	if !filepath.IsAbs(path) {
		return ""
	}
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			break
		}
	}
	return path
}
