package process

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Beside finds a program. It prefers one beside this one, which was installed with it, to one on PATH.
func Beside(name string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if target, err := filepath.EvalSymlinks(self); err == nil {
		self = target
	}
	for _, candidate := range []string{filepath.Join(filepath.Dir(self), name), name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("the program %s is neither in %s nor on PATH", name, filepath.Dir(self))
}
