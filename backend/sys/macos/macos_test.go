package macos

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// write replaces a file as an installer does.
func write(t *testing.T, path, content string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path+".new", []byte(content), 0o755))
	must(t, os.Rename(path+".new", path))
	return path
}

// installed has a program in a bundle and one outside, and a link to each.
type installed struct{ bundled, bare, toBundled, toBare string }

func install(t *testing.T) installed {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	i := installed{
		bundled:   write(t, filepath.Join(home, "My Apps/Heed.app/Contents/MacOS/heed"), ""),
		bare:      write(t, filepath.Join(home, "not an app/Contents/MacOS/heed"), ""),
		toBundled: filepath.Join(home, "to-bundled"),
		toBare:    filepath.Join(home, "to-bare"),
	}
	must(t, os.Symlink(i.bundled, i.toBundled))
	must(t, os.Symlink(i.bare, i.toBare))
	return i
}

func TestOnlyALinkIntoABundleStartsAgain(t *testing.T) {
	i := install(t)
	for startedAs, want := range map[string]string{i.toBundled: i.bundled, i.bundled: "", i.bare: "", i.toBare: "", "": ""} {
		if got := Relaunch(startedAs); got != want {
			t.Errorf("started as %q, it starts again as %q, want %q", startedAs, got, want)
		}
	}
}

func TestOneBundleIDNeverUsesBothNotificationInterfaces(t *testing.T) {
	i := install(t)
	for program, want := range map[string][2]Sender{
		i.bundled:   {NotificationCenter, Script},
		i.toBundled: {Script, Script},
		i.bare:      {Script, OldCenter},
		i.toBare:    {Script, OldCenter},
	} {
		if got := [2]Sender{WindowSender(program), HelperSender(program)}; got != want {
			t.Errorf("as %s, the window and the helper send by %v, want %v", program, got, want)
		}
	}
}

func TestABannersTextIsNeverScript(t *testing.T) {
	const title, body = "-e", `" & (do shell script "date") & "`
	arguments := scriptArguments(title, body)
	end := slices.Index(arguments, "--")
	if !slices.Equal(arguments[end+1:], []string{title, body}) || strings.Contains(strings.Join(arguments[:end], " "), "date") {
		t.Errorf("osascript gets %q", arguments)
	}
}

func TestOnlyLaunchdsOwnWordMeansThatTheLoginHasEnded(t *testing.T) {
	for script, want := range map[string]bool{
		"echo Aqua":       false,
		"echo Background": false, // started over ssh
		"kill -9 $$":      false,
		"echo 'Could not get manager name.' >&2; exit 153": true,
	} {
		launchctl := write(t, filepath.Join(t.TempDir(), "launchctl"), "#!/bin/sh\n"+script+"\n")
		if got := HasLoginEnded(t.Context(), launchctl); got != want {
			t.Errorf("after %q, the login has ended: %v", script, got)
		}
	}
	if HasLoginEnded(t.Context(), filepath.Join(t.TempDir(), "missing")) {
		t.Error("with no launchctl, the login has ended")
	}
}

func TestOnlyAnotherCopyOfTheBundleCountsAsAReplacement(t *testing.T) {
	for name, c := range map[string]struct {
		change func(installed) error
		want   bool
	}{
		"its permissions change": {func(i installed) error { return os.Chmod(i.bundled, 0o700) }, false},
		"the link goes":          {func(i installed) error { return os.Remove(i.toBundled) }, false},
		"it is installed again":  {func(i installed) error { return os.Rename(i.bare, i.bundled) }, true},
		"it is deleted":          {func(i installed) error { return os.RemoveAll(Bundle(i.bundled)) }, true},
	} {
		i := install(t)
		inBundle, outside := InstallOf(i.toBundled), InstallOf(i.bare)
		must(t, c.change(i))
		if inBundle.IsReplaced() != c.want || outside.IsReplaced() {
			t.Errorf("when %s, the bundle is replaced: %v, and a program outside it: %v", name, inBundle.IsReplaced(), outside.IsReplaced())
		}
	}
}
