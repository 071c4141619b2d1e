package link

import (
	"os"

	"golang.org/x/sys/unix"
)

// staysInMemory says that what is written to a nameless file reaches no disk.
const staysInMemory = true

// namelessFile is in memory, so it needs no room on a disk, and leaves nothing there.
func namelessFile() (*os.File, error) {
	descriptor, err := unix.MemfdCreate("heed-handover", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(descriptor), "handover"), nil
}
