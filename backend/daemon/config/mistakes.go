package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"heed/backend/api"
	"heed/backend/feature/autotitle"
	"heed/backend/feature/colours"
)

// paletteIDs lists the values of darkPalette or lightPalette.
func paletteIDs(key string) []string {
	return append(colours.PaletteIDs(strings.TrimSuffix(key, "Palette")), api.ImportedPalette)
}

// controlKeys says what a terminal needs each of these keys for, with Ctrl.
var controlKeys = map[string]string{"c": "interrupt", "d": "end the input of", "z": "suspend", `\`: "quit"}

// valueError is a fault in a value that can still be applied. In the
// file it is applied and reported; as a new value it is refused.
type valueError struct {
	error
	// entry is the name within a table, or empty.
	entry string
}

func mistakesIn(s setting) (found []valueError) {
	switch s.key {
	case "darkPalette", "lightPalette":
		if id := s.field.String(); id != "" && !slices.Contains(paletteIDs(s.key), id) {
			found = append(found, valueError{error: invalid(s.key, render(id), oneOf(paletteIDs(s.key)))})
		}
	case "titleUrl":
		if address := s.field.String(); address != "" {
			if err := autotitle.CheckURL(address); err != nil {
				found = append(found, valueError{error: err})
			}
		}
	case "keys":
		keys, _ := reflect.TypeAssert[map[string]string](s.field)
		for _, command := range sortedKeys(keys) {
			if err := checkChord(command, keys[command]); err != nil {
				found = append(found, valueError{err, command})
			}
		}
	}
	return found
}

// firstNewMistake returns the first mistake in a change that the settings in force do not already have.
func firstNewMistake(change setting, current api.Settings) error {
	before, _ := find(&current, change.key)
	old := mistakesIn(before)
	for _, found := range mistakesIn(change) {
		if !slices.ContainsFunc(old, func(other valueError) bool { return other.Error() == found.Error() }) {
			return found
		}
	}
	return nil
}

func checkChord(command, chord string) error {
	modifier, key, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(chord, " ", "")), "+")
	use, isNeeded := controlKeys[key]
	withControl := modifier == "ctrl" || modifier == "control"
	if !isNeeded || !withControl {
		return nil
	}
	return fmt.Errorf("terminals need Ctrl+%s to %s a program; choose another key for %q", strings.ToUpper(key), use, excerpt(command))
}
