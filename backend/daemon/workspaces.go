package daemon

import (
	"cmp"
	"net/http"
	"os"
	"strings"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/feature/workspace"
	"heed/backend/session/manager"
	"heed/backend/sys/git"
	"heed/backend/sys/loginenv"
)

// workspaces joins the registry to the terminals and to git.
type workspaces struct {
	registry  *workspace.Registry
	terminals *manager.Manager
	git       *git.Git
	branches  *git.Watcher
	turns     turns
}

func (d *Daemon) startWorkspaces() {
	registry, err := workspace.Open(workspace.FileIn(d.paths), func(list []api.Workspace) {
		d.feed.Publish(api.Event{Type: api.EventWorkspaces, Workspaces: list})
	})
	d.problems.set("load-workspaces", err)
	w := &workspaces{registry: registry, terminals: d.terminals, git: git.New(d.life, d.terminals.Environment.Login)}
	w.branches = w.git.NewWatcher(func(branches map[string]string, fault error) {
		registry.SetBranches(branches)
		d.problems.set("watch-branches", fault)
	})
	d.workspaces = w
	d.onStop(w.branches.Close)
	d.terminals.Subscribe(manager.Subscriber{Changed: w.terminalChanged})
	d.onRestored(w.settle)

	d.handle("GET /api/workspaces", func(*http.Request) (any, error) {
		w.readBranches() // a script that has just run git must not be ahead of the file events
		return registry.List(), nil
	})
	d.handle("POST /api/workspaces", withBody(w.add))
	d.handle("GET /api/workspaces/{workspace}", w.withRecord(func(_ *http.Request, record workspace.Record) (any, error) {
		return w.describe(record.ID), nil
	}))
	d.handle("PATCH /api/workspaces/{workspace}", withWorkspaceAndBody(w, func(record workspace.Record, change api.WorkspaceChange) (any, error) {
		err := registry.Change(record.ID, change)
		return w.describe(record.ID), err
	}))
	d.handle("DELETE /api/workspaces/{workspace}", w.withRecord(func(_ *http.Request, record workspace.Record) (any, error) {
		return noContent, w.remove(record.ID)
	}))
	d.serveWorktrees()
	d.finishWorktrees()
	d.serveLaunchers()
	d.startGlances()
}

// withRecord resolves the route's {workspace}.
func (w *workspaces) withRecord(next func(*http.Request, workspace.Record) (any, error)) handler {
	return func(r *http.Request) (any, error) {
		record, err := w.registry.Find(r.PathValue("workspace"))
		if err != nil {
			return nil, err
		}
		return next(r, record)
	}
}

func withWorkspaceAndBody[T any](w *workspaces, next func(workspace.Record, T) (any, error)) handler {
	return withBody(func(r *http.Request, body T) (any, error) {
		return w.withRecord(func(_ *http.Request, record workspace.Record) (any, error) { return next(record, body) })(r)
	})
}

func (w *workspaces) describe(id string) api.Workspace {
	described, _ := w.registry.Describe(id)
	return described
}

func (w *workspaces) readBranches() { w.branches.Watch(w.registry.Folders) }

func (w *workspaces) terminalChanged(change manager.Change) {
	if change.Closed {
		w.registry.Forget(change.Terminal.ID)
		return
	}
	w.registry.Observe(change.Terminal)
	if change.Terminal.WorkspaceID != change.Previous.WorkspaceID {
		w.release(change.Entry)
	}
}

// release takes a terminal's tab out of a workspace that is gone.
func (w *workspaces) release(entry *manager.Entry) {
	view := entry.Info()
	if _, exists := w.registry.Describe(view.WorkspaceID); !exists && view.WorkspaceID != "" {
		_ = w.terminals.ChangeTab(view.TabID, api.TabChange{WorkspaceID: new("")}) // it fails only if the tab has closed
	}
}

// settle brings the tabs and the branches into line with the list of workspaces.
func (w *workspaces) settle() {
	for _, entry := range w.terminals.Entries() {
		w.release(entry)
	}
	w.readBranches()
}

