package terminal

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"

	"heed/backend/terminal/journal"
	"heed/backend/terminal/screen"
)

// Saved history is the line "heed-history VERSION", then a gzip stream of
// records: columns and rows (uint16), a length (uint32), and so many bytes of output.
const (
	historyMagic   = "heed-history "
	historyVersion = 1
	recordHeader   = 8
)

// Why saved history cannot be used.
var (
	ErrHistoryDamaged = errors.New("the saved scrollback is damaged")
	ErrHistoryNewer   = errors.New("the saved scrollback is from a newer version of Heed")
)

// SavedHistory returns the main screen and its scrollback for Options.History. It is bounded as the journal is.
func (t *Terminal) SavedHistory() []byte {
	t.lock()
	unpack := t.journal.History(t.scrollback)
	t.unlock()
	return encodeHistory(unpack())
}

// CheckHistory says whether Start would refuse saved history, with ErrHistoryDamaged or ErrHistoryNewer.
func CheckHistory(saved []byte) error {
	_, err := decodeHistory(saved)
	return err
}

// encodeHistory writes to memory, which cannot fail.
func encodeHistory(chunks []journal.Chunk) []byte {
	saved := bytes.NewBufferString(historyMagic + strconv.Itoa(historyVersion) + "\n")
	records, _ := gzip.NewWriterLevel(saved, gzip.BestSpeed)
	for _, chunk := range chunks {
		header := binary.BigEndian.AppendUint16(nil, uint16(chunk.Size.Cols))
		header = binary.BigEndian.AppendUint16(header, uint16(chunk.Size.Rows))
		_, _ = records.Write(binary.BigEndian.AppendUint32(header, uint32(len(chunk.Data))))
		_, _ = records.Write(chunk.Data)
	}
	_ = records.Close()
	return saved.Bytes()
}

func decodeHistory(saved []byte) ([]journal.Chunk, error) {
	if len(saved) == 0 {
		return nil, nil
	}
	line, compressed, _ := bytes.Cut(saved, []byte{'\n'})
	digits, isHistory := bytes.CutPrefix(line, []byte(historyMagic))
	version, err := strconv.Atoi(string(digits))
	if !isHistory || err != nil || version < 1 {
		return nil, fmt.Errorf("%w: its first line is not Heed's", ErrHistoryDamaged)
	}
	if version > historyVersion {
		return nil, fmt.Errorf("%w (format %d; this one reads %d)", ErrHistoryNewer, version, historyVersion)
	}
	chunks, err := readRecords(compressed)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrHistoryDamaged, err)
	}
	return chunks, nil
}

func readRecords(compressed []byte) ([]journal.Chunk, error) {
	reader, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil, err
	}
	limit := 2 * journal.MainBytes(MaxScrollback)
	data, err := io.ReadAll(io.LimitReader(reader, int64(limit)))
	if err != nil {
		return nil, err
	}
	if len(data) == limit {
		return nil, errors.New("it is larger than any journal")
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
		return nil, errors.New("a record is malformed")
	}
	return chunks, nil
}

// replay puts saved history in a new journal.
func (t *Terminal) replay(chunks []journal.Chunk) {
	for _, chunk := range chunks {
		t.recordSize(chunk.Size)
		t.inject(chunk.Data)
		t.trimAndPublish()
	}
}

// startBelow follows saved history with the state of a new terminal, and the cursor on the first free line.
func (t *Terminal) startBelow(size Size, divider string) {
	t.inject(append(t.scanner.State().Undo(), "\x1b]2;\a"...))
	if used := len(screen.TrimBlank(t.follower.parseAll().Snapshot().Lines)); used > 0 {
		t.inject(fmt.Appendf(nil, "\x1b[%dH\r\n", used))
	} else {
		t.inject([]byte("\x1b[H"))
	}
	t.recordSize(size)
	if divider != "" {
		t.notice("── " + divider + " ──")
	}
}
