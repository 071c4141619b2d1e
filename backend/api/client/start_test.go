package client_test

import (
	"testing"

	"heed/backend/api/client"
	"heed/backend/sys/shellword"
	"heed/backend/testkit"
)

func TestAStartOutlastsADaemonThatIsStopping(t *testing.T) {
	d := testkit.Prepare(t)
	t.Setenv("HEED_HOME", d.HeedHome)
	// The first try ends without a word, as it does while the old daemon still holds the lock.
	tried, heed := shellword.Join(d.Home+"/tried"), shellword.Join(append(d.Env, d.CLI)...)
	testkit.WriteFile(t, d.Home+"/heed", "#!/bin/sh\n[ -e "+tried+" ] || exec touch "+tried+"\nexec env -i "+heed+` "$@"`)
	_, err := client.Connect(t.Context(), d.Home+"/heed")
	testkit.Must(t, err)
}
