package terminal

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"sync"

	"heed/backend/terminal/codec"
	"heed/backend/terminal/journal"
)

// Saved history is the line "heed-history 2", then one entry for each save. An entry is a length and a
// checksum (uint32 each), and the fields of historyEntry. The first entry that is cut or damaged ends the history.
//
// Output is stored as a gzip stream of records: columns and rows (uint16), a length (uint32), and
// so many bytes. Version 1 was its first line and one such stream.
const (
	historyMagic   = "heed-history "
	historyVersion = 2
	entryHeader    = 8
	recordHeader   = 8
)

// Why saved history cannot be used.
var (
	ErrHistoryDamaged = errors.New("the saved scrollback is damaged")
	ErrHistoryNewer   = errors.New("the saved scrollback is from a newer version of Heed")
)

// maxHistoryBytes is above the output of any saved history.
var maxHistoryBytes = 4 * journal.MainBytes(MaxScrollback)

// historyEntry is what one save adds.
type historyEntry struct {
	// output follows that of the entry before, and is outputBytes long when unzipped.
	output      []byte
	outputBytes int
	// screen paints what all output so far has left on the main screen, so that a terminal can open without reading that.
	screen []byte
}

func newEntry(output []journal.Chunk, screen journal.Chunk) historyEntry {
	entry := historyEntry{output: zipChunks(output), screen: zipChunks([]journal.Chunk{screen})}
	for _, chunk := range output {
		entry.outputBytes += recordHeader + len(chunk.Data)
	}
	return entry
}

// weight counts the screen too, since that is most of an entry with one new line.
func (e *historyEntry) weight() int { return e.outputBytes + len(e.screen) }

func (e *historyEntry) transfer(c *codec.Codec) {
	c.Borrow(&e.output)
	c.Int(&e.outputBytes)
	c.Borrow(&e.screen)
}

func (e *historyEntry) appendTo(saved []byte) []byte {
	c := codec.NewWriter()
	e.transfer(c)
	body := slices.Concat(c.Written()...)
	saved = binary.BigEndian.AppendUint32(saved, uint32(len(body)))
	return append(binary.BigEndian.AppendUint32(saved, checksum(body)), body...)
}

func historyHeader() []byte { return []byte(historyMagic + strconv.Itoa(historyVersion) + "\n") }

// savedHistory is a file in the present format, of which only the last screen has been unzipped.
type savedHistory struct {
	// data ends with the last sound entry.
	data    []byte
	entries []historyEntry
	screen  []journal.Chunk
}

// CheckHistory says whether Start would refuse saved history, with ErrHistoryDamaged or ErrHistoryNewer.
// The file's first line is enough for the second.
func CheckHistory(saved []byte) error {
	if len(saved) == 0 {
		return nil
	}
	version, body, err := cutVersion(saved)
	switch {
	case err != nil:
	case version == 1:
		_, err = unzipChunks(body, maxHistoryBytes)
	default:
		_, err = parseHistory(saved)
	}
	return err
}

func cutVersion(saved []byte) (version int, body []byte, err error) {
	line, body, _ := bytes.Cut(saved, []byte{'\n'})
	digits, isHistory := bytes.CutPrefix(line, []byte(historyMagic))
	version, err = strconv.Atoi(string(digits))
	if !isHistory || err != nil || version < 1 {
		return 0, nil, fmt.Errorf("%w: its first line is not Heed's", ErrHistoryDamaged)
	}
	if version > historyVersion {
		return 0, nil, fmt.Errorf("%w (format %d; this one reads %d)", ErrHistoryNewer, version, historyVersion)
	}
	return version, body, nil
}

// parseHistory returns nil for an empty file.
func parseHistory(saved []byte) (*savedHistory, error) {
	if len(saved) == 0 {
		return nil, nil //nolint:nilnil // having no history is no error
	}
	version, rest, err := cutVersion(saved)
	if err != nil {
		return nil, err
	}
	if version == 1 {
		return upgradeHistory(rest)
	}
	var history savedHistory
	for entry, after, ok := cutEntry(rest); ok; entry, after, ok = cutEntry(rest) {
		history.entries, rest = append(history.entries, entry), after
	}
	if len(history.entries) == 0 {
		return nil, fmt.Errorf("%w: it has no whole entry", ErrHistoryDamaged)
	}
	history.data = saved[:len(saved)-len(rest)]
	history.screen, err = unzipChunks(history.entries[len(history.entries)-1].screen, maxHistoryBytes)
	return &history, err
}

func cutEntry(data []byte) (entry historyEntry, rest []byte, ok bool) {
	if len(data) < entryHeader {
		return entry, nil, false
	}
	end := entryHeader + int(binary.BigEndian.Uint32(data))
	if end > len(data) || checksum(data[entryHeader:end]) != binary.BigEndian.Uint32(data[4:]) {
		return entry, nil, false
	}
	c := codec.NewReader(data[entryHeader:end])
	entry.transfer(c)
	return entry, data[end:], c.IsDone()
}

// upgradeHistory has to play the whole of a version 1 file, which holds no screen.
func upgradeHistory(zipped []byte) (*savedHistory, error) {
	chunks, err := unzipChunks(zipped, maxHistoryBytes)
	if err != nil || len(chunks) == 0 {
		return nil, err
	}
	scratch := blankTerminal(Options{Size: chunks[0].Size, Scrollback: MaxScrollback})
	scratch.replay(chunks)
	entry := newEntry(nil, scratch.mainScreen())
	entry.output, entry.outputBytes = zipped, int(scratch.journal.End())+recordHeader*len(chunks)
	return parseHistory(entry.appendTo(historyHeader()))
}

// zippers are kept because each takes a megabyte.
var zippers = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

// zipChunks writes to memory, which cannot fail.
func zipChunks(chunks []journal.Chunk) []byte {
	var zipped bytes.Buffer
	records, _ := zippers.Get().(*gzip.Writer)
	defer zippers.Put(records)
	records.Reset(&zipped)
	for _, chunk := range chunks {
		header := binary.BigEndian.AppendUint16(nil, uint16(chunk.Size.Cols))
		header = binary.BigEndian.AppendUint16(header, uint16(chunk.Size.Rows))
		_, _ = records.Write(binary.BigEndian.AppendUint32(header, uint32(len(chunk.Data))))
		_, _ = records.Write(chunk.Data)
	}
	_ = records.Close()
	return zipped.Bytes()
}

// unzipChunks fails with ErrHistoryDamaged.
func unzipChunks(zipped []byte, limit int) ([]journal.Chunk, error) {
	var data []byte
	reader, err := gzip.NewReader(bytes.NewReader(zipped))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(reader, int64(limit)+1))
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrHistoryDamaged, err)
	}
	if len(data) > limit {
		return nil, fmt.Errorf("%w: it is larger than any journal", ErrHistoryDamaged)
	}
	var chunks []journal.Chunk
	for len(data) >= recordHeader {
		size := Size{Cols: int(binary.BigEndian.Uint16(data)), Rows: int(binary.BigEndian.Uint16(data[2:]))}
		end := recordHeader + int(binary.BigEndian.Uint32(data[4:]))
		if !size.Valid() || end > len(data) {
			break
		}
		chunks = append(chunks, journal.Chunk{Size: size, Data: data[recordHeader:end]})
		data = data[end:]
	}
	if len(data) > 0 {
		return nil, fmt.Errorf("%w: a record is malformed", ErrHistoryDamaged)
	}
	return chunks, nil
}
