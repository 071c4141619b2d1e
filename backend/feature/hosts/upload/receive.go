// Package upload copies files to a host: send.go is the near end, and receive.go the far one.
// It knows no terminal, and types nothing.
//
// Each file has a WebSocket of its own. The far end answers its opening and each piece with a receipt,
// and then sends one more, which names the file's folder.
package upload

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"heed/backend/api"
)

// Route is where a Receiver is served.
const Route = "/link/files"

const (
	// partial ends the name of a folder whose file is still on its way.
	partial = ".partial"
	// keepFor leaves a file for a conversation that is resumed after a weekend.
	keepFor = 7 * 24 * time.Hour
	// abandonedAfter is how long a partial file stands still before it counts as a killed process's.
	abandonedAfter = time.Hour
	// maxTakenPiece leaves room for a later Heed to send larger pieces.
	maxTakenPiece = 1 << 20
	// folderNameLength keeps the typed path short.
	folderNameLength = 8
)

type receipt struct {
	Folder string `json:"folder,omitempty"`
	Error  string `json:"error,omitempty"`
}

// Receiver stores each file in a new folder inside Folder, so that it keeps its name and replaces nothing.
type Receiver struct {
	Folder string

	// unfinished holds the folders of the files that are on their way.
	unfinished sync.Map
}

func (rc *Receiver) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(maxTakenPiece)
	rc.Tidy(time.Now())

	var last receipt
	if last.Folder, err = rc.receive(r.Context(), conn, r.URL.Query().Get("name"), r.URL.Query().Get("size")); err != nil {
		last.Error = cause(err).Error()
	}
	// Pieces may still be coming. Hanging up on them could lose this receipt.
	for err = wsjson.Write(r.Context(), conn, last); err == nil; {
		_, _, err = conn.Read(r.Context())
	}
}

func (rc *Receiver) receive(ctx context.Context, conn *websocket.Conn, name, givenSize string) (folder string, err error) {
	if name != filepath.Base(name) || name == "." || name == ".." || name == "/" {
		return "", fmt.Errorf("%q is not a file's name", name)
	}
	size, err := strconv.ParseInt(givenSize, 10, 64)
	if err != nil || size < 0 || size > api.MaxUpload {
		return "", fmt.Errorf("%q is not a size within the limit of %d MiB", givenSize, api.MaxUpload>>20)
	}
	if err := os.MkdirAll(rc.Folder, 0o700); err != nil {
		return "", err
	}
	folder = filepath.Join(rc.Folder, strings.ToLower(rand.Text()[:folderNameLength]))
	if err := os.Mkdir(folder+partial, 0o700); err != nil {
		return "", err
	}
	rc.unfinished.Store(folder+partial, nil)
	defer rc.unfinished.Delete(folder + partial)
	defer os.RemoveAll(folder + partial)
	if err := fill(ctx, conn, filepath.Join(folder+partial, name), size); err != nil {
		return "", err
	}
	if err := os.Rename(folder+partial, folder); err != nil {
		return "", err
	}
	return folder, nil
}

func fill(ctx context.Context, conn *websocket.Conn, path string, size int64) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	for left := size; ; {
		if err := wsjson.Write(ctx, conn, receipt{}); err != nil {
			return err
		}
		if left == 0 {
			return file.Close()
		}
		_, piece, err := conn.Read(ctx)
		if err != nil {
			return err
		}
		if left -= int64(len(piece)); left < 0 {
			return errors.New("more came than was announced")
		}
		if _, err := file.Write(piece); err != nil {
			return err
		}
	}
}

// Abandon deletes the files that are on their way, for a process that is about to end.
func (rc *Receiver) Abandon() {
	for folder := range rc.unfinished.Range {
		_ = os.RemoveAll(folder.(string))
	}
}

// Tidy deletes the folders in which nothing has changed for long.
func (rc *Receiver) Tidy(now time.Time) {
	entries, _ := os.ReadDir(rc.Folder)
	for _, entry := range entries {
		folder := filepath.Join(rc.Folder, entry.Name())
		patience := keepFor
		if strings.HasSuffix(folder, partial) {
			patience = abandonedAfter
		}
		if !changedAfter(folder, now.Add(-patience)) {
			_ = os.RemoveAll(folder)
		}
	}
}

func changedAfter(folder string, limit time.Time) (changed bool) {
	_ = filepath.Walk(folder, func(_ string, info fs.FileInfo, err error) error {
		if changed = err != nil || info.ModTime().After(limit); changed {
			return filepath.SkipAll
		}
		return nil
	})
	return changed
}

// cause leaves out the path, since the message that it goes into names the file.
func cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
