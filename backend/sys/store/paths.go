// Package store says where Heed's files are, and writes files so that a crash
// or a full disk leaves the last good content. It does not know what they hold.
package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

const (
	ownerOnlyFile   fs.FileMode = 0o600
	ownerOnlyFolder fs.FileMode = 0o700

	// maxSocketPath is what fits in sun_path on macOS; Linux allows four bytes more.
	maxSocketPath = 103
	// shortFolder is not $TMPDIR, which differs between the processes that must find one socket.
	shortFolder = "/tmp"
)

// Paths says where Heed's own files are.
type Paths struct {
	// Config is config.toml.
	Config string
	// State is the folder for everything that the daemon stores.
	State  string
	Socket string
	Lock   string
	Log    string
}

// Locate finds Heed's files: under HEED_HOME if that is set, and otherwise in
// the platform's folders. It creates nothing.
//
// The socket is kept with the state, not in XDG_RUNTIME_DIR, because the daemon
// outlives logins. Where that path is too long, it moves to a folder in /tmp.
func Locate(getenv func(string) string) (Paths, error) {
	config, state, err := folders(getenv)
	if err != nil {
		return Paths{}, err
	}
	paths := Paths{
		Config: filepath.Join(config, "config.toml"),
		State:  state,
		Socket: filepath.Join(state, "heed.sock"),
		Lock:   filepath.Join(state, "heed.lock"),
		Log:    filepath.Join(state, "heed.log"),
	}
	if len(paths.Socket) <= maxSocketPath {
		return paths, nil
	}
	folder := filepath.Join(shortFolder, fmt.Sprintf("heed-%d", os.Getuid()))
	if err := checkPrivate(folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Paths{}, fmt.Errorf("%s is too long a path for a socket, and %w", paths.Socket, err)
	}
	digest := sha256.Sum256([]byte(state))
	paths.Socket = filepath.Join(folder, fmt.Sprintf("%x.sock", digest[:8]))
	return paths, nil
}

func folders(getenv func(string) string) (config, state string, err error) {
	if home := getenv("HEED_HOME"); home != "" {
		home, err = filepath.Abs(home)
		return home, filepath.Join(home, "state"), err
	}
	if config, err = xdgFolder(getenv, "XDG_CONFIG_HOME", defaultConfigFolder); err != nil {
		return "", "", err
	}
	state, err = xdgFolder(getenv, "XDG_STATE_HOME", defaultStateFolder)
	return config, state, err
}

func xdgFolder(getenv func(string) string, variable, underHome string) (string, error) {
	// The XDG specification says to ignore a relative path.
	if base := getenv(variable); filepath.IsAbs(base) {
		return filepath.Join(base, "heed"), nil
	}
	home := getenv("HOME")
	if !filepath.IsAbs(home) {
		return "", errors.New("there is no place for Heed's files: set HOME or HEED_HOME to a folder's full path")
	}
	return filepath.Join(home, underHome), nil
}

// Create makes the folders, owner-only, and clears away what interrupted writes left in them.
func (p Paths) Create() error {
	for _, folder := range []string{filepath.Dir(p.Config), p.State, filepath.Dir(p.Socket)} {
		if err := os.MkdirAll(folder, ownerOnlyFolder); err != nil {
			return fmt.Errorf("cannot create Heed's folder: %w", err)
		}
	}
	if err := os.Chmod(p.State, ownerOnlyFolder); err != nil {
		return fmt.Errorf("cannot make Heed's folder private: %w", err)
	}
	removeAbandonedDrafts(p.State)
	if folder := filepath.Dir(p.Socket); folder != p.State {
		return checkPrivate(folder)
	}
	return nil
}

// checkPrivate refuses a folder in which someone else could put a socket of their own.
func checkPrivate(folder string) error {
	info, err := os.Lstat(folder)
	if err != nil {
		return err
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok || !info.IsDir() || int(stat.Uid) != os.Getuid() || info.Mode().Perm() != ownerOnlyFolder {
		return fmt.Errorf("%s is not a private folder of yours: remove it, or set HEED_HOME to a shorter path", folder)
	}
	return nil
}
