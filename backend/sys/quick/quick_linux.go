package quick

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// Read is for a descriptor that does not block.
func Read(fd int, buffer []byte) (int, error) {
	n, _, errno := unix.RawSyscall(unix.SYS_READ, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(buffer))), uintptr(len(buffer)))
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}

// ForegroundGroup is the process group that has a terminal's keyboard, or zero.
func ForegroundGroup(fd int) int {
	var group int32
	_, _, _ = unix.RawSyscall(unix.SYS_IOCTL, uintptr(fd), unix.TIOCGPGRP, uintptr(unsafe.Pointer(&group)))
	return int(group)
}
