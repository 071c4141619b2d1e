package daemon_test

import (
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func TestWithNoWindowAProgramStillHearsOfEachChangeOfColours(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	run := func(args ...string) {
		t.Helper()
		if _, said, code := d.Run(args...); code != 0 {
			t.Fatalf("heed %s: %s", args, said)
		}
	}
	id := d.Open(api.NewTerminal{Command: []string{"sh", "-c", `stty raw -echo; printf '\033[?2031hheard:'; exec cat -v`}})
	heard := "heard:"
	expect := func(more string) {
		t.Helper()
		heard += more
		d.AwaitText(id, heard)
	}
	expect("")
	run("config", "set", "theme", "light")
	expect("^[[?997;2n")

	d.Restart()
	run("config", "set", "fontSize", "20")
	run("config", "set", "theme", "dark")
	expect("^[[?997;1n")

	theme := filepath.Join(t.TempDir(), "Sea")
	testkit.WriteFile(t, theme, "background = 000080\npalette = 200=#010203\n")
	run("theme", "import", theme)
	expect("^[[?997;1n")
	testkit.WriteFile(t, theme, "background = 000080\nforeground = nothing\n")
	if _, said, _ := d.Run("theme", "import", theme); !strings.Contains(said, theme+", line 2: foreground") {
		t.Errorf("a broken theme gave %q", said)
	}
	d.Type(id, ".")
	expect(".")

	asker := d.Open(api.NewTerminal{Command: []string{"sh", "-c", `printf '\033]11;?\007\033]4;200;?\007'; read line`}})
	d.AwaitText(asker, "11;rgb:0000/0000/8080")
	d.AwaitText(asker, "4;200;rgb:0101/0202/0303")
}

func TestAProgramHearsOfNewColoursAfterACrashAndItsShellNever(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	setTheme := func(theme string) {
		t.Helper()
		_, err := d.Client.ChangeSettings(t.Context(), map[string]any{"theme": theme})
		testkit.Must(t, err)
	}
	id := d.OpenShell()
	d.Type(id, `sh -c "printf '\033[?2031h%s:' heard; exec cat"`+"\r")
	d.AwaitText(id, "heard:")
	d.Restart() // after which the memo is sure to be written
	d.Crash()
	setTheme("light")
	d.AwaitText(id, "^[[?997;2n")

	d.Type(id, "\x1a")
	d.AwaitText(id, "Stopped")
	setTheme("dark")
	d.Type(id, "echo clean$((1+1))\r")
	d.AwaitText(id, "\nclean2")
	if screen := d.Screen(id); strings.Contains(screen, "997;1") {
		t.Errorf("the shell got the report:\n%s", screen)
	}
}
