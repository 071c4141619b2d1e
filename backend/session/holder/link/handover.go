package link

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"sync"

	"heed/backend/session/holder/wire"
	"heed/backend/sys/mapped"
)

// A handover is a file with no name: each terminal's snapshot, then an index as JSON, then the index's length (uint32).
const (
	handoverFile     = "handover.1"
	indexLengthBytes = 4
)

// place is where a snapshot lies in the file.
type place struct {
	Offset int64 `json:"offset"`
	Length int64 `json:"length"`
}

// Restart has the holder start a program once this daemon has exited, and kill this one if that takes too long.
func (l *Link) Restart(program string) { l.tell(wire.Message{Kind: wire.Restart, Path: program}) }

// Handover collects the terminals' snapshots for the next daemon. It is safe for concurrent use.
type Handover struct {
	mu       sync.Mutex
	file     *os.File
	buffered *bufio.Writer
	index    map[string]place
	size     int64
	// err is the first failure, after which nothing more is written.
	err error
}

// NewHandover begins one, which HandOver must end.
func NewHandover() *Handover {
	const bufferBytes = 128 << 10 // a snapshot comes in many small parts
	file, err := namelessFile()
	return &Handover{file: file, buffered: bufio.NewWriterSize(file, bufferBytes), index: map[string]place{}, err: err}
}

// Add writes a snapshot at once.
func (h *Handover) Add(id string, snapshot io.WriterTo) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.err != nil {
		return
	}
	length, err := snapshot.WriteTo(h.buffered)
	h.index[id] = place{h.size, length}
	h.size, h.err = h.size+length, err
}

func (h *Handover) writeIndex() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	encoded, err := json.Marshal(h.index)
	if err := cmp.Or(h.err, err); err != nil {
		return err
	}
	_, err = h.buffered.Write(binary.BigEndian.AppendUint32(encoded, uint32(len(encoded))))
	return errors.Join(err, h.buffered.Flush())
}

// HandOver leaves the snapshots with the holder.
func (l *Link) HandOver(h *Handover) {
	defer h.file.Close()
	err := h.writeIndex()
	if err == nil {
		_, err = l.ask(wire.Message{Kind: wire.File, ID: handoverFile, Files: []int{int(h.file.Fd())}})
	}
	if err != nil {
		log.Printf("the terminals go on with their saved scrollback, since they cannot be handed over: %v", err)
	}
}

// TakeHandover returns the snapshots that the last daemon left, by terminal.
func (l *Link) TakeHandover() map[string]*mapped.Bytes {
	l.mu.Lock()
	file := l.files[handoverFile]
	delete(l.files, handoverFile)
	l.mu.Unlock()
	if file == nil {
		return nil
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil
	}
	return readHandover(file, info.Size())
}

// readHandover leaves out whatever it cannot read. Copying the snapshots would take as long as the rest of a restart.
func readHandover(file *os.File, size int64) map[string]*mapped.Bytes {
	read := func(at place) *mapped.Bytes {
		if at.Offset < 0 || at.Length <= 0 || at.Length > size-at.Offset {
			return nil
		}
		data, _ := mapped.Read(file, at.Offset, int(at.Length))
		return data
	}
	last := read(place{size - indexLengthBytes, indexLengthBytes}).Copy()
	if last == nil {
		return nil
	}
	length := int64(binary.BigEndian.Uint32(last))
	var index map[string]place
	if json.Unmarshal(read(place{size - indexLengthBytes - length, length}).Copy(), &index) != nil {
		return nil
	}
	snapshots := map[string]*mapped.Bytes{}
	for id, at := range index {
		snapshots[id] = read(at)
	}
	return snapshots
}
