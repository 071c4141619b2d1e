package colours

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"heed/backend/api"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/lookup"
	"heed/backend/sys/store"
	"heed/backend/sys/text"
)

const (
	// maxFileSize is several times Ghostty's config with all its documentation.
	maxFileSize = 1 << 20
	// maxFiles ends a circle of config-file lines.
	maxFiles = 50
	maxName  = 60
)

// Importer reads Ghostty's files.
type Importer struct {
	// Environ is the login environment, which says where Ghostty keeps them.
	Environ []string
}

// Import reads a theme file, a whole config, or the installed theme of that name. With no source it reads
// Ghostty's own config. It returns a table for the dark theme, the light one, or both. Theme may choose which.
func (im Importer) Import(source, theme string) (map[string]map[string]string, error) {
	paths, err := im.locate(source)
	if err != nil {
		return nil, err
	}
	whole := config{table: map[string]string{}}
	for _, path := range paths {
		if err := im.readInto(&whole, path); err != nil {
			return nil, err
		}
	}
	path := paths[len(paths)-1]
	tables := map[string]map[string]string{}
	for wanted, name := range themesIn(whole.theme.name) {
		table, err := im.merge(whole, path, name)
		if err != nil {
			return nil, err
		}
		if wanted == "" || theme == "" || wanted == theme {
			tables[cmp.Or(wanted, theme, themeFor(table))] = table
		}
	}
	if len(tables) == 0 {
		return nil, fmt.Errorf("%s names no %s theme", path, theme)
	}
	return tables, nil
}

// config is a file together with those that it includes.
type config struct {
	table     map[string]string
	theme     reference
	themeFile string
	files     int
}

func (im Importer) readInto(whole *config, path string) error {
	if whole.files++; whole.files > maxFiles {
		return fmt.Errorf("%s: its config-file lines go round in a circle", path)
	}
	file, err := readGhostty(path)
	if err != nil {
		return err
	}
	maps.Copy(whole.table, file.table)
	if file.theme.line != 0 {
		whole.theme, whole.themeFile = file.theme, path
	}
	for _, include := range file.includes {
		name, isOptional := strings.CutPrefix(include.name, "?")
		other := im.pathFrom(path, unquoted(name))
		switch {
		case isFile(other):
			if err := im.readInto(whole, other); err != nil {
				return err
			}
		case !isOptional:
			return fmt.Errorf("%s, line %d: there is no file %s", path, include.line, text.Printable(other))
		}
	}
	return nil
}

// merge lays a config's own colours over those of the theme that it names, as Ghostty does.
func (im Importer) merge(whole config, path, name string) (map[string]string, error) {
	table := map[string]string{}
	if name != "" {
		found, err := im.findTheme(name, whole.themeFile)
		if err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", whole.themeFile, whole.theme.line, err)
		}
		file, err := readGhostty(found)
		if err != nil {
			return nil, err
		}
		table, path = file.table, found
	}
	for entry, colour := range whole.table {
		table[entry] = cmp.Or(colour, table[entry])
	}
	for entry, colour := range table {
		if other, followsCell := cellColours[colour]; followsCell {
			table[entry] = table[other]
		}
	}
	maps.DeleteFunc(table, func(_, colour string) bool { return colour == "" })
	if len(table) == 0 {
		return nil, fmt.Errorf("%s: it sets no colours and names no theme", path)
	}
	if colour := table[Foreground]; colour != "" && colour == table[Background] {
		return nil, fmt.Errorf("%s: its foreground and background are both %s, so no text would show", path, colour)
	}
	table[Name] = nameOf(path)
	return table, nil
}

// themesIn reads "Nord" or "light:Rose Pine Dawn,dark:Rose Pine". A single name is for no theme in particular.
func themesIn(value string) map[string]string {
	themes := map[string]string{}
	for part := range strings.SplitSeq(value, ",") {
		theme, name, _ := strings.Cut(part, ":")
		if theme = strings.TrimSpace(theme); theme != api.ThemeDark && theme != api.ThemeLight {
			return map[string]string{"": value}
		}
		themes[theme] = unquoted(name)
	}
	return themes
}

func themeFor(table map[string]string) string {
	if table[Background] == "" && table[Foreground] != "" && IsDark(table[Foreground]) {
		return api.ThemeLight
	}
	return themeOf(table[Background])
}

