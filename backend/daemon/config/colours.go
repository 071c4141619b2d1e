package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"heed/backend/api"
	"heed/backend/feature/colours"
	"heed/backend/sys/text"
)

// isOwnColours reports whether a table holds colours that the user wrote, which Heed never deletes.
func isOwnColours(key string) bool { return key == "darkColors" || key == "lightColors" }

func isImport(key string) bool { return key == "darkImport" || key == "lightImport" }

func isColourTable(key string) bool { return isOwnColours(key) || isImport(key) }

func colourTables(settings api.Settings) map[string]map[string]string {
	return map[string]map[string]string{
		"darkColors": settings.DarkColors, "lightColors": settings.LightColors,
		"darkImport": settings.DarkImport, "lightImport": settings.LightImport,
	}
}

// colourEntry gives the value of an entry in a table of colours. Its error is the fix.
func colourEntry(key, name string, value any) (string, error) {
	written, isText := value.(string)
	isTitle := name == colours.Name && isImport(key)
	switch {
	case !isTitle && !colours.IsEntry(name):
		return "", unknownColour(name)
	case !isText:
		return "", errors.New(`write it in quotes, such as "#1e1e2e"`)
	case isTitle:
		return written, nil
	}
	return colours.Parse(written)
}

func unknownColour(name string) error {
	plain := strings.NewReplacer("_", "", "-", "", "colour", "color").Replace(strings.ToLower(excerpt(name)))
	var index uint8
	if _, err := fmt.Sscanf(plain, "color%d", &index); err == nil {
		return fmt.Errorf("that colour is called %s", colours.IndexName(int(index)))
	}
	distance := func(entry string) int { return text.EditDistance(plain, strings.ToLower(entry)) }
	best := slices.MinFunc(colours.Entries(), func(a, b string) int { return distance(a) - distance(b) })
	if distance(best) <= maxTypos && !strings.HasPrefix(plain, "color") {
		return fmt.Errorf("no colour has that name; did you mean %q?", best)
	}
	return errors.New("no colour has that name; use foreground, background, cursor, cursorText, selection, selectionText, black to brightWhite, or color16 to color255")
}

// badEntry explains an entry that entriesOf has refused.
func badEntry(key, name string, table map[string]any) error {
	if !isColourTable(key) || slices.Contains(Names(), name) {
		return entryError{name}
	}
	if _, err := colourEntry(key, name, table[name]); err != nil {
		return err
	}
	return entryError{name}
}

// isColourSlip reports whether an unplaced name is a mistake in that table of colours, and not a setting that strayed below it.
func isColourSlip(key, unplaced string) bool {
	name, isInTable := strings.CutPrefix(unplaced, key+".")
	return isInTable && !slices.Contains(Names(), name)
}

// keepColours keeps the last good look whole: while a table has a mistake, it loses no colour.
func (r *Reading) keepColours(unplaced []string, last api.Settings) {
	before := colourTables(last)
	for key, table := range colourTables(r.Settings) {
		if !slices.ContainsFunc(unplaced, func(name string) bool { return isColourSlip(key, name) }) {
			continue
		}
		for name, colour := range before[key] {
			if _, isGiven := table[name]; !isGiven {
				table[name] = colour
			}
		}
	}
}

// setColours is setTable for colours. One of the user's own that is to go becomes a comment.
func (d *document) setColours(key string, wanted map[string]string) (_ *document, err error) {
	table, _ := d.values[key].(map[string]any)
	current, badEntries := entriesOf(key, table)
	for _, name := range append(slices.Collect(maps.Keys(current)), badEntries...) {
		at, found := d.first(key, name)
		value, stays := wanted[name]
		switch {
		case !found || at.isHeader || slices.Contains(Names(), name):
		case stays && value != current[name]:
			d, err = d.replaceValue(at, value)
		case stays:
		case isOwnColours(key):
			d, err = d.splice(d.lineStart(at.start), at.end, d.asComment(at))
		default:
			d, err = d.remove(at)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, name := range append([]string{colours.Name}, colours.Entries()...) {
		value, isWanted := wanted[name]
		if _, found := d.first(key, name); !isWanted || found {
			continue
		}
		if d, err = d.addEntry(key, name+" = "+render(value)); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (d *document) asComment(at statement) string {
	return "# " + strings.ReplaceAll(d.text[d.lineStart(at.start):at.end], "\n", "\n# ")
}
