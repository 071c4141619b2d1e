package session_test

import (
	"os"
	"testing"

	"heed/backend/testkit"
)

func TestAShellReadsUTF8ThoughHeedHasNoLocale(t *testing.T) {
	t.Parallel()
	for _, kit := range shellKits {
		t.Run(kit.name, func(t *testing.T) {
			t.Parallel()
			d := kit.start(t, "", testkit.WithEnv("LANG="))
			id := d.OpenShell()
			d.Type(id, "echo caféé\x7f > typed\r")
			var typed []byte
			testkit.Eventually(t, "the line has run", func() bool { typed, _ = os.ReadFile(d.Home + "/typed"); return len(typed) > 0 })
			if string(typed) != "café\n" {
				t.Errorf("the shell got %q", typed)
			}
		})
	}
}
