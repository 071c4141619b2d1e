package hooks

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"heed/backend/sys/store"
)

const receiptsVersion = 1

// receipt records what Heed has done in one agent's folder, so that it can be undone exactly.
type receipt struct {
	// Agent is the key of the install.
	Agent  string `json:"agent"`
	Folder string `json:"folder"`
	// Further is set for a folder that the user listed beside the usual one.
	Further bool `json:"further,omitempty"`
	// Shared and Files are relative to Folder.
	Shared string      `json:"shared,omitempty"`
	Files  []string    `json:"files,omitempty"`
	Before formerShape `json:"origin,omitzero"`
	// CreatedFile is the shared file, with links resolved, if there was none before.
	CreatedFile    string   `json:"createdFile,omitempty"`
	CreatedFolders []string `json:"createdFolders,omitempty"`
}

type receiptFile interface {
	Load() ([]*receipt, error)
	Save([]*receipt) error
}

// receiptBook holds the receipts, and writes them only when they have changed.
type receiptBook struct {
	file     receiptFile
	receipts []*receipt
	saved    []byte
	loadErr  error
}

func openReceiptBook(path string) *receiptBook {
	b := &receiptBook{file: store.NewFile[[]*receipt](path, receiptsVersion)}
	b.receipts, b.loadErr = b.file.Load()
	b.receipts = slices.DeleteFunc(b.receipts, func(r *receipt) bool { return r == nil })
	b.saved = b.encoded()
	return b
}

func (b *receiptBook) encoded() []byte {
	data, _ := json.Marshal(append([]*receipt{}, b.receipts...))
	return data
}

func (b *receiptBook) of(key string) []*receipt {
	return slices.DeleteFunc(slices.Clone(b.receipts), func(r *receipt) bool { return r.Agent != key })
}

// usual is of without the further folders.
func (b *receiptBook) usual(key string) []*receipt {
	return slices.DeleteFunc(b.of(key), func(r *receipt) bool { return r.Further })
}

// passOn leaves a folder that Heed created to the other installs inside it, so that the last to go removes it.
func (b *receiptBook) passOn(folder string) {
	for _, r := range b.receipts {
		if strings.HasPrefix(r.Folder+"/", folder+"/") {
			r.CreatedFolders = appendNew(r.CreatedFolders, folder)
		}
	}
}

// at returns the receipt for a folder: a blank one, not yet kept, if there is none.
func (b *receiptBook) at(key, folder string) (_ *receipt, kept bool) {
	for _, r := range b.of(key) {
		if r.Folder == folder {
			return r, true
		}
	}
	return &receipt{Agent: key, Folder: folder}, false
}

// keep saves a receipt. It comes before the change that it describes, so that a crash between them loses nothing.
func (b *receiptBook) keep(r *receipt) error {
	if !slices.Contains(b.receipts, r) {
		b.receipts = append(b.receipts, r)
	}
	return b.save()
}

func (b *receiptBook) drop(r *receipt) error {
	b.receipts = slices.DeleteFunc(b.receipts, func(other *receipt) bool { return other == r })
	return b.save()
}

func (b *receiptBook) save() error {
	encoded := b.encoded()
	if bytes.Equal(encoded, b.saved) {
		return nil
	}
	if err := b.file.Save(append([]*receipt{}, b.receipts...)); err != nil {
		return fmt.Errorf("cannot keep the record that uninstalling needs: %w", err)
	}
	b.saved = encoded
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
