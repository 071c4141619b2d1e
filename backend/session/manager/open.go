package manager

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/session/facts"
	"heed/backend/session/layout"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/lookup"
	"heed/backend/terminal"
)

const (
	defaultCols, defaultRows = 120, 36
)

// Open starts a terminal in a new tab or pane. Request.Workspace is an id here.
func (m *Manager) Open(request api.NewTerminal) (*Entry, error) {
	var beside api.Terminal
	if request.Beside != "" {
		entry, err := m.Find(request.Beside)
		if err != nil {
			return nil, err
		}
		beside = entry.Info()
		if request.Cwd == "" {
			request.Cwd, _ = nearestFolder(beside.Cwd, lookup.LongPatience)
		}
	}
	var parent api.Terminal
	if request.Parent != "" {
		entry, err := m.Find(request.Parent)
		if err != nil {
			return nil, err
		}
		parent = entry.Info()
	}
	request.Name = strings.TrimSpace(request.Name)
	if err := checkRequest(request); err != nil {
		return nil, err
	}
	launch := facts.Launch{
		Argv:      request.Command,
		Folder:    loginenv.ExpandHome(m.Environment.Inherited, cmp.Or(request.Cwd, "~")),
		Variables: request.Env,
	}
	size := terminal.Size{Cols: cmp.Or(request.Cols, beside.Cols, defaultCols), Rows: cmp.Or(request.Rows, beside.Rows, defaultRows)}
	entry := m.newEntry(NewID(), launch, opening{size: size, desktop: request.DesktopEnv, firstLine: request.Run})
	entry.notes.Name, entry.facts.ParentID = request.Name, parent.ID
	if request.Run != "" {
		entry.opening.attempt = entry.resumable.BeginLine(request.Run) // before the start, so that the terminal never seems at rest
	}
	err := m.start([]*Entry{entry}, func() error {
		if request.Split != "" {
			entry.opening.workspaceID = &beside.WorkspaceID
			return m.layout.Split(beside.TabID, beside.ID, entry.ID, request.Split)
		}
		workspaceID := cmp.Or(request.Workspace, cmp.Or(beside, parent).WorkspaceID)
		m.layout.Insert(api.Tab{ID: NewID(), WorkspaceID: workspaceID, Root: api.Pane{TerminalID: entry.ID}}, m.placeUnder(parent, workspaceID))
		return nil
	})
	if err != nil {
		return nil, err
	}
	if entry.opening.firstLine != "" {
		go entry.Offers.Run(entry.opening.attempt)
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

// nearestFolder climbs from a folder that was deleted to one that can be entered. It finds none for one that hangs.
func nearestFolder(path string, patience time.Duration) (folder string, hangs bool) {
	if !filepath.IsAbs(path) {
		return "", false
	}
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		switch err := lookup.Folder(path, patience); {
		case err == nil:
			return path, false
		case errors.Is(err, lookup.ErrHangs):
			return "", true
		}
	}
	return path, false
}
