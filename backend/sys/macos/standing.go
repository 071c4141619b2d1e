package macos

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// A process inherits its login, and the app that answers for its privacy permissions. Every terminal
// and every daemon is the holder's child, so only a new holder mends either fault, and that ends the programs.
const remedy = "To mend that, stop all terminals and open Heed again"

// These tell what the holder's children have lost.
var (
	ErrLoginEnded = errors.New("your terminals belong to a macOS login that has ended, so they cannot look up hosts or users, or check certificates. " + remedy)
	ErrReplaced   = errors.New("your terminals belong to a Heed.app that has been replaced, so macOS may refuse them what you allowed, such as Documents. " + remedy)
)

// askPatience keeps a system service that hangs from counting as one that is gone.
const askPatience = 5 * time.Second

// Launchctl is the program that HasLoginEnded asks.
const Launchctl = "/bin/launchctl"

// HasLoginEnded reports whether this process has lost the system's services, as after a logout.
func HasLoginEnded(ctx context.Context, launchctl string) bool {
	ctx, cancel := context.WithTimeout(ctx, askPatience)
	defer cancel()
	said, _ := exec.CommandContext(ctx, launchctl, "managername").CombinedOutput()
	return strings.Contains(string(said), "Could not get manager name")
}

// Install is one copy of a bundle. The zero value stands for a program outside any.
type Install struct {
	Program string `json:"program"`
	Inode   uint64 `json:"inode"`
	// Modified tells a new file from a deleted one whose inode it was given.
	Modified int64 `json:"modified"`
}

// InstallOf describes the copy that holds a program now.
func InstallOf(program string) Install {
	program = InBundle(program)
	info, err := os.Stat(program)
	if err != nil {
		return Install{}
	}
	return Install{Program: program, Inode: info.Sys().(*syscall.Stat_t).Ino, Modified: info.ModTime().UnixNano()}
}

// IsReplaced reports whether the copy has been deleted, moved or installed over.
// Heed has no developer's signature, so to macOS each build is another app.
func (i Install) IsReplaced() bool { return InstallOf(i.Program) != i }
