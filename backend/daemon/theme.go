package daemon

import (
	"encoding/json"
	"maps"
	"net/http"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/feature/colours"
)

func (s *server) importTheme(_ *http.Request, request api.ThemeImport) (any, error) {
	if !slices.Contains([]string{"", api.ThemeDark, api.ThemeLight}, request.For) {
		return nil, apierr.Invalid("a theme is for dark or light, not %q", request.For)
	}
	if strings.Contains(request.Source, "/") && !filepath.IsAbs(request.Source) {
		return nil, apierr.Invalid("the path %q is not absolute", request.Source)
	}
	tables, err := colours.Importer{Environ: s.terminals.Environment.Login()}.Import(request.Source, request.For)
	if err != nil {
		return nil, apierr.Invalid("nothing was imported: %w", err)
	}
	patch := map[string]json.RawMessage{}
	for theme, table := range tables {
		patch[theme+"Import"], _ = json.Marshal(table)
		patch[theme+"Palette"], _ = json.Marshal(api.ImportedPalette)
	}
	settings, err := s.config.Update(patch)
	if err != nil {
		return nil, apierr.Invalid("%w", err)
	}
	own := map[string]int{api.ThemeDark: len(settings.DarkColors), api.ThemeLight: len(settings.LightColors)}
	var imported []api.ImportedTheme
	for _, theme := range slices.Sorted(maps.Keys(tables)) {
		imported = append(imported, api.ImportedTheme{Name: tables[theme][colours.Name], For: theme, OwnColors: own[theme]})
	}
	return imported, nil
}

// followColours does a window's work while none is open: it keeps the answers to colour queries in step with the settings.
func (p *parts) followColours(before, now api.Settings) {
	if _, windows := p.events.Counts(); windows > 0 {
		return
	}
	look := p.terminals.Appearance()
	if next := colours.Follow(look, before, now); !reflect.DeepEqual(next, look) {
		p.terminals.SetAppearance(next)
	}
}
