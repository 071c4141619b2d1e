package config

import (
	"maps"
	"strings"
	"testing"
)

const ownColours = "# mine\n[darkColors]\nbackground = \"Navy\" # like the sea\nred = \"F00\"\n"

func TestABadColourIsNamedAndTheLastGoodOnesStay(t *testing.T) {
	want := map[string]string{"background": "#000080", "red": "#ff0000"}
	for line, cause := range map[string]string{
		`background = "#12345"`: "six or three hex digits",
		`background = 123456`:   "in quotes",
		`background = #123456`:  "put the colour in quotes",
		`backgroud = "#123456"`: `did you mean "background"?`,
		`color4 = "#123456"`:    "that colour is called blue",
	} {
		o := openText(t, ownColours).restart(writing(strings.Replace(ownColours, `background = "Navy"`, line, 1)))
		wantError(t, o.Err(), "config.toml, line 3", cause)
		if got := o.Settings().DarkColors; !maps.Equal(got, want) {
			t.Errorf("after %s the colours are %v", line, got)
		}
	}
}

func TestAnImportLeavesTheUsersColoursAndAResetKeepsThemAsComments(t *testing.T) {
	o := openText(t, ownColours)
	must(t, o.update(`{"darkImport": {"name": "One", "blue": "#000001", "color200": "#000002"}}`))
	must(t, o.update(`{"darkImport": {"name": "Two", "blue": "#000003"}}`))
	if want := ownColours + "\n[darkImport]\nname = \"Two\"\nblue = \"#000003\"\n"; o.text() != want {
		t.Errorf("after two imports the file is\n%s", o.text())
	}
	o = o.restart(writing(strings.Replace(o.text(), `"F00"`, `"F0"`, 1)))
	must(t, o.update(`{"darkColors": {}}`))
	must(t, o.Err())
	if !strings.Contains(o.text(), "# background = \"Navy\" # like the sea\n# red = \"F0\"\n") || len(o.Settings().DarkColors) > 0 {
		t.Errorf("after a reset the colours are %v, and the file is\n%s", o.Settings().DarkColors, o.text())
	}

	o = openText(t, "lightColors = { red = \"pink\" }\n")
	must(t, o.update(`{"lightColors": {}}`))
	if want := "# lightColors = { red = \"pink\" }\nlightColors = {}\n"; o.text() != want {
		t.Errorf("after a reset the file is\n%s", o.text())
	}
}
