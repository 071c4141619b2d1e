package quick

import "golang.org/x/sys/unix"

// macOS takes system calls only through its library, so these are the ordinary ones.

// Read is for a descriptor that does not block.
func Read(fd int, buffer []byte) (int, error) { return unix.Read(fd, buffer) }

// ForegroundGroup is the process group that has a terminal's keyboard, or zero.
func ForegroundGroup(fd int) int {
	group, _ := unix.IoctlGetInt(fd, unix.TIOCGPGRP)
	return group
}
