package messages

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"heed/backend/api"
	files "heed/backend/sys/store"
)

const (
	recordVersion = 1
	recordSuffix  = ".json"
	// maxPreview is how much of a text stays in memory and goes into lists and events. A full inbox then takes 16 MiB.
	maxPreview = 16 << 10
)

// record is a parked message. It is a stored format.
type record struct {
	api.Message

	Serial int `json:"serial"`
	// Agent is the kind of agent that it is for.
	Agent string `json:"agent"`
	// Folder is where that agent worked.
	Folder string `json:"folder,omitempty"`
	// Signature is the line that names the sender.
	Signature string `json:"signature,omitempty"`
	Hops      int    `json:"hops,omitempty"`
	// StartsWithPath is set for text whose leading slash makes no command of it.
	StartsWithPath bool `json:"startsWithPath,omitempty"`
}

func (r record) abridged() record {
	r.Size = len(r.Text)
	r.Truncated = r.Size > maxPreview
	if r.Truncated {
		r.Text = strings.Clone(strings.ToValidUTF8(r.Text[:maxPreview], ""))
	}
	return r
}

// store keeps one file for each parked message, so that a large one is written once.
type store struct{ folder string }

func (s store) path(id string) string { return filepath.Join(s.folder, id+recordSuffix) }

func (s store) save(stored record) error {
	return files.NewFile[record](s.path(stored.ID), recordVersion).Save(stored)
}

func (s store) load(id string) (record, error) {
	stored, err := files.NewFile[record](s.path(id), recordVersion).Load()
	if err == nil && stored.ID != id {
		err = fmt.Errorf("%s is missing, or holds another message", s.path(id))
	}
	return stored, err
}

func (s store) remove(id string) error {
	if err := os.Remove(s.path(id)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("a message that is no longer parked would come back after a restart: %w", err)
	}
	return nil
}

// list returns every readable message, abridged, in the order of sending.
func (s store) list() ([]record, error) {
	files, err := os.ReadDir(s.folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var records []record
	for _, file := range files {
		id, isRecord := strings.CutSuffix(file.Name(), recordSuffix)
		if !isRecord {
			continue
		}
		stored, unreadable := s.load(id)
		if unreadable != nil {
			err = cmp.Or(err, unreadable)
			continue
		}
		records = append(records, stored.abridged())
	}
	slices.SortFunc(records, func(a, b record) int { return cmp.Compare(a.Serial, b.Serial) })
	return records, err
}
