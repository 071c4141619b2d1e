package app

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/testkit"
)

func withOpener(t *testing.T, script string) (environ []string, folder string) {
	t.Helper()
	folder = t.TempDir()
	testkit.WriteFile(t, filepath.Join(folder, linkOpener), "#!/bin/sh\n"+script+"\n")
	return []string{"PATH=" + folder}, folder
}

func TestLinksReachTheOpenerUnchanged(t *testing.T) {
	environ, folder := withOpener(t, `printf %s "$1" >"${0%/*}/opened"`)
	for _, address := range []string{
		"https://example.org/~me/Go_(language)?q=$(id);a=1", "HTTP://localhost:3000", "mailto:me@example.org",
	} {
		testkit.Must(t, openLink(address, environ))
		testkit.Eventually(t, "the opener gets "+address, func() bool {
			opened, _ := os.ReadFile(filepath.Join(folder, "opened"))
			return string(opened) == address
		})
	}
}

func TestOnlyWebAndMailLinksOpen(t *testing.T) {
	environ, _ := withOpener(t, "exit 0")
	for _, address := range []string{
		"file:///etc/passwd", "javascript:alert(1)", "ssh://host", "/usr/bin/id", "--help", "", "https:relative", " https://example.org", "https://example.org/\n",
	} {
		if openLink(address, environ) == nil {
			t.Errorf("%q was opened", address)
		}
	}
}

func TestMissingOpenerIsNamed(t *testing.T) {
	err := openLink("https://example.org", []string{"PATH=" + t.TempDir()})
	if err == nil || !strings.Contains(err.Error(), linkOpener) {
		t.Errorf("got %v", err)
	}
}
