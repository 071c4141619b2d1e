package main

import (
	"path/filepath"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/sshtest"
)

func TestAPasswordNeverShowsAndTypingShowsAgainAfterAnInterrupt(t *testing.T) {
	t.Parallel()
	host := sshtest.Start(t, sshtest.PasswordOnly(), sshtest.Far(testkit.WithEnv("PATH="+filepath.Dir(testkit.Program(t))+":/usr/bin:/bin")))
	local := testkit.Start(t, sshtest.Client(t))
	host.Introduce(local, "box")
	// This shell, unlike one at its prompt, would not mend the terminal.
	user := local.Open(api.NewTerminal{Cols: 200, Command: []string{"sh", "-c",
		`trap : INT; heed host add box; echo "gave-up-$?"; read line; printf 'again: '; heed host add box; echo "added-$?"; read line`}})
	local.AwaitText(user, "password:")
	local.Type(user, "half\x03")
	local.AwaitText(user, "gave-up-130")
	local.Type(user, "shown\r")
	testkit.Eventually(t, "it asks again", func() bool { return strings.Count(local.Screen(user), "password:") == 2 })
	local.Type(user, sshtest.Password+"\r")
	local.AwaitText(user, "added-0")
	if screen := local.Screen(user); !strings.Contains(screen, "shown") || strings.Contains(screen, "half") || strings.Contains(screen, sshtest.Password) {
		t.Errorf("the screen is:\n%s", screen)
	}
}
