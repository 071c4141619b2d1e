package loginenv

import (
	"cmp"
	"embed"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"heed/backend/sys/lookup"
	"heed/backend/sys/shell"
	"heed/backend/sys/store"
)

//go:embed all:scripts
var scripts embed.FS

// KeyVariable hands a shell the key for its marks, which package prompt reads. The scripts unset it.
const KeyVariable = "HEED_SHELL_KEY"

// OfferVariable holds lines that the shell may be asked to run again. Each of its reports tells what their words mean.
const OfferVariable = "HEED_SHELL_OFFER"

const (
	// loginScript reads a login bash's files, and then the one that rcVariable names.
	loginScript = "login.bash"
	rcVariable  = "HEED_SHELL_RC"
	// fishScript keeps heed on the PATH of a fish that another shell's start-up file runs, and makes an heir mark its prompts.
	fishScript = "data/fish/vendor_conf.d/heed.fish"
	// defaultDataFolders are what no XDG_DATA_DIRS stands for. The last slash tells them from a user's own list.
	defaultDataFolders = "/usr/local/share:/usr/share/"
)

// launch is what a shell needs in order to run one of the scripts.
type launch struct {
	scripts []string
	// before and after are the arguments around the shell's own.
	before, after []string
	variables     map[string]string
}

// Interactive prepares a terminal's shell (from Shell). bash, zsh and fish read
// the user's files as usual, then put cliFolder first on PATH and mark prompts
// and exit codes with OSC 133; their scripts are kept in scriptFolder. Given a
// KeyVariable, they and dash also print marks with that key. Any other command line
// comes back unchanged, and only gets the PATH. That is also the result beside an error.
func Interactive(command, environ []string, cliFolder, scriptFolder string) (argv, env []string, err error) {
	if isSystemFolder(cliFolder) {
		cliFolder = ""
	}
	environ = WithFirstOnPath(environ, cliFolder)
	plan, ok := launchFor(command, environ, scriptFolder)
	if !ok {
		return command, environ, nil
	}
	if err := unpack(plan.scripts, scriptFolder); err != nil {
		return command, environ, fmt.Errorf("the shell starts without Heed's prompt marks: %w", err)
	}
	plan.variables["HEED_SHELL_CLI"] = cliFolder
	if slices.Contains(plan.scripts, fishScript) {
		maps.Copy(plan.variables, withDataFolder(environ, filepath.Join(scriptFolder, "data")))
	}
	return slices.Concat(command[:1], plan.before, command[1:], plan.after), With(environ, plan.variables), nil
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

// launchFor knows the options under which a script can stand in for the shell's own start-up.
func launchFor(command, environ []string, folder string) (launch, bool) {
	options := command[1:]
	isLogin := slices.Contains(options, "-l") || slices.Contains(options, "--login")
	isUnknown := func(option string) bool {
		return !slices.Contains([]string{"-l", "--login", "-i", "--norc", "--noprofile"}, option)
	}
	// dash and the rarer options are worth a script only for the marks with a key.
	isPlain := isLogin && len(options) == 1 && !isDash(command[0])
	if slices.ContainsFunc(options, isUnknown) || !isPlain && Get(environ, KeyVariable) == "" {
		return launch{}, false
	}
	switch name := shell.OfChosen(command[0]).Name; {
	case name == "bash":
		variables := map[string]string{
			"ENV": escapeExpansions(filepath.Join(folder, "heed.bash")), "HEED_SHELL_ENV": Get(environ, "ENV"),
			"HEED_SHELL_FILES": bashFiles(options, isLogin), rcVariable: rcAfterProfile(options, environ),
		}
		if Get(environ, "HISTFILE") == "" {
			variables["HISTFILE"], variables["HEED_SHELL_HISTFILE"] = ExpandHome(environ, "~/.bash_history"), "1"
		}
		needed := []string{"heed.bash", loginScript, fishScript, "heed.fish"}
		return launch{scripts: needed, before: []string{"--posix"}, variables: forHeir(variables, environ)}, command[0] != bashWithoutENV
	case name == "zsh":
		variables := map[string]string{"ZDOTDIR": filepath.Join(folder, "zsh"), "HEED_SHELL_ZDOTDIR": Get(environ, "ZDOTDIR")}
		// The option changes nothing, but tells this shell from the one that `exec zsh -l` puts in its place.
		return launch{scripts: []string{"zsh/.zshenv", fishScript, "heed.fish"}, before: []string{"--interactive"}, variables: forHeir(variables, environ)}, true
	case name == "fish":
		variables := map[string]string{"HEED_SHELL_SCRIPT": filepath.Join(folder, "heed.fish")}
		return launch{scripts: []string{"heed.fish"}, before: []string{"--init-command=source $HEED_SHELL_SCRIPT"}, variables: variables}, true
	case isDash(command[0]):
		// With -s, dash goes on to its prompt after the command.
		variables := map[string]string{"HEED_SHELL_SCRIPT": filepath.Join(folder, "heed.dash")}
		return launch{scripts: []string{"heed.dash", fishScript}, after: []string{"-s", "-c", `. "$HEED_SHELL_SCRIPT"`}, variables: variables}, true
	}
	return launch{}, false
}

// bashFiles tells heed.bash which start-up files bash would read by itself.
func bashFiles(options []string, isLogin bool) string {
	switch {
	case isLogin && !slices.Contains(options, "--noprofile"):
		return "profile"
	case !isLogin && !slices.Contains(options, "--norc"):
		return "rc"
	}
	return ""
}

// rcAfterProfile is the file that a login bash with these options is to read after its profile, or "".
func rcAfterProfile(options, environ []string) string {
	if slices.Contains(options, "--norc") {
		return ""
	}
	return ExpandHome(environ, rcFile)
}

// withDataFolder returns the variables by which a fish finds fishScript. The scripts undo them once the user's files are read.
func withDataFolder(environ []string, folder string) map[string]string {
	return map[string]string{
		"XDG_DATA_DIRS":   cmp.Or(Get(environ, "XDG_DATA_DIRS"), defaultDataFolders) + ":" + folder,
		"HEED_SHELL_DATA": folder, "HEED_SHELL_NO_DATA": defaultDataFolders,
	}
}

// isDash looks through links, since sh is dash on many systems.
func isDash(program string) bool {
	target, _ := lookup.RealPath(program)
	return shell.OfChosen(target).Name == "dash"
}

// WithFirstLine is for a shell that cannot mark its prompts. It returns a command that has
// the shell run line without any typing, prints a last mark, and then becomes the shell.
func WithFirstLine(command []string, line string) (argv []string, ok bool) {
	run := `"$@" -i -c "$line"`
	if shell.OfChosen(command[0]).LoginStandsAlone {
		run = `"$1" -i -c "$line"`
	}
	script := `line=$1 key=$` + KeyVariable + `; shift; unset ` + KeyVariable + `; trap : INT; printf '%s\n' "$line"; ` +
		run + `; printf '\033]7771;%s;end\a' "$key"; exec "$@"`
	return slices.Concat([]string{"/bin/sh", "-c", script, "sh", line}, command), shell.OfChosen(command[0]).TakesLogin
}

// escapeExpansions is for ENV, which bash expands as if it stood in double quotes.
func escapeExpansions(path string) string {
	return strings.NewReplacer(`\`, `\\`, "$", `\$`, "`", "\\`", `"`, `\"`).Replace(path)
}

func unpack(names []string, folder string) error {
	for _, name := range names {
		wanted, err := scripts.ReadFile("scripts/" + name)
		if err != nil {
			return err
		}
		path := filepath.Join(folder, name)
		if present, _ := os.ReadFile(path); slices.Equal(present, wanted) {
			continue
		}
		if err := store.WriteAtomic(path, wanted); err != nil {
			return err
		}
	}
	return nil
}