func (w *workspaces) add(_ *http.Request, request api.NewWorkspace) (any, error) {
	switch {
	case (request.Folder == "") == (request.FromTerminal == ""):
		return nil, apierr.Invalid("a workspace needs either a folder or a terminal to take one from")
	case request.FromTerminal != "":
		return w.addFromTerminal(request)
	}
	folder := loginenv.ExpandHome(w.terminals.Environment.Inherited, request.Folder)
	// A script that is run again finds the workspace that it added.
	for _, known := range w.registry.List() {
		if known.Name == strings.TrimSpace(request.Name) && known.Folder == git.RealPath(folder) {
			return known, nil
		}
	}
	return w.create(workspace.Record{Name: request.Name, Folder: folder})
}

// addFromTerminal moves a tab to the workspace of its project, which it makes unless there is one and no other name is given.
func (w *workspaces) addFromTerminal(request api.NewWorkspace) (any, error) {
	entry, err := w.terminals.Find(request.FromTerminal)
	if err != nil {
		return nil, err
	}
	view := entry.Info()
	checkout, _ := git.Locate(view.Cwd)
	folder := cmp.Or(checkout.Root, git.RealPath(view.Cwd))
	name := strings.TrimSpace(request.Name)
	var home api.Workspace
	for _, known := range w.registry.List() {
		if known.Folder == folder && (name == "" || name == known.Name) && (home.ID == "" || known.ID == view.WorkspaceID) {
			home = known
		}
	}
	if home.ID == "" {
		if home, err = w.create(workspace.Record{Name: request.Name, Folder: folder}); err != nil {
			return nil, err
		}
	}
	return home, w.terminals.ChangeTab(view.TabID, api.TabChange{WorkspaceID: &home.ID})
}

func (w *workspaces) create(record workspace.Record) (api.Workspace, error) {
	record.ID = cmp.Or(record.ID, manager.NewID())
	if err := w.registry.Add(record); err != nil {
		return api.Workspace{}, err
	}
	w.readBranches()
	return w.describe(record.ID), nil
}

func (w *workspaces) remove(id string) error {
	defer w.settle()
	return w.registry.Remove(id)
}

// place turns a request's workspace into an id, and starts the terminal in that workspace's folder
// unless it has one of its own, or takes one from a neighbour in the same workspace.
func (w *workspaces) place(request *api.NewTerminal) error {
	if request.Workspace == "" {
		return nil
	}
	record, err := w.registry.Find(request.Workspace)
	if err != nil {
		return err
	}
	request.Workspace = record.ID
	if beside, err := w.terminals.Find(request.Beside); request.Cwd != "" || err == nil && beside.Info().WorkspaceID == record.ID {
		return nil
	}
	if _, err := os.Stat(record.Folder); err != nil {
		return apierr.Conflict("the folder of the workspace %q cannot be opened: %w", record.Name, err)
	}
	request.Cwd = record.Folder
	return nil
}

// resolveMove turns the workspace that a tab moves to into an id.
func (w *workspaces) resolveMove(change *api.TabChange) error {
	if change.WorkspaceID == nil || *change.WorkspaceID == "" {
		return nil
	}
	record, err := w.registry.Find(*change.WorkspaceID)
	change.WorkspaceID = &record.ID
	return err
}

func (d *Daemon) placeTerminal(r *http.Request, request *api.NewTerminal) error {
	if request.Workspace == "" && request.Beside == "" {
		request.Workspace = d.callersWorkspace(r, request.Cwd)
	}
	return d.workspaces.place(request)
}

// callersWorkspace is the workspace of the terminal from which a request comes, if folder is part of its project.
func (d *Daemon) callersWorkspace(r *http.Request, folder string) string {
	caller, onSocket := peerOf(r)
	if !onSocket {
		return ""
	}
	id, _ := d.hub.Origin(caller.pid)
	entry := d.terminals.ByID(id)
	if entry == nil {
		return ""
	}
	home := d.workspaces.describe(entry.Info().WorkspaceID)
	folder = git.RealPath(loginenv.ExpandHome(d.terminals.Environment.Inherited, folder))
	if home.ID == "" || !git.Within(git.RealPath(cmp.Or(home.Worktree, home.Folder)), folder) {
		return ""
	}
	return home.ID
}
