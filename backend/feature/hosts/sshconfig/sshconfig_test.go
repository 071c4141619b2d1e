package sshconfig

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func namesIn(t *testing.T, files map[string]string) []string {
	t.Helper()
	home := t.TempDir()
	for path, content := range files {
		path = filepath.Join(home, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(content, "/HOME", home)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	_ = syscall.Mkfifo(filepath.Join(home, ".ssh", "conf.d", "pipe"), 0o600)
	return Names([]string{"HOME=" + home, "TEAM=ops"})
}

func TestNamesAreFoundHoweverTheFileIsWritten(t *testing.T) {
	for config, want := range map[string]string{
		"Host a\n  HostName b\n  HostKeyAlias c\nHost d e\tf":                  "a d e f",
		"\ufeffHost a\r\n\tUser me\r\n\r\nHost b\r\n":                          "a b",
		"host=a\nHOST = b\n  Host\t=c\n":                                       "a b c",
		`Host "a" 'b' "c d" "e # f" g`:                                         "a b g",
		"# Host a\n#Host b\nHost c # Bob's d\nHost e#f\nHost #g":               "c e#f",
		"Host * *.corp web? !old a,b -oProxyCommand=x 10.0.0.7 fe80::1 büro":   "10.0.0.7 fe80::1 büro",
		"Match host a exec \"test -f 'x\"\n User me\nMatch final all\nHost b":  "b",
		"Host a\nHost\nHost \"\nUnknown ' x\nHost \xff \x1b[2J b\nHost a c $x": "a b c",
	} {
		if got := namesIn(t, map[string]string{".ssh/config": config}); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%q gave %q, want %s", config, got, want)
		}
	}
}

func TestIncludesAreReadInPlaceAndOnce(t *testing.T) {
	got := namesIn(t, map[string]string{
		".ssh/config": "Host first\nInclude conf.d/* missing [ \"~/my hosts\"\nHost middle\n  include=/HOME/whole ${HOME}/${TEAM} %d/token\nHost last",

		".ssh/conf.d/1":          "Host one\nInclude config nested",
		".ssh/conf.d/2":          "Host two",
		".ssh/conf.d/.2.swp":     "Host hidden",
		".ssh/conf.d/folder/sub": "Host deeper",
		".ssh/nested":            "Host nested",
		"my hosts":               "Host spaced",
		"whole":                  "Host whole",
		"ops":                    "Host ops",
		"token":                  "Host token",
	})
	if want := strings.Fields("first one nested two spaced middle whole ops token last"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoFileGivesAnEmptyList(t *testing.T) {
	if got := namesIn(t, nil); got == nil || len(got) > 0 {
		t.Errorf("got %#v", got)
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(`Host = "a b" c # it's`)
	f.Fuzz(func(t *testing.T, line string) {
		_, arguments := split(line)
		for _, name := range arguments {
			if !isPlainName(name) || name[0] == '#' || name[0] == '=' {
				continue
			}
			if _, again := split("Host " + name); !slices.Equal(again, []string{name}) {
				t.Errorf("%q is read back as %q", name, again)
			}
		}
	})
}
