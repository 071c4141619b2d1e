package invocation

import (
	"testing"

	"heed/backend/status/agent"
)

func TestEveryVariableThatMovesAnAgentsFolderIsRestored(t *testing.T) {
	for _, provider := range agent.All() {
		for _, folder := range provider.Install.Folders {
			before := Describe([]string{folder.Variable + "=/work"})
			exports, difference := before.RestoreIn(Describe(nil), provider.Command, provider.Command)
			if want := "export " + folder.Variable + "=/work; "; exports != want || difference != "" {
				t.Errorf("%s is resumed after %q with the doubt %q, want %q", provider.Name, exports, difference, want)
			}
		}
	}
}
