package daemon

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/feature/editor"
	"heed/backend/session/manager"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/process"
)

func (d *Daemon) serveEditor() {
	d.handle("POST /api/terminals/{id}/files", withTerminalAndBody(d, func(_ *http.Request, entry *manager.Entry, list api.FileList) (any, error) {
		files := []string{}
		for _, path := range list.Paths {
			if _, err := d.findFile(entry, path); err == nil {
				files = append(files, path)
			}
		}
		return api.FileList{Paths: files}, nil
	}))
	d.handle("POST /api/terminals/{id}/edit", withTerminalAndBody(d, func(_ *http.Request, entry *manager.Entry, location api.FileLocation) (any, error) {
		return noContent, d.edit(entry, location)
	}))
}

func (d *Daemon) findFile(entry *manager.Entry, path string) (string, error) {
	// A local file of the same name would pass for the one that was printed.
	if _, host, remote := strings.Cut(entry.Info().Relay, " "); remote {
		return "", apierr.NotFound("%s is on %s, not on this machine", path, host)
	}
	if path = loginenv.ExpandHome(d.terminals.Environment.Inherited, path); !filepath.IsAbs(path) {
		path = filepath.Join(entry.Info().Cwd, path)
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", apierr.NotFound("%s is not a file", path)
	}
	return path, nil
}

func (d *Daemon) edit(entry *manager.Entry, location api.FileLocation) (err error) {
	if location.Path, err = d.findFile(entry, location.Path); err != nil {
		return err
	}
	environ := d.terminals.Environment.Login()
	command, err := editor.For(d.config.Settings().Editor, environ, location)
	if err != nil {
		return apierr.Conflict("cannot open an editor: %w", err)
	}
	if !command.HasWindow {
		tab, err := d.terminals.Open(api.NewTerminal{Command: command.Argv, Beside: entry.ID})
		if err == nil {
			_ = d.show(tab) // it fails only if the editor has already handed the file on and ended
		}
		return err
	}
	// The editor's window outlives the daemon.
	window := process.Detached(context.Background(), command.Argv[0], command.Argv[1:]...)
	window.Env, window.Dir = environ, filepath.Dir(location.Path)
	if err := window.Start(); err != nil {
		return err
	}
	go func() { _ = window.Wait() }()
	return nil
}
