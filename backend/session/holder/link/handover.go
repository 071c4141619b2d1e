package link

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"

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

// HandOver leaves the terminals' snapshots for the next daemon.
func (l *Link) HandOver(snapshots map[string]io.WriterTo) {
	file, err := namelessFile()
	if err == nil {
		defer file.Close()
		err = writeHandover(file, snapshots)
	}
	if err == nil {
		_, err = l.ask(wire.Message{Kind: wire.File, ID: handoverFile, Files: []int{int(file.Fd())}})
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

func writeHandover(file *os.File, snapshots map[string]io.WriterTo) error {
	const bufferBytes = 128 << 10 // a snapshot comes in many small parts
	buffered := bufio.NewWriterSize(file, bufferBytes)
	index := map[string]place{}
	var offset int64
	for id, snapshot := range snapshots {
		length, err := snapshot.WriteTo(buffered)
		if err != nil {
			return err
		}
		index[id] = place{offset, length}
		offset += length
	}
	encoded, err := json.Marshal(index)
	if err == nil {
		_, err = buffered.Write(binary.BigEndian.AppendUint32(encoded, uint32(len(encoded))))
	}
	return errors.Join(err, buffered.Flush())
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
