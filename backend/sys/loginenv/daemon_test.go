package loginenv_test

import (
	"os"
	"testing"

	"heed/backend/testkit"
)

func TestTabsAndInstallingSeeWhatOnlyZshrcSets(t *testing.T) {
	d := testkit.Start(t,
		testkit.WithConfig(`shell = "zsh"`),
		testkit.WithEnv("CLAUDECODE=1", "TMUX=/tmp/outer,1,0", "CLAUDE_CODE_USE_BEDROCK=kept"),
		testkit.WithFile("tools/codex", "#!/bin/sh\necho \"ran ${CODEX_HOME#$HOME/} [$CLAUDECODE$TMUX] $CLAUDE_CODE_USE_BEDROCK\"\n"),
		testkit.WithFile(".zshrc", "echo Welcome; PS1='"+testkit.Prompt+"'; export PATH=~/tools CODEX_HOME=~/elsewhere\n"))

	id := d.OpenShell()
	d.Type(id, "codex\r")
	d.AwaitText(id, "ran elsewhere [] kept")

	if _, stderr, code := d.Run("hooks", "enable"); code != 0 {
		t.Fatal(stderr)
	}
	_, err := os.Stat(d.Home + "/elsewhere/hooks.json")
	testkit.Must(t, err)
}
