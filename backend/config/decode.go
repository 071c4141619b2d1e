package config

import (
	"errors"
	"fmt"
	"strings"

	"heed/backend/api"
)

const (
	formatVersion = 1
	versionKey    = "version"
	// maxFaults bounds the work and the message for a file that is wrong throughout.
	maxFaults = 10
)

// decode reads a document's settings. A key with a bad value keeps the one in previous.
func (d *document) decode(previous api.Settings) (api.Settings, []error) {
	settings := Defaults()
	var faults []error
	if err := d.checkVersion(); err != nil {
		faults = append(faults, err)
	}
	seen := map[string]bool{versionKey: true}
	for _, at := range d.statements {
		key := at.path[0]
		if seen[key] {
			continue
		}
		seen[key] = true
		s, err := find(&settings, key)
		if err != nil {
			err = d.unknown(key, err)
		} else if err = s.assign(d.values[key]); err != nil {
			kept, _ := find(&previous, key)
			s.field.Set(kept.field)
			at, err = d.blame(at, err)
		}
		if err != nil && len(faults) < maxFaults {
			faults = append(faults, fmt.Errorf("line %d: %w", d.lineOf(at), err))
		}
	}
	if err := checkAgents(settings.HooksExcept); err != nil {
		at, _ := d.first("hooksExcept", "")
		faults = append(faults, fmt.Errorf("line %d: %w", d.lineOf(at), err))
	}
	return settings, append(faults, d.strays(settings.Keys)...)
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

// blame narrows a fault down to the statement that has it.
func (d *document) blame(at statement, fix error) (statement, error) {
	if entry, ok := errors.AsType[entryError](fix); ok {
		if exact, ok := d.first(at.path[0], entry.name); ok {
			at = exact
		}
	}
	value := "a table"
	if !at.isHeader {
		value = d.text[at.valueStart:at.end]
	}
	return at, invalid(strings.Join(at.path, "."), value, fix)
}

// strays takes out, and reports, settings that were written below [keys] and so became part of it.
func (d *document) strays(keys map[string]string) (faults []error) {
	for _, name := range Names() {
		if at, found := d.first("keys", name); found && keys[name] != "" {
			delete(keys, name)
			faults = append(faults, fmt.Errorf("line %d: %w", d.lineOf(at), entryError{name}))
		}
	}
	return faults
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
	_, err := d.blame(at, fmt.Errorf("use %d", formatVersion))
	return fmt.Errorf("line %d: %w", d.lineOf(at), err)
}

// salvage reads what it can of a file with syntax errors, by passing over the
// lines that have them. It stands in for the last good settings at start-up,
// so that one typo does not turn hooks off or scrollback saving on.
func salvage(content string) api.Settings {
	lines := strings.Split(content, "\n")
	for range maxFaults {
		doc, err := parse(strings.Join(lines, "\n"))
		if err == nil {
			settings, _ := doc.decode(Defaults())
			return settings
		}
		if fault, ok := errors.AsType[*syntaxError](err); ok && fault.line <= len(lines) {
			lines[fault.line-1] = ""
		}
	}
	return Defaults()
}
