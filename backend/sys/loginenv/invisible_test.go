package loginenv

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// everyday is a user's start-up file and what they type. Whatever can be compared goes to the file ~/seen.
type everyday struct {
	name, shell, rc string
	lines           []string
}

const (
	bashRC = `see() { echo "$*" >>~/seen; }; PS1='[$?]ready>'; HISTFILE=/dev/null; export EDITOR=vi
first() { see first $? "${PIPESTATUS[*]}"; }; second() { see second $?; }; PROMPT_COMMAND=(first second)
`
	zshRC = `see() { echo "$*" >>~/seen }; PS1='[%?]ready>'; export EDITOR=vi
`
	zshHooks = `precmd() { see precmd $? $pipestatus }; first() { see first $? }; second() { see second $? }; before() { see before $? $1 }
precmd_functions+=(first second); preexec_functions+=(before)
`
	fishRC = `function see; echo "$argv" >>~/seen; end; function fish_prompt; echo -n "[$status]ready>"; end
function first --on-event fish_prompt; see first $status $pipestatus; end
function before --on-event fish_preexec; see before $status $argv; end
function after --on-event fish_postexec; see after $status $pipestatus; end
`
)

var posixLines = []string{
	"see start $?", "sh -c 'exit 7'", "see status $?", "false", "", "see status $?", "mkdir -p d", "cd $_", `see "${PWD##*/}"`,
	"see one two", "!!", "see !$", "false x y", `see "$_" $?`, "fc -ln 1 >>~/seen",
	"{ sleep 0 & } 2>/dev/null; job=$!; wait 2>/dev/null", "see $((job == $!))", "jobs >>~/seen",
	"[[ abc =~ (b) ]]", `see "${BASH_REMATCH[*]-}" "${match-}" "${REPLY-}"`,
	"trap 'see trapped' ERR", "false", "true", "trap >>~/seen; trap - ERR",
	"set -euC", "false && true", "see survived $?", "set +euC", "set -x", "true", "set +x", "see $-",
}

var zshLines = append(slices.Clone(posixLines), "setopt >>~/seen; bindkey -lL main >>~/seen; sched >>~/seen")

var zshPipes = []string{"false | true | (exit 3)", "see $pipestatus"}

var everydays = []everyday{
	{"bash", "bash", bashRC + "false", slices.Concat(posixLines, []string{
		"false | true | (exit 3)", `see "${PIPESTATUS[*]}"`, "{ shopt; set -o; } >>~/seen",
	})},
	{"zsh", "zsh", zshRC + "false", slices.Concat(zshLines, zshPipes)},
	{"zsh with hooks", "zsh", zshRC + zshHooks + "zle-line-init() { see editor $? }; zle -N zle-line-init", slices.Concat(zshLines, zshPipes)},
	{"zsh with hooks set anew", "zsh", zshRC + "precmd_functions=(); false", slices.Concat(zshLines, []string{"precmd_functions=(); false"}, zshPipes)},
	{"zsh with odd options", "zsh", zshRC + "setopt ksh_arrays sh_word_split warn_create_global err_return", posixLines},
	{"zsh with no line editor", "zsh", zshRC + zshHooks + "unsetopt zle", slices.Concat(posixLines, zshPipes)},
	{"fish", "fish", fishRC, []string{
		"sh -c 'exit 7'", "see status $status", "false | true | sh -c 'exit 3'", "see $pipestatus", "false", "", "see status $status",
		"sleep 0 &; set job $last_pid; wait", "test $job = $last_pid; see $status", "see $history[1] $status_generation", "jobs >>~/seen",
	}},
}

var (
	promptStatus = regexp.MustCompile(`\[\d+\]ready>`)
	keyedMarks   = regexp.MustCompile(`the-key;[a-z-]+`)
	heedsMarks   = regexp.MustCompile(`\x1b\][^\a\x1b]*(\a|\x1b\\)`)
)

// observe returns what the lines wrote down, and the exit codes that the prompts showed.
func (day everyday) observe(t *testing.T, withHeed bool) (seen []string, output string) {
	a := newAccount(t)
	a.writeRC(day.shell, day.rc, day.rc)
	argv, environ := a.shell(day.shell), a.environ
	if withHeed {
		var err error
		environ = append(environ, KeyVariable+"=the-key", "HEED_HOOK_CLI=/usr/bin/true")
		if argv, environ, err = Interactive(argv, environ, cliFolder, filepath.Join(a.home, "scripts")); err != nil {
			t.Fatal(err)
		}
	}
	output = a.session(argv, environ, day.lines...)
	written, _ := os.ReadFile(filepath.Join(a.home, "seen"))
	return append(strings.Split(string(written), "\n"), slices.Compact(promptStatus.FindAllString(output, -1))...), output
}

func TestAShellBehavesAsItDoesWithoutHeed(t *testing.T) {
	for _, day := range everydays {
		t.Run(day.name, func(t *testing.T) {
			t.Parallel()
			want, _ := day.observe(t, false)
			got, output := day.observe(t, true)
			for i := range max(len(got), len(want)) {
				if i >= len(got) || i >= len(want) || got[i] != want[i] {
					t.Fatalf("after %q\ngot  %q\nwant %q", want[max(0, i-3):i], got[i:min(i+5, len(got))], want[i:min(i+5, len(want))])
				}
			}
			if shown := heedsMarks.ReplaceAllString(output, ""); strings.Contains(shown, "__heed") || strings.Contains(shown, "the-key") {
				t.Errorf("Heed's script shows:\n%s", shown)
			}
			told := strings.Join(keyedMarks.FindAllString(output, -1), " ")
			if !strings.HasSuffix(told, "run") || strings.Contains(told, "run the-key;run") {
				t.Errorf("a prompt or a line was not told: %s", told)
			}
		})
	}
}
