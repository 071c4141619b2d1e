package colours

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
)

const sample = "# A theme\npalette = 1=#ff0000\npalette = 255=#112233\nbackground = #000080\nforeground = #ffffff\ncursor-color = #aabbcc\n"

// home writes files below a new home folder, which is also all of the system that the importer sees.
func home(t *testing.T, files map[string]string) (Importer, string) {
	t.Helper()
	folder := t.TempDir()
	for name, content := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Importer{Environ: []string{"HOME=" + folder, "XDG_DATA_DIRS=" + filepath.Join(folder, "share")}}, folder
}

func inUTF16(text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

func TestAThemeReadsTheSameHoweverItWasSaved(t *testing.T) {
	want := map[string]map[string]string{"dark": {
		"name": "Night", "red": "#ff0000", "color255": "#112233", "background": "#000080", "foreground": "#ffffff", "cursor": "#aabbcc",
	}}
	changed := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(sample) }
	for name, content := range map[string]string{
		"plain":             sample,
		"CRLF and a BOM":    "\ufeff" + changed("\n", "\r\n"),
		"CR":                changed("\n", "\r"),
		"UTF-16":            inUTF16(sample),
		"Latin-1 comment":   "# Andr\xe9\n" + sample,
		"no last line end":  strings.TrimSpace(sample),
		"no spaces":         changed(" = ", "="),
		"more spaces":       changed("=", " \t= ", "\n", " \n\n  "),
		"quotes":            changed("#000080", `"#000080"`, "1=#ff0000", `"1=#ff0000"`, "#112233", `'#112233'`),
		"no #":              changed("=#", "=", "= #", "= "),
		"capitals":          strings.ToUpper(sample),
		"short and named":   changed("#aabbcc", "#abc", "#000080", "Navy Blue", "#ffffff", "white", "#ff0000", "rgb:ff/00/00"),
		"other bases":       changed("255=", "0xff=", " 1=", " 0b1="),
		"trailing comments": changed("#000080", "#000080 # navy", "1=#ff0000", "1 = #ff0000  #red"),
		"the last wins":     "background = red\nselection-background = red\n" + sample + "selection-background =\n",
		"a whole config":    "font-family = \"Fira Code\"\nkeybind = ctrl+a=new_tab\nbackground-opacity = 0.9\ncursor-style = bar\nmaximize\n" + sample,
	} {
		importer, folder := home(t, map[string]string{"Night.conf": content})
		got, err := importer.Import(filepath.Join(folder, "Night.conf"), "")
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestABrokenThemeIsNamedWithItsLineAndCause(t *testing.T) {
	for content, want := range map[string]string{
		"\nbackground = #12345":            `bad, line 2: background cannot be "#12345": use six or three hex digits`,
		"foreground = #11223344":           "line 1: foreground cannot be \"#11223344\": a colour cannot be transparent",
		"palette = 256=#000000":            "line 1: palette cannot be \"256=#000000\": use a number from 0 to 255",
		"palette = 3=reddish":              `line 1: palette 3 cannot be "reddish"`,
		"backgroud = red":                  `line 1: there is no key "backgroud"; did you mean "background"?`,
		"background #000000":               `line 1: cannot read "background #000000"`,
		"[colors.primary]\nbackground = 0": `line 1: cannot read "[colors.primary]"`,
		"palette = 1=red\npalette":         "line 2: palette has no = and no value",
		"background=red\nforeground=f00":   "bad: its foreground and background are both #ff0000",
		"font-size = 12":                   "bad: it sets no colours",
		"#\ntheme = Nowhere":               `bad, line 2: there is no theme "Nowhere"`,
		"config-file = gone":               "bad, line 1: there is no file",
		"config-file = bad":                "in a circle",
	} {
		importer, folder := home(t, map[string]string{"bad": content})
		if _, err := importer.Import(filepath.Join(folder, "bad"), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", content, err, want)
		}
	}
}

func TestGhosttysOwnConfigBringsItsThemesAndItsChangesToThem(t *testing.T) {
	const onMac = "Library/Application Support/com.mitchellh.ghostty/config"
	importer, _ := home(t, map[string]string{
		".config/ghostty/config.ghostty":  "# Ghostty's template\n",
		onMac:                             "cursor-color = red\n",
		".config/ghostty/config":          "cursor-color = green\ntheme = light:Pale Day, dark:deep-night\nconfig-file = ?absent\nconfig-file = more\n",
		".config/ghostty/more":            "selection-background = cell-foreground\n",
		".config/ghostty/themes/Pale Day": "background = fff\nforeground = 111\ncursor-color = blue\n",
		"share/ghostty/themes/Deep Night": "background = 000\nforeground = eee\n",
	})
	got, err := importer.Import("", "")
	want := map[string]map[string]string{
		"light": {"name": "Pale Day", "background": "#ffffff", "foreground": "#111111", "cursor": "#ff0000", "selection": "#111111"},
		"dark":  {"name": "Deep Night", "background": "#000000", "foreground": "#eeeeee", "cursor": "#ff0000", "selection": "#eeeeee"},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
	for chosen, want := range map[string]string{"": "light", "dark": "dark"} {
		if got, err := importer.Import("pale day", chosen); len(got) != 1 || got[want] == nil {
			t.Errorf("for %q, a light theme gave %v, %v", chosen, got, err)
		}
	}
}

func FuzzGhostty(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte(inUTF16(sample)))
	f.Add([]byte("theme = dark:a,light:b\rpalette = \"0x1 = navy\" # x\ncursor-text=cell-background\npalette="))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := parseGhostty(data)
		if err != nil && (!strings.HasPrefix(err.Error(), "line ") || strings.ContainsAny(err.Error(), "\x1b\n")) {
			t.Errorf("the error is %q", err)
		}
		for entry, colour := range file.table {
			again, _ := Parse(colour)
			if !IsEntry(entry) || (again != colour && cellColours[colour] == "") {
				t.Errorf("%s is %q", entry, colour)
			}
		}
	})
}
