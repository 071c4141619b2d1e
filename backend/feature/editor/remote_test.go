package editor

import (
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func TestAnEditorsRemoteModeGetsOnlyPlainNames(t *testing.T) {
	for _, c := range []struct{ editor, destination, path, want string }{
		{"/bin/code -r", "me@box", "/a b/$(x).go", "/bin/code|-r|--remote|ssh-remote+me@box|--goto|/a b/$(x).go:7:1"},
		{"cursor -g {path}:{line}", "ssh://me@box:22", "/a", "cursor|--remote|ssh-remote+me@box:22|--goto|/a:7:1"},
		{"zed", "box", "/a b/c#?%.go", "zed|ssh://box/a%20b/c%23%3F%25.go:7:1"},
		{"subl", "box", "/a", ""},
		{"vim", "box", "/a", ""},
		{"code", "", "/a", ""},
		{"code", "-oProxyCommand=x", "/a", ""},
		{"zed", "me@-x", "/a", ""},
		{"zed", "box/x", "/a", ""},
		{"zed", "box:22", "/a", ""},
		{"code", "box\n", "/a", ""},
		{"code", "box", "--install-extension=x", ""},
		{"code", "box", "/a\n", ""},
		{"code", "box", "/a:3", ""},
		{"code", "box", "/a/", ""},
		{"code", "box", "/a.code-workspace", ""},
	} {
		got := inRemoteMode(strings.Fields(c.editor), c.destination, api.FileLocation{Path: c.path, Line: 7})
		if strings.Join(got, "|") != c.want {
			t.Errorf("%+v gave %q", c, got)
		}
	}
}

func FuzzRemoteMode(f *testing.F) {
	f.Add("ssh://me@box:22", "/a b")
	f.Add("-x", "-y")
	f.Fuzz(func(t *testing.T, destination, path string) {
		argv := inRemoteMode([]string{"code"}, destination, api.FileLocation{Path: path})
		if argv == nil {
			return
		}
		if strings.ContainsAny(argv[2], " \n;$`'\"/") || strings.Contains(argv[2], "+-") || strings.Contains(argv[2], "@-") || argv[4][0] != '/' {
			t.Errorf("got %q", argv)
		}
	})
}

func TestAViewerGetsAnEditorWithNoWindow(t *testing.T) {
	bin := t.TempDir()
	for _, name := range []string{"code", "gedit", "nano", "vim", "hx", "rm"} {
		testkit.WriteFile(t, filepath.Join(bin, name), "")
	}
	for _, c := range []struct{ setting, variable, viewers, want string }{
		{"", "", "", "nano"},
		{"code", "EDITOR=vim", "hx", "vim"},
		{"hx", "EDITOR=vim", "", "hx"},
		{"", "VISUAL=gedit", "hx", "hx"},
		{"", "", "code", "nano"},
		{"", "", "nvim", "nano"},
		{"", "", "rm", "nano"},
	} {
		command, err := forTerminal(c.setting, c.viewers, []string{"PATH=" + bin, c.variable}, api.FileLocation{Path: "/a"})
		if err != nil || filepath.Base(command.Argv[0]) != c.want {
			t.Errorf("%+v gave %+v (%v)", c, command, err)
		}
	}
	if _, err := forTerminal("", "", []string{"PATH=" + t.TempDir()}, api.FileLocation{Path: "/a"}); err == nil {
		t.Error("it found an editor where there is none")
	}
}
