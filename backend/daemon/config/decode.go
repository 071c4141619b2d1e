package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"heed/backend/api"
)

const (
	formatVersion = 1
	versionKey    = "version"
	// maxFaults bounds the work and the message for a file that is wrong throughout.
	maxFaults = 10
	// maxNames bounds how many of such a file's words are compared with the names of the settings.
	maxNames = 1000
)

// findings is what a file says, and what its mistakes keep it from saying.
type findings struct {
	// settings has the default for each one that is not given.
	settings api.Settings
	given    map[string]bool
	// doubted holds the settings that a mistake may be about.
	doubted map[string]bool
	// strays are the names that Heed cannot place, such as "scrolback" or "commands.sound".
	strays []string
	// broken is set when the file as a whole cannot be used.
	broken bool
	faults []error
}

func newFindings() *findings {
	return &findings{settings: Defaults(), given: map[string]bool{}, doubted: map[string]bool{}}
}

// breakWith names the fault that spoils the whole file. Lesser ones wait until that is mended.
func (f *findings) breakWith(fault error) *findings {
	f.broken, f.faults = true, []error{fault}
	return f
}

func (f *findings) addStray(name string) {
	if len(f.strays) < maxNames {
		f.strays = append(f.strays, excerpt(name))
	}
}

// addStraysAt notes each statement at or below a key that has a fault, but for its table's good entries. Any may hide a setting.
func (f *findings) addStraysAt(d *document, key string, entries map[string]string) {
	for _, at := range d.statements {
		if _, isGood := entries[at.entry()]; at.path[0] == key && !isGood {
			f.addStray(strings.Join(at.path, "."))
		}
	}
}

func (f *findings) report(d *document, at statement, fault error) {
	if len(f.faults) < maxFaults {
		f.faults = append(f.faults, fmt.Errorf("line %d: %w", d.lineOf(at), fault))
	}
}

// decode reads a document's settings.
func (d *document) decode() *findings {
	f := newFindings()
	if err := d.checkVersion(); err != nil {
		f.addStraysAt(d, versionKey, nil)
		f.faults = append(f.faults, err)
	}
	seen := map[string]bool{versionKey: true}
	for _, at := range d.statements {
		key := at.path[0]
		s, err := find(&f.settings, key)
		if err != nil && key != versionKey {
			f.addStray(strings.Join(at.path, "."))
		}
		if seen[key] {
			continue
		}
		seen[key] = true
		if err != nil {
			f.report(d, at, d.unknown(key, err))
		} else {
			f.read(d, at, s)
		}
	}
	for _, stray := range f.strays {
		name := nearest(stray[strings.LastIndexByte(stray, '.')+1:])
		if name != "" && !f.given[name] {
			f.doubted[name] = true
		}
	}
	return f
}

// read takes one setting from the document. at is its first statement.
func (f *findings) read(d *document, at statement, s setting) {
	misfits, err := d.load(s)
	if err != nil {
		f.doubted[s.key] = true
		f.addStraysAt(d, s.key, nil)
		f.report(d, at, d.refuse(at, err))
		return
	}
	f.given[s.key] = true
	if entries, _ := reflect.TypeAssert[map[string]string](s.field); len(misfits) > 0 {
		f.addStraysAt(d, s.key, entries)
	}
	for _, name := range misfits {
		f.addStray(s.key + "." + name)
		exact := d.entryOr(at, name)
		f.report(d, exact, d.refuse(exact, entryError{name}))
	}
	for _, found := range objections(s) {
		f.report(d, d.entryOr(at, found.entry), found)
	}
	switch s.key {
	case "commands", "keys":
		f.questionEntries(d, s)
	case "hooksExcept":
		if err := checkAgents(f.settings.HooksExcept); err != nil {
			f.doubted[s.key] = true
			f.report(d, at, err)
		}
	}
}

// questionEntries reports a table's entry that reads like a setting. It may be either, so it stays an entry.
func (f *findings) questionEntries(d *document, table setting) {
	entries, _ := reflect.TypeAssert[map[string]string](table.field)
	names := Names()
	for _, at := range d.statements {
		name := at.path[len(at.path)-1]
		_, isEntry := entries[at.entry()]
		isBareName := at.depth == len(at.path)-1 && strings.HasPrefix(d.text[at.start:], name)
		if at.path[0] != table.key || !isEntry || !isBareName || !slices.Contains(names, name) {
			continue
		}
		f.addStray(strings.Join(at.path, "."))
		if table.key == "keys" {
			f.report(d, at, d.refuse(at, entryError{name}))
		} else {
			f.report(d, at, fmt.Errorf("below [commands], %s is a saved command; %w, or write %q in quotes to keep it as one", name, entryError{name}, name))
		}
	}
}

// load gives s its value in the document. A table is given without its misfits, the entries that cannot be in it.
func (d *document) load(s setting) (misfits []string, err error) {
	value := d.values[s.key]
	if table, isTable := value.(map[string]any); isTable && s.field.Kind() == reflect.Map {
		entries, misfits := entriesOf(s.key, table)
		s.field.Set(reflect.ValueOf(entries))
		return misfits, nil
	}
	// To TOML, 60.000 is sixty.
	if at, _ := d.first(s.key, ""); s.field.Kind() == reflect.Int && groupedDigits().MatchString(d.valueText(at)) {
		value = d.valueText(at)
	}
	return nil, s.assign(value)
}

// unknown explains a table of the user's own making that holds real settings.
func (d *document) unknown(key string, err error) error {
	table, _ := d.values[key].(map[string]any)
	for _, name := range Names() {
		if _, ok := table[name]; ok {
			return fmt.Errorf("there is no table [%s]; %w", excerpt(key), entryError{name})
		}
	}
	return err
}

// entryOr returns the statement for one entry of at's table, or at itself if the entry has none of its own.
func (d *document) entryOr(at statement, entry string) statement {
	if exact, ok := d.first(at.path[0], entry); ok {
		return exact
	}
	return at
}

func (d *document) refuse(at statement, fix error) error {
	if entry, ok := errors.AsType[entryError](fix); ok && slices.Contains(Names(), entry.name) {
		return fmt.Errorf("%s has no effect below [%s]; %w", entry.name, at.path[0], fix)
	}
	if key := at.path[0]; at.isHeader && len(at.path) == 1 {
		if key == "commands" || key == "keys" {
			return fmt.Errorf(`write [%s] with single brackets, below all other settings, and each entry as name = "text"`, key)
		}
		return fmt.Errorf("%s is a setting, not a table; write it as %[1]s = value, with no brackets around its name", key)
	}
	return invalid(excerpt(strings.Join(at.path, ".")), d.valueText(at), fix)
}

func (d *document) checkVersion() error {
	at, found := d.first(versionKey, "")
	version, isWhole := d.values[versionKey].(int64)
	switch {
	case !found || version == formatVersion:
		return nil
	case isWhole && version > formatVersion:
		return fmt.Errorf("line %d: version %d is from a newer Heed, so this one will not edit the file; update Heed", d.lineOf(at), version)
	}
	return fmt.Errorf("line %d: %w", d.lineOf(at), d.refuse(at, fmt.Errorf("use %d", formatVersion)))
}
