package link

import (
	"bytes"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"heed/backend/session/holder/wire"
	"heed/backend/sys/pty"
)

// Output that has been read from a pty is gone from it, and a crash a moment later would lose a report in it for good.
// So each terminal reads into a slot of a file in memory, which the holder keeps: a table of ids, and then the buffers.
const (
	readsFile  = "reads.1"
	readSlots  = 2048
	slotIDSize = 32
	slotSize   = 8 << 10
	tableSize  = readSlots * slotIDSize
	readsSize  = tableSize + readSlots*slotSize
)

// reads hands out the slots. Without memory, terminals read into buffers of their own.
type reads struct {
	mu     sync.Mutex
	memory []byte
}

// openReads needs the greeting, and frees the slots of terminals that are no longer held.
func (l *Link) openReads() {
	file := l.files[readsFile]
	if file == nil && staysInMemory {
		if file, _ = namelessFile(); file == nil || file.Truncate(readsSize) != nil {
			return
		}
		l.tell(wire.Message{Kind: wire.File, ID: readsFile, Files: []int{int(file.Fd())}})
	}
	if file == nil {
		return
	}
	defer file.Close()
	l.reads.memory, _ = unix.Mmap(int(file.Fd()), 0, readsSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	for slot := range l.reads.slots() {
		if l.unclaimed[l.reads.idIn(slot)] == nil {
			l.reads.free(slot)
		}
	}
}

func (r *reads) slots() int { return min(len(r.memory), tableSize) / slotIDSize }

func (r *reads) name(slot int) []byte { return r.memory[slot*slotIDSize:][:slotIDSize] }

func (r *reads) idIn(slot int) string { return string(bytes.TrimRight(r.name(slot), "\x00")) }

func (r *reads) free(slot int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	clear(r.name(slot))
}

// lend gives a pty a slot for as long as anything may read from it. An adopted one gets the slot that it had.
func (r *reads) lend(p *pty.Pty, id string, isAdopted bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	slot := r.find(id)
	isKept := isAdopted && slot >= 0
	if !isKept {
		if slot >= 0 { // an earlier program of this terminal may still be ending
			copy(r.name(slot), "-")
		}
		if slot = r.find(""); slot < 0 {
			return
		}
		copy(r.name(slot), id)
	}
	p.Buffer = r.memory[tableSize+slot*slotSize:][:slotSize]
	if isKept {
		p.Unhandled = slices.Clone(bytes.TrimRight(p.Buffer, "\x00"))
	}
	clear(p.Buffer)
	runtime.AddCleanup(p, r.free, slot)
}

func (r *reads) find(id string) int {
	for slot := range r.slots() {
		if r.idIn(slot) == id {
			return slot
		}
	}
	return -1
}
