package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"

	"heed/backend/api"
	"heed/backend/sys/store"
)

const lastGoodVersion = 1

// lastGood is the stored form of a Reading. It leaves out the uncertain settings.
type lastGood struct {
	Settings map[string]any `json:"settings"`
	Harmless []string       `json:"harmless,omitempty"`
}

// lastGoodFile carries the last reading over a restart.
type lastGoodFile struct {
	path  string
	file  *store.File[lastGood]
	saved []byte
}

func newLastGoodFile(path string) *lastGoodFile {
	return &lastGoodFile{path: path, file: store.NewFile[lastGood](path, lastGoodVersion)}
}

// load counts each setting that is not stored as uncertain. A damaged copy counts as none.
func (l *lastGoodFile) load() Reading {
	stored, _ := l.file.Load()
	l.saved, _ = json.Marshal(stored)
	r := Reading{Settings: Defaults(), harmless: stored.Harmless}
	for _, name := range Names() {
		s, _ := find(&r.Settings, name)
		if value, ok := stored.Settings[name]; !ok || s.assign(value) != nil {
			r.uncertain = append(r.uncertain, name)
		}
	}
	return r
}

// filledFrom returns the reading's settings, with each uncertain one taken from others.
func (r Reading) filledFrom(others api.Settings) api.Settings {
	settings := r.Settings
	for _, name := range r.uncertain {
		to, _ := find(&settings, name)
		from, _ := find(&others, name)
		to.field.Set(from.field)
	}
	return settings
}

func (l *lastGoodFile) save(r Reading) {
	stored := lastGood{Settings: map[string]any{}, Harmless: r.harmless}
	for _, name := range Names() {
		if s, _ := find(&r.Settings, name); !r.IsUncertain(name) {
			stored.Settings[name] = s.field.Interface()
		}
	}
	encoded, _ := json.Marshal(stored)
	if bytes.Equal(encoded, l.saved) {
		return
	}
	l.saved = encoded
	if err := l.file.Save(stored); err != nil && !errors.Is(err, store.ErrNewer) {
		// With no copy Heed is careful at its next start, while an outdated one would mislead it.
		_ = os.Remove(l.path)
		l.saved = nil
	}
}
