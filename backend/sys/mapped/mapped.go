// Package mapped reads a part of a file without copying it, by mapping it into memory.
// The file may be closed afterwards, but must not be cut short.
package mapped

import (
	"bytes"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// Bytes is a part of a file.
type Bytes struct {
	// Data is read-only. It is unmapped once the Bytes is unreachable, whatever slices of it are left.
	Data []byte
}

// Read maps so many bytes from an offset, which must lie within the file.
func Read(file *os.File, offset int64, length int) (*Bytes, error) {
	before := int(offset % int64(os.Getpagesize()))
	pages, err := unix.Mmap(int(file.Fd()), offset-int64(before), before+length, unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return nil, err
	}
	b := &Bytes{Data: pages[before:]}
	runtime.AddCleanup(b, func(pages []byte) { _ = unix.Munmap(pages) }, pages)
	return b, nil
}

// Copy returns the data in ordinary memory, or nil for no Bytes.
func (b *Bytes) Copy() []byte {
	if b == nil {
		return nil
	}
	defer runtime.KeepAlive(b)
	return bytes.Clone(b.Data)
}
