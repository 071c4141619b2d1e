package colours

import (
	"cmp"
	_ "embed" // for the palettes
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"heed/backend/api"
)

// Name is the entry that an imported table has besides its colours.
const Name = "name"

// The page draws from the same file. The first of each list is the default.
//
//go:embed palettes.json
var palettesFile []byte

type palette struct {
	ID         string   `json:"id"`
	Background string   `json:"background"`
	Foreground string   `json:"foreground"`
	ANSI       []string `json:"ansi"`
}

var builtIn = sync.OnceValue(func() (palettes map[string][]palette) {
	if err := json.Unmarshal(palettesFile, &palettes); err != nil {
		panic(err)
	}
	return palettes
})

// PaletteIDs lists the built-in palettes of a theme, which is api.ThemeDark or api.ThemeLight.
func PaletteIDs(theme string) (ids []string) {
	for _, each := range builtIn()[theme] {
		ids = append(ids, each.ID)
	}
	return ids
}

// tableFor lays the user's own colours over the theme's palette, as the page does.
func tableFor(settings api.Settings, theme string) map[string]string {
	id, imported, own := settings.DarkPalette, settings.DarkImport, settings.DarkColors
	if theme == api.ThemeLight {
		id, imported, own = settings.LightPalette, settings.LightImport, settings.LightColors
	}
	chosen := map[string]string{}
	if id == api.ImportedPalette {
		maps.Copy(chosen, imported)
	}
	maps.Copy(chosen, own)
	// The colours that are not chosen must be legible on the background that is.
	if background := chosen[Background]; background != "" {
		theme = themeOf(background)
	}
	base := builtIn()[theme][max(0, slices.Index(PaletteIDs(theme), id))]
	table := map[string]string{Foreground: base.Foreground, Background: base.Background}
	for index, colour := range base.ANSI {
		table[IndexName(index)] = colour
	}
	maps.Copy(table, chosen)
	return table
}

// Follow returns look with the colours that a window would show after a change of the settings.
// It leaves look as it is if the change is not about colours, since it may be that of a window on another machine.
func Follow(look api.Appearance, before, now api.Settings) api.Appearance {
	theme := now.Theme
	if theme != api.ThemeDark && theme != api.ThemeLight {
		theme = themeShown(look, before)
	}
	table := tableFor(now, theme)
	if now.Theme == before.Theme && maps.Equal(table, tableFor(before, theme)) {
		return look
	}
	look.Foreground, look.Background = table[Foreground], table[Background]
	look.Cursor = cmp.Or(table[Cursor], table[Foreground])
	look.Palette = nil
	for index := range paletteSize {
		look.Palette = append(look.Palette, table[IndexName(index)])
	}
	for look.Palette[len(look.Palette)-1] == "" {
		look.Palette = look.Palette[:len(look.Palette)-1]
	}
	return look
}

// themeShown stands in for the system's theme, which only a window can learn.
func themeShown(look api.Appearance, settings api.Settings) string {
	for _, theme := range []string{api.ThemeDark, api.ThemeLight} {
		if tableFor(settings, theme)[Background] == look.Background {
			return theme
		}
	}
	return themeOf(look.Background)
}

func themeOf(background string) string {
	if IsDark(background) {
		return api.ThemeDark
	}
	return api.ThemeLight
}
