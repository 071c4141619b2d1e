package api

// The two themes. The setting may also be "system".
const (
	ThemeDark  = "dark"
	ThemeLight = "light"
)

// ImportedPalette is the palette that DarkImport or LightImport holds.
const ImportedPalette = "imported"

// ThemeImport asks for the colours of a Ghostty theme.
type ThemeImport struct {
	// Source is the absolute path of a theme or a config, or an installed theme's name. Empty means Ghostty's own config.
	Source string `json:"source"`
	// For is dark or light. Empty leaves that to the theme's background.
	For string `json:"for,omitempty"`
}

// ImportedTheme is a palette that an import has chosen.
type ImportedTheme struct {
	Name string `json:"name"`
	// For is dark or light.
	For string `json:"for"`
	// OwnColors counts the user's own colours, which still apply over it.
	OwnColors int `json:"ownColors"`
}
