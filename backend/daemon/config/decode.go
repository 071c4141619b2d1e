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
	// unplaced are the names that Heed cannot place, such as "scrolback" or "commands.sound".
	unplaced []string
	// broken is set when the file as a whole cannot be used.
	broken bool
	faults []error
}

func newFindings() *findings {
	return &findings{settings: Defaults(), given: map[string]bool{}, doubted: map[string]bool{}}
}

// breakWith names the fault that spoils the whole file. Lesser ones wait until that is mended.
func (f *findings) breakWith(fault error) *findings {
	f.broken = true
	f.faults = []error{fault}
	return f
}

func (f *findings) addUnplaced(name string) {
	if len(f.unplaced) < maxNames {
		f.unplaced = append(f.unplaced, excerpt(name))
	}
}

// addUnplacedAt notes each statement at or below a key that has a fault, but for its table's good entries. Any may hide a setting.
func (f *findings) addUnplacedAt(d *document, key string, entries map[string]string) {
	for _, at := range d.statements {
		if _, isGood := entries[at.entry()]; at.path[0] == key && !isGood {
			f.addUnplaced(strings.Join(at.path, "."))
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
		f.addUnplacedAt(d, versionKey, nil)
		f.faults = append(f.faults, err)
	}
	seen := map[string]bool{versionKey: true}
	for _, at := range d.statements {
		key := at.path[0]
		s, err := find(&f.settings, key)
		if err != nil && key != versionKey {
			f.addUnplaced(strings.Join(at.path, "."))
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
	for _, path := range f.unplaced {
		name := nearest(path[strings.LastIndexByte(path, '.')+1:])
		if name != "" && !f.given[name] {
			f.doubted[name] = true
		}
	}
	return f
}

// read takes one setting from the document. at is its first statement.
func (f *findings) read(d *document, at statement, s setting) {
	badEntries, err := d.load(s)
	if err != nil {
		f.doubted[s.key] = true
		f.addUnplacedAt(d, s.key, nil)
		f.report(d, at, d.refuse(at, err))
		return
	}
	f.given[s.key] = true
	if entries, _ := reflect.TypeAssert[map[string]string](s.field); len(badEntries) > 0 {
		f.addUnplacedAt(d, s.key, entries)
	}
	table, _ := d.values[s.key].(map[string]any)
	for _, name := range badEntries {
		f.addUnplaced(s.key + "." + name)
		exact := d.entryOr(at, name)
		f.report(d, exact, d.refuse(exact, badEntry(s.key, name, table)))
	}
	for _, found := range mistakesIn(s) {
		f.report(d, d.entryOr(at, found.entry), found)
	}
	switch s.key {
	case "commands", "keys":
		f.reportSettingLikeEntries(d, s)
	case "hooksExcept":
		if err := checkAgents(f.settings.HooksExcept); err != nil {
			f.doubted[s.key] = true
			f.report(d, at, err)
		}
	}
}

// reportSettingLikeEntries reports a table's entry that reads like a setting. It may be either, so it stays an entry.
func (f *findings) reportSettingLikeEntries(d *document, table setting) {
	entries, _ := reflect.TypeAssert[map[string]string](table.field)
	names := Names()
	for _, at := range d.statements {
		name := at.path[len(at.path)-1]
		_, isEntry := entries[at.entry()]
		isBareName := at.depth == len(at.path)-1 && strings.HasPrefix(d.text[at.start:], name)
		isInTable := at.path[0] == table.key && isEntry
		if !isInTable || !isBareName || !slices.Contains(names, name) {
			continue
		}
		f.addUnplaced(strings.Join(at.path, "."))
		if table.key == "keys" {
			f.report(d, at, d.refuse(at, entryError{name}))
		} else {
			f.report(d, at, fmt.Errorf("below [commands], %s is a saved command; %w, or write %q in quotes to keep it as one", name, entryError{name}, name))
		}
	}
}

// load gives s its value in the document. A table is given without its bad entries, whose names are returned.
func (d *document) load(s setting) (badEntries []string, err error) {
	value := d.values[s.key]
	if table, isTable := value.(map[string]any); isTable && s.field.Kind() == reflect.Map {
		entries, badEntries := entriesOf(s.key, table)
		s.field.Set(reflect.ValueOf(entries))
		return badEntries, nil
	}
	// The user means 60.000 as sixty thousand, which TOML would read as sixty. As text it is refused, with the fix.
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
		if key == "commands" || key == "keys" || isColourTable(key) {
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
