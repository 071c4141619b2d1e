package git

import (
	"strings"
	"testing"
)

func FuzzAListedPathComesBackWhole(f *testing.F) {
	f.Add("H 100644 abc 0", "a b\tc\n")
	f.Add("", "")
	f.Fuzz(func(t *testing.T, before, path string) {
		fields, got, err := fieldsAndPath(before+"\t"+path, 4)
		if err == nil && (len(fields) != 4 || !strings.Contains(before, "\t") && got != path) {
			t.Errorf("got %q and %q", fields, got)
		}
	})
}
