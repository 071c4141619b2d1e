package lookup

import (
	"os"
	"runtime"
	"testing"
)

func TestASpoiledPathIsMendedOnlyIfOneFits(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("its file system takes only UTF-8")
	}
	root := t.TempDir() + "/"
	for _, folder := range []string{"caf\xe9/a\nb\xff/src", "twin\xe8", "twin\xe9", "own\uFFFD", "own\xe9"} {
		if err := os.MkdirAll(root+folder, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for spoiled, want := range map[string]string{
		"caf\uFFFD/a\nb\uFFFD/src":     "caf\xe9/a\nb\xff/src",
		"caf\uFFFD/a\uFFFDb\xff":       "caf\xe9/a\nb\xff",
		"caf\uFFFD/gone\uFFFD/further": "caf\xe9/gone\uFFFD/further",
		"twin\uFFFD":                   "twin\uFFFD",
		"own\uFFFD":                    "own\uFFFD",
	} {
		if got := Mend(root + spoiled); got != root+want {
			t.Errorf("%q became %q, want %q", spoiled, got, root+want)
		}
	}
}
