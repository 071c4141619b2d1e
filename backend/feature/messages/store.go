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
	"syscall"
	"time"

	"heed/backend/api"
	files "heed/backend/sys/store"
)

const (
	recordVersion = 1
	parkedSuffix  = ".json"
	// claimedSuffix marks a message that may have been typed. A new name, unlike new content, needs
	// no room on a full disk, and a release that does not know of claims passes the file over.
	claimedSuffix = ".claimed"
	// maxPreview is how much of a text stays in memory and goes into lists and events. A full inbox then takes 16 MiB.
	maxPreview = 16 << 10
)

// record is a parked message. It is a stored format.
type record struct {
	api.Message

	Serial int `json:"serial"`
	// Agent is the kind of agent that it is for.
	Agent string `json:"agent"`
	// AgentPID is the process that it was sent to. It counts only while the terminal lives on.
	AgentPID int `json:"agentPid,omitempty"`
	// Folder is where that agent worked.
	Folder string `json:"folder,omitempty"`
	// Signature is the line that names the sender.
	Signature string `json:"signature,omitempty"`
	Hops      int    `json:"hops,omitempty"`
	// StartsWithPath is set for text whose leading slash makes no command of it.
	StartsWithPath bool `json:"startsWithPath,omitempty"`
	// LimitTurn, LimitedUntil and Conversation are of the turn that the message Continues.
	LimitedUntil time.Time `json:"limitedUntil,omitzero"`
	Conversation string    `json:"conversation,omitempty"`
	LimitTurn    int       `json:"limitTurn,omitempty"`
	// ReleasedAt is when the user last released it. No limit that had been hit by then holds it back.
	ReleasedAt time.Time `json:"releasedAt,omitzero"`

	// isClaimed is told by the file's name.
	isClaimed bool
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

func (s store) path(id string, isClaimed bool) string {
	if isClaimed {
		return filepath.Join(s.folder, id+claimedSuffix)
	}
	return filepath.Join(s.folder, id+parkedSuffix)
}

func (s store) has(id string) bool { return exists(s.path(id, false)) || exists(s.path(id, true)) }

func (s store) save(stored record) error {
	isNewFolder := !exists(s.folder)
	err := files.NewFile[record](s.path(stored.ID, stored.isClaimed), recordVersion).Save(stored)
	if err == nil && isNewFolder {
		_ = syncFolder(filepath.Dir(s.folder)) // an error would disown a message that has been written
	}
	return err
}

func (s store) load(id string) (record, error) {
	isClaimed := exists(s.path(id, true))
	path := s.path(id, isClaimed)
	stored, err := files.NewFile[record](path, recordVersion).Load()
	if err == nil && stored.ID != id {
		err = fmt.Errorf("%s is missing, or holds another message", path)
	}
	stored.isClaimed = isClaimed
	return stored, err
}

// claim returns once not even a power cut can make the message look as if it had never been typed.
func (s store) claim(id string) error {
	if !exists(s.path(id, true)) {
		if err := os.Rename(s.path(id, false), s.path(id, true)); err != nil {
			return err
		}
	}
	return syncFolder(s.folder)
}

// unclaim is for a message that was not submitted after all. A claim that stays is safe, so there is no error.
func (s store) unclaim(id string) { _ = os.Rename(s.path(id, true), s.path(id, false)) }

// dropClaim is remove for a message that the agent has taken. It waits for no disk, since a claim that comes back is never typed.
func (s store) dropClaim(id string) error { return removeIfThere(s.path(id, true)) }

// remove returns once not even a power cut can bring the messages back.
func (s store) remove(ids ...string) error {
	var err error
	wasThere := false
	for _, id := range ids {
		wasThere = wasThere || s.has(id)
		err = cmp.Or(err, removeIfThere(s.path(id, false)), removeIfThere(s.path(id, true)))
	}
	if err == nil && wasThere {
		err = syncFolder(s.folder)
	}
	if err != nil {
		return fmt.Errorf("a message that is no longer parked could come back after a reboot: %w", err)
	}
	return nil
}

// list returns every readable message, abridged, in the order of sending.
func (s store) list() ([]record, error) {
	files, err := os.ReadDir(s.folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var ids []string
	for _, file := range files {
		if suffix := filepath.Ext(file.Name()); suffix == parkedSuffix || suffix == claimedSuffix {
			ids = append(ids, strings.TrimSuffix(file.Name(), suffix))
		}
	}
	var records []record
	for _, id := range slices.Compact(ids) {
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

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// syncFolder puts the names in a folder on the disk, where the file system has a way to.
func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := folder.Sync(); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}
