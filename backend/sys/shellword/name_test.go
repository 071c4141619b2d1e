package shellword_test

import (
	"testing"

	"heed/backend/sys/shellword"
)

func TestAVariablesNameIsOneThatAShellCanSet(t *testing.T) {
	for name, want := range map[string]bool{"a": true, "_1": true, "API_KEY": true, "": false, "1A": false, "a-b": false, "a\n": false, "é": false} {
		if got := shellword.IsVariableName(name); got != want {
			t.Errorf("%q gave %v", name, got)
		}
	}
}
