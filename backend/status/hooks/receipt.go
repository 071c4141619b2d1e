package hooks

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"heed/backend/sys/store"
)

const receiptsVersion = 1

// receipt records what Heed has done in one agent's folder, so that it can be undone exactly.
type receipt struct {
	Agent  string `json:"agent"`
	Folder string `json:"folder"`
	// Shared and Files are relative to Folder.
	Shared string   `json:"shared,omitempty"`
	Files  []string `json:"files,omitempty"`
	Origin origin   `json:"origin,omitzero"`
	// CreatedFile is the shared file, with links resolved, if there was none before.
	CreatedFile    string   `json:"createdFile,omitempty"`
	CreatedFolders []string `json:"createdFolders,omitempty"`
}

type receiptFile interface {
	Load() ([]*receipt, error)
	Save([]*receipt) error
}

// ledger holds the receipts, and writes them only when they have changed.
type ledger struct {
	file     receiptFile
	receipts []*receipt
	saved    []byte
	loadErr  error
}

func openLedger(path string) *ledger {
	l := &ledger{file: store.NewFile[[]*receipt](path, receiptsVersion)}
	l.receipts, l.loadErr = l.file.Load()
	l.receipts = slices.DeleteFunc(l.receipts, func(r *receipt) bool { return r == nil })
	l.saved = l.encoded()
	return l
}

func (l *ledger) encoded() []byte {
	data, _ := json.Marshal(append([]*receipt{}, l.receipts...))
	return data
}

func (l *ledger) of(agentID string) []*receipt {
	return slices.DeleteFunc(slices.Clone(l.receipts), func(r *receipt) bool { return r.Agent != agentID })
}

// at returns the receipt for a folder: a blank one, not yet kept, if there is none.
func (l *ledger) at(agentID, folder string) (_ *receipt, kept bool) {
	for _, r := range l.of(agentID) {
		if r.Folder == folder {
			return r, true
		}
	}
	return &receipt{Agent: agentID, Folder: folder}, false
}

// keep saves a receipt. It comes before the change that it describes, so that a crash between them loses nothing.
func (l *ledger) keep(r *receipt) error {
	if !slices.Contains(l.receipts, r) {
		l.receipts = append(l.receipts, r)
	}
	return l.save()
}

func (l *ledger) drop(r *receipt) error {
	l.receipts = slices.DeleteFunc(l.receipts, func(other *receipt) bool { return other == r })
	return l.save()
}

func (l *ledger) save() error {
	encoded := l.encoded()
	if bytes.Equal(encoded, l.saved) {
		return nil
	}
	if err := l.file.Save(append([]*receipt{}, l.receipts...)); err != nil {
		return fmt.Errorf("cannot keep the record that uninstalling needs: %w", err)
	}
	l.saved = encoded
	return nil
}

// noteFolders records the folders that writing path is about to create.
func (r *receipt) noteFolders(path string) {
	for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Lstat(folder); err == nil {
			return
		}
		r.CreatedFolders = appendNew(r.CreatedFolders, folder)
	}
}

func appendNew(list []string, value string) []string {
	if slices.Contains(list, value) {
		return list
	}
	return append(list, value)
}
