package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"heed/backend/api"
	"heed/backend/sys/loginenv"
)

// CheckOnMachine refuses the new values in patch that only this machine shows to be mistakes. Inherited
// is the daemon's own environment. Login, the one after the user's rc files, is called only if it is needed.
func CheckOnMachine(patch map[string]json.RawMessage, current api.Settings, inherited []string, login func() []string) error {
	if shell := patchedText(patch, "shell", current.Shell); shell != current.Shell {
		if err := checkShell(shell, inherited); err != nil {
			return err
		}
	}
	if name := patchedText(patch, keyVariable, current.TitleKeyVariable); name != "" && name != current.TitleKeyVariable {
		return checkIsNoValue(name, login())
	}
	return nil
}

// patchedText is a setting's value after patch. One that is no text is left for Update to refuse.
func patchedText(patch map[string]json.RawMessage, name, current string) string {
	_ = json.Unmarshal(patch[name], &current)
	return current
}

func checkShell(setting string, environ []string) error {
	_, err := loginenv.Shell(setting, environ)
	if cause := errors.Unwrap(err); cause != nil {
		return fmt.Errorf("shell cannot be started: %w", cause)
	}
	return err
}

// checkIsNoValue catches a key that was pasted in place of its variable's name, however much it looks like a name.
func checkIsNoValue(given string, environ []string) error {
	if loginenv.Get(environ, given) != "" {
		return nil
	}
	for _, pair := range environ {
		if name, value, _ := strings.Cut(pair, "="); value == given {
			return fmt.Errorf("titleKeyVariable must be a name, never the key itself: that is the value of %s", name)
		}
	}
	return nil
}
