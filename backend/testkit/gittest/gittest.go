// Package gittest makes real repositories for tests, out of reach of the machine's own git settings.
package gittest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/testkit"
)

// Environ is all that git needs, and names no settings file.
func Environ() []string {
	return []string{
		"PATH=/usr/bin:/bin", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
		"GIT_ALLOW_PROTOCOL=file", "GIT_EDITOR=true",
	}
}

// Run runs git in folder and returns its output.
func Run(t testing.TB, folder string, args ...string) string {
	t.Helper()
	return run(t, folder, "git", args...)
}

// Script runs shell commands in folder, of which none may fail, and returns their output.
func Script(t testing.TB, folder, commands string) string {
	t.Helper()
	return run(t, folder, "sh", "-ec", commands)
}

func run(t testing.TB, folder, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(context.Background(), program, args...)
	command.Dir, command.Env = folder, Environ()
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// Folder makes an empty folder with a real path, and room beside it for worktrees.
func Folder(t testing.TB, name string) string {
	t.Helper()
	parent, err := filepath.EvalSymlinks(t.TempDir())
	testkit.Must(t, err)
	testkit.Must(t, os.Mkdir(filepath.Join(parent, name), 0o700))
	return filepath.Join(parent, name)
}

// Repository makes a repository named shop on the branch main, with one commit that holds web/index.html.
func Repository(t testing.TB) string {
	t.Helper()
	root := Folder(t, "shop")
	Run(t, root, "init", "--initial-branch=main")
	Commit(t, root, "web/index.html", "Start")
	return root
}

// WithSubmodule is Repository with the submodule lib, whose remote lies beside it. It ignores .env and node_modules.
func WithSubmodule(t testing.TB) string {
	t.Helper()
	root := Repository(t)
	Script(t, root, `git init -q -b main ../lib; (cd ../lib; echo code > code; git add .; git commit -qm Library)
		printf '.env\nnode_modules/\n' > .gitignore; git submodule -q add ../lib lib; git add .; git commit -qm 'Add lib'`)
	return root
}

// Commit writes subject to a file, and commits that.
func Commit(t testing.TB, root, file, subject string) {
	t.Helper()
	testkit.WriteFile(t, filepath.Join(root, file), subject+"\n")
	Run(t, root, "add", "--", file)
	Run(t, root, "commit", "--message", subject)
}
