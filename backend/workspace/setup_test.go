package workspace_test

import (
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func TestASetUpCommandCannotEndItsShellAndHandsOnWhatItExports(t *testing.T) {
	const agent = `sh -c 'echo "agent got [$A] [$GONE] in ${PWD##*/}"'; echo end`
	const plain, failed = "agent got [] [set] in topic", "failed with exit code "
	for _, shell := range []string{"bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			s := openShop(t, testkit.WithConfig("shell = '"+shell+"'\n"), testkit.WithEnv("GONE=set"), testkit.WithFile(".zshrc", ""),
				// With no folder for them, fish makes completions from every manual page.
				testkit.WithFile(".local/share/fish/generated_completions/none", ""))
			outcomes := map[string]string{
				"test -e nothing || exit 1":             failed + "1",
				"echo one; false":                       failed + "1",
				"exec sh -c 'exit 3'":                   failed + "3",
				"echo 'unfinished":                      failed,
				"exec true":                             plain,
				"export A=\"hi!there\" # it's a remark": "agent got [hi!there] [set]",
				"! false && export A=1; exit 0":         "agent got [1] [set]",
				"# two lines\nexport A='a b'\ncd web":   "agent got [a b] [set] in web",
			}
			if shell == "fish" {
				outcomes["set -x A 1; set -e GONE"] = "agent got [1] []"
			} else {
				outcomes["set -e; false; echo on"] = failed + "1"
				outcomes["set -eu; trap 'echo bye' EXIT; export A=1; unset GONE"] = "agent got [1] []"
			}
			for setup, want := range outcomes {
				s.heed("workspace", "setup", "shop", setup)
				made, err := s.Client.NewWorktree(t.Context(), "shop", api.NewWorktree{Branch: "topic", Run: agent})
				testkit.Must(t, err)
				id := made.Terminal.ID
				s.AwaitText(id, want)
				s.Await(id, "the line is done", func(terminal api.Terminal) bool { return !terminal.Running })
				s.Type(id, "false; printf 'still %s\\n' here\r")
				s.AwaitText(id, "still here")
				if screen := s.Screen(id); strings.HasPrefix(want, failed) && strings.Contains(screen, "in topic") {
					t.Errorf("the agent started after %q:\n%s", setup, screen)
				}
				s.heed("workspace", "worktree", "rm", "topic", "--yes")
			}
		})
	}
}

func TestAShellAloneKeepsWhatItsSetUpExported(t *testing.T) {
	s := openShop(t)
	s.heed("workspace", "setup", "shop", `export PATH="$PWD/tools:$PATH"; echo done $((6*7))`)
	id := s.heed(addTopic...)
	s.AwaitText(id, "done 42")
	s.Type(id, "echo \"${PATH%%:*}\" | tail -c 12\r")
	s.AwaitText(id, "topic/tools")
}
