// Package loginenv works out the environment that the user's own login would
// give, however Heed was started. It never reads this process's environment:
// every function takes one, as a list of KEY=value.
package loginenv

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"heed/backend/sys/lookup"
)

// Get returns a variable's value, or "". The last of repeated keys wins, as in os/exec.
func Get(environ []string, key string) string {
	for _, entry := range slices.Backward(environ) {
		if name, value, _ := strings.Cut(entry, "="); name == key {
			return value
		}
	}
	return ""
}

// With returns a copy of environ in which the given variables are set.
func With(environ []string, values map[string]string) []string {
	result := without(environ, func(name, _ string) bool {
		_, replaced := values[name]
		return replaced
	})
	for _, name := range slices.Sorted(maps.Keys(values)) {
		result = append(result, name+"="+values[name])
	}
	return result
}

// without never returns nil, which os/exec would read as "inherit everything".
func without(environ []string, drop func(name, value string) bool) []string {
	kept := make([]string, 0, len(environ))
	for _, entry := range environ {
		if name, value, ok := strings.Cut(entry, "="); ok && !drop(name, value) {
			kept = append(kept, entry)
		}
	}
	return kept
}

// Desktop picks out the variables that belong to one login session, and so go stale in the daemon.
func Desktop(environ []string) map[string]string {
	values := map[string]string{}
	for _, name := range []string{
		"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "SSH_AUTH_SOCK", "DBUS_SESSION_BUS_ADDRESS",
		"XDG_RUNTIME_DIR", "XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE", "PULSE_SERVER",
	} {
		if value := Get(environ, name); value != "" {
			values[name] = value
		}
	}
	return values
}

// LookPath finds a program on environ's PATH. Relative folders on it are
// skipped, since they would be taken from the daemon's folder, and so are those that hang.
func LookPath(environ []string, name string) (string, error) {
	if strings.Contains(name, "/") {
		path := ExpandHome(environ, name)
		if !isProgram(path) {
			return "", fmt.Errorf("%s does not exist or is not a program", path)
		}
		return path, nil
	}
	for _, folder := range filepath.SplitList(Get(environ, "PATH")) {
		if path := filepath.Join(ExpandHome(environ, folder), name); filepath.IsAbs(path) && isProgram(path) {
			return path, nil
		}
	}
	return "", fmt.Errorf("%q was not found on PATH", name)
}

// ExpandHome replaces a leading ~ with environ's HOME.
func ExpandHome(environ []string, path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return Get(environ, "HOME") + path[1:]
	}
	return path
}

// isProgram gives a file that is there longer to be read, so that a slow disk does not pass for a missing program.
func isProgram(path string) bool {
	_, err := lookup.Stat(path)
	return err == nil && lookup.Program(path, lookup.LongPatience) == nil
}
