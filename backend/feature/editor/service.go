package editor

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/session/manager"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/lookup"
	"heed/backend/sys/process"
)

// Service opens the files that terminals print the names of.
type Service struct {
	terminals *manager.Manager
	settings  func() api.Settings
}

// New returns a service that asks for the settings in force each time.
func New(terminals *manager.Manager, settings func() api.Settings) *Service {
	return &Service{terminals: terminals, settings: settings}
}

// Existing picks the paths that name a file, as seen from a terminal.
func (s *Service) Existing(entry *manager.Entry, paths []string) []string {
	files := []string{}
	for _, path := range paths {
		if _, err := s.findFile(entry, path); err == nil {
			files = append(files, path)
		}
	}
	return files
}

// Open starts the editor: in a window of its own, or in a new tab beside entry.
func (s *Service) Open(entry *manager.Entry, location api.FileLocation) (err error) {
	if location.Path, err = s.findFile(entry, location.Path); err != nil {
		return err
	}
	environ := s.terminals.Environment.Login()
	command, err := For(s.settings().Editor, environ, location)
	if err != nil {
		return apierr.Conflict("cannot open an editor: %w", err)
	}
	if command.HasWindow {
		return startWindow(command.Argv, environ, filepath.Dir(location.Path))
	}
	tab, err := s.terminals.Open(api.NewTerminal{Command: command.Argv, Beside: entry.ID})
	if err != nil {
		return err
	}
	_ = s.terminals.Show(tab) // it fails only if the editor has already handed the file on and ended
	return nil
}

// Locate makes a location's path absolute, if it names a file.
func (s *Service) Locate(entry *manager.Entry, location api.FileLocation) (_ api.FileLocation, err error) {
	location.Path, err = s.findFile(entry, location.Path)
	return location, err
}

// OpenInPane starts an editor in a new tab beside entry, for a viewer that cannot see this machine's desktop.
func (s *Service) OpenInPane(entry *manager.Entry, request api.PaneEdit) (api.Edited, error) {
	location, err := s.Locate(entry, request.FileLocation)
	if err != nil {
		return api.Edited{}, err
	}
	command, err := forTerminal(s.settings().Editor, request.Editor, s.terminals.Environment.Login(), location)
	if err != nil {
		return api.Edited{}, apierr.Conflict("cannot open an editor: %w", err)
	}
	// Emacs, and editors that Heed does not know, open a window wherever they find a display.
	noDisplay := map[string]string{"DISPLAY": "", "WAYLAND_DISPLAY": ""}
	tab, err := s.terminals.Open(api.NewTerminal{Command: command.Argv, Beside: entry.ID, Env: noDisplay})
	if err != nil {
		return api.Edited{}, err
	}
	return api.Edited{TerminalID: tab.ID}, nil
}

// Check says why the editor that the settings name cannot be run. It is nil if they name none.
func (s *Service) Check() error {
	setting := s.settings().Editor
	if setting == "" {
		return nil
	}
	_, err := choose(setting, s.terminals.Environment.Login())
	return err
}

func (s *Service) findFile(entry *manager.Entry, path string) (string, error) {
	terminal := entry.Info()
	// A local file of the same name would pass for the one that was printed.
	if _, host, remote := strings.Cut(terminal.Relay, " "); remote {
		return "", apierr.NotFound("%s is on %s, not on this machine", path, host)
	}
	path = loginenv.ExpandHome(s.terminals.Environment.Inherited, path)
	if !filepath.IsAbs(path) {
		folder := terminal.Cwd
		if strings.Contains(path, "..") { // to a program, that leads out of the real folder, and not back over a link
			folder, _ = lookup.RealPath(folder)
		}
		path = filepath.Join(cmp.Or(folder, terminal.Cwd), path)
	}
	info, err := lookup.Stat(path)
	if errors.Is(err, lookup.ErrHangs) {
		return "", apierr.Conflict("cannot open %s: %w", path, err)
	}
	if err != nil || !info.Mode().IsRegular() {
		return "", apierr.NotFound("%s is not a file", path)
	}
	return path, nil
}

// startWindow starts an editor that outlives the daemon.
func startWindow(argv, environ []string, folder string) error {
	if err := lookup.Folder(folder, lookup.Patience); err != nil {
		return apierr.Conflict("cannot open the folder %s: %w", folder, err)
	}
	window := process.Detached(context.Background(), argv[0], argv[1:]...)
	window.Env = environ
	window.Dir = folder
	if err := window.Start(); err != nil {
		return err
	}
	go func() { _ = window.Wait() }()
	return nil
}
