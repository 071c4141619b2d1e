package config

import (
	_ "embed" // for the default file
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"heed/backend/api"
	"heed/backend/sys/guard"
	"heed/backend/sys/store"
)

//go:embed default.toml
var defaultFile string

// File is a config.toml that is being watched. It is safe for concurrent use.
type File struct {
	path     string
	lastGood *lastGoodFile
	watcher  *watcher
	watchErr error
	earlier  api.Settings

	// changing orders reloads and updates, and so the calls of onChange.
	changing  sync.Mutex
	followers []func(Reading)
	current   atomic.Pointer[Reading]
}

// Open reads the file, after writing the commented default if there is none, and watches it.
// It keeps the last good settings in lastGoodPath. A fault in the file is not Open's error but the Reading's.
// Report raises a problem.
func Open(path, lastGoodPath string, report func(problem string, cause error)) (*File, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	f := &File{path: path, lastGood: newLastGoodFile(lastGoodPath)}
	if checkLinks(path) == nil {
		// Where the default cannot be written, Heed still runs, and Update says why.
		_ = store.EditUserFile(path, func(content store.Content) (store.Content, error) { return orDefault(content), nil })
	}
	if f.watcher, err = newWatcher(path); err != nil {
		f.watchErr = fmt.Errorf("edits to %s will apply only after a restart: %w", path, err)
	}
	last := f.lastGood.load()
	first := f.read(last)
	f.earlier = last.filledFrom(first.Settings)
	f.lastGood.save(first)
	f.current.Store(&first)
	if f.watcher != nil {
		go f.watcher.run(guard.New("the reader of settings", report).Func(func() {
			f.changing.Lock()
			defer f.changing.Unlock()
			f.reload()
		}))
	}
	return f, nil
}

// Follow calls onChange with the present Reading, and then with each later one, in order. It must not call Update or Close.
func (f *File) Follow(onChange func(Reading)) {
	f.changing.Lock()
	defer f.changing.Unlock()
	f.followers = append(f.followers, onChange)
	onChange(f.Reading())
}

// Reading returns the settings in force, with the file's faults.
func (f *File) Reading() Reading { return *f.current.Load() }

// Settings returns the settings in force. Its lists and tables must not be modified.
func (f *File) Settings() api.Settings { return f.Reading().Settings }

// Earlier returns the settings that the last daemon had. One that it left no record of counts as unchanged.
func (f *File) Earlier() api.Settings { return f.earlier }

// Update writes the given settings to the file, all or none, and has called
// onChange when it returns. A table is replaced whole.
func (f *File) Update(patch map[string]json.RawMessage) (api.Settings, error) {
	changes, err := validate(patch, f.Settings())
	if err != nil {
		return f.Settings(), err
	}
	f.changing.Lock()
	defer f.changing.Unlock()
	err = store.EditUserFile(f.path, func(content store.Content) (store.Content, error) {
		if err := f.checkPresent(content, f.Reading()); err != nil {
			return content, fmt.Errorf("nothing was changed: %w", err)
		}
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
	now := f.Reading()
	for _, change := range changes {
		actsOutside := limitsOf(change.key, now.Settings) != nil
		isHeldBack := now.IsUncertain(change.key) || slices.Contains(now.kept, change.key)
		if err == nil && actsOutside && isHeldBack {
			err = fmt.Errorf("%s is saved, but waits for a mistake to be mended: %w", change.key, now.Err)
		}
	}
	return now.Settings, err
}

// Rewrite stores the last good settings again, after their file was deleted.
func (f *File) Rewrite() {
	f.changing.Lock()
	defer f.changing.Unlock()
	f.lastGood.saved = nil
	f.lastGood.save(f.Reading())
}

// Close stops watching. No reload is under way when it returns.
func (f *File) Close() {
	if f.watcher != nil {
		f.watcher.close()
	}
}

func (f *File) reload() {
	last := f.Reading()
	next := f.read(last)
	f.lastGood.save(next)
	f.current.Store(&next)
	isSame := reflect.DeepEqual(next.Settings, last.Settings) && slices.Equal(next.uncertain, last.uncertain)
	if !isSame || fmt.Sprint(next.Err) != fmt.Sprint(last.Err) {
		for _, onChange := range f.followers {
			onChange(next)
		}
	}
}

func (f *File) read(last Reading) Reading {
	found := f.examine(last)
	next := found.resolve(last)
	next.Err = errors.Join(append(found.faults, next.untilMended(found.broken), f.watchErr)...)
	return next
}

func (f *File) examine(last Reading) *findings {
	content, err := store.ReadUserFile(f.path)
	if err == nil {
		err = f.checkPresent(content, last)
	}
	if err != nil {
		return unreadable().breakWith(err)
	}
	doc, err := parse(string(content.Data))
	if err != nil {
		return salvage(string(content.Data)).breakWith(fmt.Errorf("%s, %w", f.path, err))
	}
	found := doc.decode()
	for i, fault := range found.faults {
		found.faults[i] = fmt.Errorf("%s, %w", f.path, fault)
	}
	return found
}

// checkPresent tells an accident from a wish for the defaults, which is to delete the file.
// An editor leaves a file empty while it saves, and for good if the disk is full.
func (f *File) checkPresent(content store.Content, last Reading) error {
	if !content.Exists {
		return checkLinks(f.path)
	}
	heldSomething := last.Err != nil || !reflect.DeepEqual(last.Settings, Defaults())
	isEmpty := strings.TrimSpace(strings.TrimPrefix(string(content.Data), byteOrderMark)) == ""
	if isEmpty && heldSomething {
		return fmt.Errorf("%s is empty; put its text back, or delete it to get the defaults", f.path)
	}
	return nil
}

// checkLinks reports a symbolic link that leads nowhere, at path or in the folders above it.
func checkLinks(path string) error {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		_, err := os.Stat(path)
		if err == nil {
			break
		}
		if target, linkErr := os.Readlink(path); linkErr == nil && errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s is a link to %s, which does not exist; put that back, or delete the link to get the defaults", path, target)
		}
	}
	return nil
}

func orDefault(content store.Content) store.Content {
	if content.Exists {
		return content
	}
	return store.Content{Data: []byte(defaultFile), Exists: true}
}

func validate(patch map[string]json.RawMessage, current api.Settings) ([]setting, error) {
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
		if err := firstNewMistake(s, current); err != nil {
			return nil, err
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
		// Beside a mistake, a setting without a line may have its last good value, so even a default is written out.
		_, hasLine := doc.values[change.key]
		isUnambiguous := hasLine || change.field.Kind() == reflect.Map || len(doc.decode().unplaced) == 0
		if doc.holds(change) && isUnambiguous {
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
	if _, present := d.values[wanted.key]; present {
		// A bad colour keeps the last good ones in force, so it must go for the wanted ones to apply.
		badEntries, err := d.load(s)
		hasSlip := slices.ContainsFunc(badEntries, func(name string) bool { return !slices.Contains(Names(), name) })
		if err != nil || (hasSlip && isColourTable(s.key)) {
			return false
		}
	}
	return s.equals(wanted)
}
