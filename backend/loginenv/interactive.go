package loginenv

import (
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"heed/backend/store"
)

//go:embed all:scripts
var scripts embed.FS

// launch is what a shell needs in order to run one of the scripts.
type launch struct {
	script    string
	arguments []string
	variables map[string]string
}

// Interactive prepares a terminal's shell (from Shell). bash, zsh and fish read
// the user's files as usual, then put cliFolder first on PATH and mark prompts
// and exit codes with OSC 133; their scripts are kept in scriptFolder. Any other
// command line only gets the PATH. That is also the result beside an error.
func Interactive(shell, environ []string, cliFolder, scriptFolder string) (argv, env []string, err error) {
	if isSystemFolder(cliFolder) {
		cliFolder = ""
	}
	environ = WithFirstOnPath(environ, cliFolder)
	plan, ok := launchFor(shell, environ, scriptFolder)
	if !ok {
		return shell, environ, nil
	}
	if err := unpack(plan.script, scriptFolder); err != nil {
		return shell, environ, fmt.Errorf("the shell starts without Heed's prompt marks: %w", err)
	}
	plan.variables["HEED_SHELL_CLI"] = cliFolder
	return slices.Concat(shell[:1], plan.arguments, shell[1:]), With(environ, plan.variables), nil
}

// WithFirstOnPath returns environ with folder at the front of PATH, unless it is a system folder that PATH already has.
func WithFirstOnPath(environ []string, folder string) []string {
	path := Get(environ, "PATH")
	if path == "" {
		path = "/usr/local/bin:/usr/bin:/bin"
	}
	folders := filepath.SplitList(path)
	if folder != "" && folders[0] != folder && (!isSystemFolder(folder) || !slices.Contains(folders, folder)) {
		path = folder + ":" + path
	}
	return With(environ, map[string]string{"PATH": path})
}

// isSystemFolder knows the folders that, if moved to the front, would hide the user's own node or python.
func isSystemFolder(folder string) bool {
	return slices.Contains([]string{"/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin"}, folder)
}

func launchFor(shell, environ []string, folder string) (launch, bool) {
	if len(shell) != 2 || shell[1] != "-l" && shell[1] != "--login" {
		return launch{}, false
	}
	switch shellName(shell[0]) {
	case "bash":
		variables := map[string]string{"ENV": escapeExpansions(filepath.Join(folder, "heed.bash")), "HEED_SHELL_ENV": Get(environ, "ENV")}
		if Get(environ, "HISTFILE") == "" {
			variables["HISTFILE"], variables["HEED_SHELL_HISTFILE"] = ExpandHome(environ, "~/.bash_history"), "1"
		}
		return launch{"heed.bash", []string{"--posix"}, variables}, shell[0] != bashWithoutENV
	case "zsh":
		variables := map[string]string{"ZDOTDIR": filepath.Join(folder, "zsh"), "HEED_SHELL_ZDOTDIR": Get(environ, "ZDOTDIR")}
		return launch{"zsh/.zshenv", nil, variables}, true
	case "fish":
		variables := map[string]string{"HEED_SHELL_SCRIPT": filepath.Join(folder, "heed.fish")}
		return launch{"heed.fish", []string{"--init-command=source $HEED_SHELL_SCRIPT"}, variables}, true
	}
	return launch{}, false
}

// escapeExpansions is for ENV, which bash expands as if it stood in double quotes.
func escapeExpansions(path string) string {
	return strings.NewReplacer(`\`, `\\`, "$", `\$`, "`", "\\`", `"`, `\"`).Replace(path)
}

func unpack(script, folder string) error {
	wanted, err := scripts.ReadFile("scripts/" + script)
	if err != nil {
		return err
	}
	path := filepath.Join(folder, script)
	if present, _ := os.ReadFile(path); slices.Equal(present, wanted) {
		return nil
	}
	return store.WriteAtomic(path, wanted)
}
