package loginenv

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

const cliFolder = "/opt/my heed/bin"

// session runs a shell in a pty, types each line at a prompt of "ready>", and returns all that it printed.
func (a account) session(argv, environ []string, lines ...string) string {
	a.t.Helper()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env, cmd.Dir = append(slices.Clone(environ), "TERM=xterm-256color"), a.home
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 200, Rows: 40})
	if err != nil {
		a.t.Fatal(err)
	}
	defer func() { _ = terminal.Close() }()
	defer time.AfterFunc(30*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
	lines = append(lines, "exit")
	var output []byte
	for chunk, typedAt := make([]byte, 4096), 0; ; {
		n, err := terminal.Read(chunk)
		if output = append(output, chunk[:n]...); err != nil {
			break
		}
		if bytes.Contains(chunk[:n], []byte("\x1b[0c")) { // fish 4 waits for an answer to this query.
			_, _ = terminal.WriteString("\x1b[?62c")
		}
		// Only a prompt after the line's echo is a new one: shells also redraw the old.
		_, afterEcho, _ := bytes.Cut(output[typedAt:], []byte("\n"))
		if typedAt == 0 {
			afterEcho = output
		}
		if len(lines) > 0 && bytes.Contains(afterEcho, []byte("ready>")) {
			_, _ = terminal.WriteString(lines[0] + "\r")
			lines, typedAt = lines[1:], len(output)
		}
	}
	_ = cmd.Wait()
	if len(lines) > 0 {
		a.t.Fatalf("the shell never asked for %q:\n%q", lines[0], output)
	}
	return string(output)
}

func (a account) interactive(shell string, lines ...string) string {
	a.t.Helper()
	argv, environ, err := Interactive(a.shell(shell), a.environ, cliFolder, filepath.Join(a.home, "state $HOME", "shell"))
	if err != nil {
		a.t.Fatal(err)
	}
	return a.session(argv, environ, lines...)
}

func (a account) read(name string) string {
	a.t.Helper()
	content, err := os.ReadFile(filepath.Join(a.home, name))
	if err != nil {
		a.t.Fatal(err)
	}
	return string(content)
}

// writePrompt gives the user a PATH of their own, and a prompt that shows the last exit code.
func (a account) writePrompt(shell string) {
	a.writeRC(shell,
		`export PATH=/users/own:/usr/bin:/bin; precmd() { PS1="[$?]ready>"; }; PROMPT_COMMAND=precmd`,
		`set -gx PATH /users/own /usr/bin /bin; function fish_prompt; echo -n "[$status]ready>"; end`)
}

func TestTheCLIComesFirstAfterTheUsersFilesAndNothingLeaks(t *testing.T) {
	eachShell(t, func(t *testing.T, a account, shell string) {
		a.writePrompt(shell)
		a.interactive(shell, "env > seen")
		seen := strings.Split(a.read("seen"), "\n")
		if got, want := Get(seen, "PATH"), cliFolder+":/users/own:/usr/bin:/bin"; got != want {
			t.Errorf("PATH = %q, want %q", got, want)
		}
		leak := regexp.MustCompile(`^(HEED|__heed|ENV=|ZDOTDIR=|HISTFILE=|POSIXLY)`)
		if i := slices.IndexFunc(seen, leak.MatchString); i >= 0 {
			t.Errorf("children inherit %s", seen[i])
		}
	})
}

func TestCommandsAreMarkedWithTheirExitCodesAndThePromptStillSeesThem(t *testing.T) {
	eachShell(t, func(t *testing.T, a account, shell string) {
		a.writePrompt(shell)
		output := a.interactive(shell, "sh -c 'exit 7'", "", "true")
		var marks []string
		for _, match := range regexp.MustCompile(`\x1b\]133;(A|C|D;\d+)`).FindAllStringSubmatch(output, -1) {
			marks = append(marks, match[1])
		}
		if got, want := strings.Join(slices.Compact(marks), " "), "A C D;7 A C D;0 A C"; !strings.HasPrefix(got, want) {
			t.Errorf("marks are %q, want %q", got, want)
		}
		if !strings.Contains(output, "[7]ready>") {
			t.Errorf("the prompt lost the exit code: %q", output)
		}
	})
}

func TestBashEndsUpAsAnOrdinaryLoginShell(t *testing.T) {
	a := newAccount(t)
	a.writePrompt("bash")
	report := "{ shopt; set -o; echo $HISTFILE $-; } > "
	a.session(a.shell("bash"), a.environ, report+"plain")
	output := a.interactive("bash", report+"ours", "history")
	if plain, ours := a.read("plain"), a.read("ours"); plain != ours {
		t.Errorf("options differ:\n%s\nwant:\n%s", ours, plain)
	}
	if !strings.Contains(output, "> plain") {
		t.Errorf("the earlier history is missing: %q", output)
	}
}

func TestZshReadsEveryFileInTheUsersOwnFolder(t *testing.T) {
	a := newAccount(t)
	a.environ = append(a.environ, "ZDOTDIR="+a.home+"/dots")
	for _, file := range []string{".zshenv", ".zprofile", ".zshrc", ".zlogin"} {
		a.write("dots/"+file, "setopt no_unset no_clobber; PS1='ready>'; FILES=${FILES-}"+file)
	}
	a.interactive("zsh", "echo $FILES $ZDOTDIR > seen")
	if got, want := a.read("seen"), ".zshenv.zprofile.zshrc.zlogin "+a.home+"/dots\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOtherCommandLinesOnlyGetThePath(t *testing.T) {
	blocked := newAccount(t).write("file", "")
	for _, shell := range [][]string{{"/bin/dash", "-l"}, {"/bin/bash", "--norc"}, {"/bin/zsh", "-l"}} {
		argv, environ, err := Interactive(shell, []string{"PATH=/bin"}, cliFolder, blocked)
		if !slices.Equal(argv, shell) || !slices.Equal(environ, []string{"PATH=" + cliFolder + ":/bin"}) || (err != nil) != (shell[0] == "/bin/zsh") {
			t.Errorf("%q gave %q, %q, %v", shell, argv, environ, err)
		}
	}
}

func TestASystemFolderDoesNotHideTheUsersOwnTools(t *testing.T) {
	if got := Get(WithFirstOnPath([]string{"PATH=/nvm:/usr/bin"}, "/usr/bin"), "PATH"); got != "/nvm:/usr/bin" {
		t.Errorf("PATH = %q", got)
	}
}
