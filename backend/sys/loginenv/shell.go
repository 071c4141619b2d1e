package loginenv

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"heed/backend/sys/shell"
)

// Shell returns the command line for a new terminal, with the program's full
// path. A setting that has arguments is used as it stands; a shell alone is made
// a login shell. With no setting it is $SHELL, or else the account's shell.
func Shell(setting string, environ []string) ([]string, error) {
	if strings.TrimSpace(setting) == "" {
		return asLogin(defaultShell(environ)), nil
	}
	// Tried whole first, so that a path with spaces needs no quotes.
	if program, err := LookPath(environ, setting); err == nil {
		return asLogin(program), nil
	}
	argv, err := shellquote.Split(setting)
	if err != nil || len(argv) == 0 {
		return nil, fmt.Errorf("the setting shell = %q has an unfinished quote or backslash", setting)
	}
	if argv[0], err = LookPath(environ, argv[0]); err != nil {
		return nil, fmt.Errorf("cannot start the shell: %w; correct the setting \"shell\", or leave it empty", err)
	}
	if len(argv) == 1 {
		return asLogin(argv[0]), nil
	}
	return argv, nil
}

func defaultShell(environ []string) string {
	for _, name := range []string{Get(environ, "SHELL"), accountShell()} {
		if program, err := LookPath(environ, name); err == nil {
			return program
		}
	}
	return fallbackShell
}

// accountShell reads /etc/passwd itself, since os/user leaves the shell out.
func accountShell() string {
	const uidField, shellField = 2, 6
	accounts, _ := os.ReadFile("/etc/passwd")
	for line := range strings.Lines(string(accounts)) {
		fields := strings.Split(strings.TrimSpace(line), ":")
		if len(fields) > shellField && fields[uidField] == strconv.Itoa(os.Getuid()) && shell.OfChosen(fields[shellField]).TakesLogin {
			return fields[shellField]
		}
	}
	return ""
}

func asLogin(program string) []string {
	if shell.OfChosen(program).TakesLogin {
		return []string{program, "-l"}
	}
	return []string{program}
}