func nameOf(path string) string {
	name := filepath.Base(path)
	if slices.Contains([]string{".conf", ".ghostty", ".txt", ".theme"}, filepath.Ext(name)) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	if name == "config" || name == "" {
		return "Ghostty"
	}
	return text.Line(strings.ToValidUTF8(name, "?"), maxName)
}

func readGhostty(path string) (ghosttyFile, error) {
	content, err := store.ReadUserFile(path)
	switch {
	case err != nil:
		return ghosttyFile{}, err
	case len(content.Data) > maxFileSize:
		return ghosttyFile{}, fmt.Errorf("%s is no theme: it is larger than %d MiB", path, maxFileSize>>20)
	}
	file, err := parseGhostty(content.Data)
	if err != nil {
		return ghosttyFile{}, fmt.Errorf("%s, %w", path, err)
	}
	return file, nil
}

// locate lists the files to read. Ghostty reads every config that it finds, in this order, and a later one wins.
func (im Importer) locate(source string) ([]string, error) {
	if source != "" {
		path, err := im.findTheme(source, "")
		return []string{path}, err
	}
	var paths []string
	folders := im.configFolders()
	for _, folder := range folders {
		for _, name := range []string{"config", "config.ghostty"} {
			if path := filepath.Join(folder, name); isFile(path) {
				paths = append(paths, path)
			}
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("there is no Ghostty config in %s; name a theme file", folders[0])
	}
	return paths, nil
}

// findTheme takes a path, or a name in any case. From is the file that names it, if one does.
func (im Importer) findTheme(name, from string) (string, error) {
	if strings.Contains(name, "/") {
		path := im.pathFrom(from, name)
		if info, err := lookup.Stat(path); err != nil {
			return "", fmt.Errorf("cannot read the theme: %w", err)
		} else if info.IsDir() {
			return "", fmt.Errorf("%s is a folder; name one theme file", text.Printable(path))
		}
		return path, nil
	}
	folders := im.themeFolders()
	if from != "" {
		folders = slices.Insert(folders, 0, filepath.Join(filepath.Dir(from), "themes"))
	}
	// Ghostty 1.2 renamed catppuccin-mocha to Catppuccin Mocha, and so on.
	plain := strings.NewReplacer("-", "", "_", "", " ", "")
	for _, folder := range folders {
		if path := filepath.Join(folder, name); isFile(path) {
			return path, nil
		}
		for _, other := range namesIn(folder) {
			if path := filepath.Join(folder, other); strings.EqualFold(plain.Replace(other), plain.Replace(name)) && isFile(path) {
				return path, nil
			}
		}
	}
	return "", fmt.Errorf("there is no theme %s in %s, nor among Ghostty's own; import its file", excerpt(name), filepath.Join(im.configFolders()[0], "themes"))
}

// configFolders lists where Ghostty looks for the user's config.
func (im Importer) configFolders() []string {
	return []string{
		filepath.Join(im.variable("XDG_CONFIG_HOME", "~/.config"), "ghostty"),
		loginenv.ExpandHome(im.Environ, "~/Library/Application Support/com.mitchellh.ghostty"),
	}
}

func (im Importer) themeFolders() (folders []string) {
	parents := im.configFolders()
	if resources := im.variable("GHOSTTY_RESOURCES_DIR", ""); resources != "" {
		parents = append(parents, resources)
	}
	shares := append([]string{im.variable("XDG_DATA_HOME", "~/.local/share")}, filepath.SplitList(im.variable("XDG_DATA_DIRS", "/usr/local/share:/usr/share"))...)
	for _, share := range append(shares, "/snap/ghostty/current/share", "/Applications/Ghostty.app/Contents/Resources") {
		parents = append(parents, filepath.Join(share, "ghostty"))
	}
	for _, parent := range parents {
		folders = append(folders, filepath.Join(parent, "themes"))
	}
	return folders
}

func (im Importer) variable(name, fallback string) string {
	return cmp.Or(loginenv.Get(im.Environ, name), loginenv.ExpandHome(im.Environ, fallback))
}

func (im Importer) pathFrom(file, path string) string {
	if path = loginenv.ExpandHome(im.Environ, path); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(file), path)
}

func isFile(path string) bool {
	info, err := lookup.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func namesIn(folder string) (names []string) {
	if lookup.Folder(folder, lookup.Patience) != nil {
		return nil
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
