package editor

import (
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func TestEachEditorGetsTheLineItsOwnWay(t *testing.T) {
	bin := t.TempDir()
	for _, name := range []string{"code", "vim", "hx", "other"} {
		testkit.WriteFile(t, filepath.Join(bin, name), "")
	}
	for _, c := range []struct {
		setting, variable, want string
		hasWindow               bool
	}{
		{"", "", "code|--goto|/a b/{line};x:7:1", true},
		{"", "EDITOR=vim", "vim|+7|/a b/{line};x", false},
		{"hx", "VISUAL=vim", "hx|/a b/{line};x:7:1", false},
		{"other -n", "", "other|-n|/a b/{line};x", false},
		{"other 'at {line}' {path}", "", "other|at 7|/a b/{line};x", false},
	} {
		command, err := For(c.setting, []string{"PATH=" + bin, c.variable}, api.FileLocation{Path: "/a b/{line};x", Line: 7})
		if got := strings.TrimPrefix(strings.Join(command.Argv, "|"), bin+"/"); err != nil || got != c.want || command.HasWindow != c.hasWindow {
			t.Errorf("%+v gave %+v (%v)", c, command, err)
		}
	}
}

func TestAMissingEditorIsNamed(t *testing.T) {
	for setting, cause := range map[string]string{"": "no editor was found", "nosuch": "nosuch", "'open": "cannot read"} {
		if _, err := For(setting, []string{"PATH=" + t.TempDir()}, api.FileLocation{Path: "/a"}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave %v", setting, err)
		}
	}
}
