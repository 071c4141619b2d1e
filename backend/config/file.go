package config

import (
	_ "embed" // for the default file
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"sync"
	"sync/atomic"

	"heed/backend/api"
	"heed/backend/store"
)

//go:embed default.toml
var defaultFile string

// File is a config.toml that is being watched. It is safe for concurrent use.
type File struct {
	path     string
	onChange func(api.Settings, error)
	watcher  *watcher
	watchErr error

	// changing orders reloads and updates, and so the calls of onChange.
	changing sync.Mutex
	current  atomic.Pointer[reading]
}

type reading struct {
	settings api.Settings
	err      error
}

// Open reads the file, after writing the commented default if there is none, and
// watches it. A fault in the file is not Open's error but Err's. onChange is called
// in order after each later change of Settings or Err, and must not call Update or Close.
func Open(path string, onChange func(api.Settings, error)) (*File, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	f := &File{path: path, onChange: onChange}
	// Where the default cannot be written, Heed still runs, and Update says why.
	_ = store.EditUserFile(path, func(content store.Content) (store.Content, error) { return orDefault(content), nil })
	if f.watcher, err = newWatcher(path); err != nil {
		f.watchErr = fmt.Errorf("edits to %s will apply only after a restart: %w", path, err)
	}
	content, _ := store.ReadUserFile(path)
	f.current.Store(f.read(salvage(string(content.Data))))
	if f.watcher != nil {
		go f.watcher.run(func() {
			f.changing.Lock()
			defer f.changing.Unlock()
			f.reload()
		})
	}
	return f, nil
}

// Settings returns the settings in force. Its lists and tables must not be modified.
func (f *File) Settings() api.Settings { return f.current.Load().settings }

// Err says what is wrong with the file, one fault to a line, or is nil.
func (f *File) Err() error { return f.current.Load().err }

// Update writes the given settings to the file, all or none, and has called
// onChange when it returns. A table is replaced whole.
func (f *File) Update(patch map[string]json.RawMessage) (api.Settings, error) {
	changes, err := validate(patch)
	if err != nil {
		return f.Settings(), err
	}
	f.changing.Lock()
	defer f.changing.Unlock()
	err = store.EditUserFile(f.path, func(content store.Content) (store.Content, error) {
		text, err := apply(string(orDefault(content).Data), changes)
		if err != nil {
			return content, fmt.Errorf("nothing was changed: %s, %w", f.path, err)
		}
		return store.Content{Data: []byte(text), Exists: true}, nil
	})
	if f.watcher != nil {
		_ = f.watcher.follow()
	}
	f.reload()
	return f.Settings(), err
}

// Close stops watching. No reload is under way when it returns.
func (f *File) Close() {
	if f.watcher != nil {
		f.watcher.close()
	}
}

func (f *File) reload() {
	last := f.current.Load()
	next := f.read(last.settings)
	if reflect.DeepEqual(next.settings, last.settings) && fmt.Sprint(next.err) == fmt.Sprint(last.err) {
		return
	}
	f.current.Store(next)
	if f.onChange != nil {
		f.onChange(next.settings, next.err)
	}
}

func (f *File) read(lastGood api.Settings) *reading {
	content, err := store.ReadUserFile(f.path)
	if err != nil {
		return &reading{lastGood, err}
	}
	doc, err := parse(string(content.Data))
	if err != nil {
		return &reading{lastGood, fmt.Errorf("%s, %w", f.path, err)}
	}
	settings, faults := doc.decode(lastGood)
	for i, fault := range faults {
		faults[i] = fmt.Errorf("%s, %w", f.path, fault)
	}
	return &reading{settings, errors.Join(append(faults, f.watchErr)...)}
}

func orDefault(content store.Content) store.Content {
	if content.Exists {
		return content
	}
	return store.Content{Data: []byte(defaultFile), Exists: true}
}

func validate(patch map[string]json.RawMessage) ([]setting, error) {
	var changes []setting
	for _, key := range sortedKeys(patch) {
		s, err := find(new(api.Settings), key)
		if err != nil {
			return nil, err
		}
		var value any
		if err = json.Unmarshal(patch[key], &value); err == nil {
			err = s.assign(value)
		}
		if err != nil {
			return nil, invalid(key, string(patch[key]), err)
		}
		changes = append(changes, s)
	}
	return changes, nil
}

func apply(content string, changes []setting) (string, error) {
	doc, err := parse(content)
	if err != nil {
		return "", err
	}
	if err := doc.checkVersion(); err != nil {
		return "", err
	}
	for _, change := range changes {
		if doc.holds(change) {
			continue
		}
		edited, err := doc.set(change.key, change.field.Interface())
		if err != nil || !edited.holds(change) {
			at, _ := doc.first(change.key, "")
			return "", errors.Join(fmt.Errorf("line %d: %s is written in a form that Heed cannot edit; change it by hand", doc.lineOf(at), change.key), err)
		}
		doc = edited
	}
	return doc.bom + doc.text, nil
}

// holds reports whether the document already gives a setting its value.
func (d *document) holds(wanted setting) bool {
	settings := Defaults()
	s, _ := find(&settings, wanted.key)
	if value, present := d.values[wanted.key]; present && s.assign(value) != nil {
		return false
	}
	return reflect.DeepEqual(s.field.Interface(), wanted.field.Interface())
}
