package invocation

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"heed/backend/sys/lazyregexp"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/lookup"
	"heed/backend/sys/shell"
	"heed/backend/sys/shellword"
)

// The keys of Environment.State and Texts are these, followed by a name. They read well in a doubt.
const (
	aliasKey    = "the alias "
	functionKey = "the function "
	scriptKey   = "the script "
	exportedKey = "the variable "
	// unexportedKey is for a variable that the shell keeps to itself.
	unexportedKey = "the shell variable "
	// limitsKey has no name. Every shell that reports its definitions reports this.
	limitsKey = "a limit or the umask"
)

// driftingVariables differ from shell to shell or from line to line, by no choice of the user's.
const driftingVariables = `_* PS1 PS2 PS0 PROMPT* RPROMPT RANDOM SRANDOM SECONDS LINENO EPOCH* BASH* PPID HIST* FUNCNAME IFS OPTIND OPTARG REPLY PIPESTATUS
	TTY argv status CMD_DURATION fish_* HEED_* SSH_AGENT_PID DIRENV_* ATUIN_* STARSHIP_* P9K_* POSH_* MCFLY_* FNM_MULTISHELL_PATH`

// displayVariables only say how output looks. Shells and their plug-ins export them on first use, as fish's ls does LS_COLORS.
const displayVariables = `*COLORS *COLOR CLICOLOR* LESS LESS_TERMCAP_* LV MANWIDTH GROFF_NO_SGR`

// A report has room for texts up to these sizes. An alias or function that is left out proves nothing.
const maxText, maxTexts = 16 << 10, 96 << 10

func fingerprint(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:fingerprintBytes])
}

// DescribeShell is Describe for a shell that is about to run a line. Definitions is what the shell's script
// printed of the line's words: a kind, a name and a text for each, all separated by zero bytes.
func DescribeShell(environ []string, line, definitions string) *Environment {
	return describe(environ, func(e *Environment) {
		e.State, e.Texts = map[string]string{}, map[string]string{}
		e.noteExported(environ)
		e.noteDefinitions(definitions, environ)
		e.noteScripts(line, environ)
	})
}

// isFollowed leaves out the account variables, which Environment.Variables has, and those that mean nothing.
func isFollowed(name string) bool {
	pair := []string{name + "=set"}
	isOfSession := len(loginenv.Clean(pair)) == 0 || len(loginenv.Desktop(pair)) > 0
	isIncidental := loginenv.MatchesAny(strings.Fields(driftingVariables+" "+displayVariables), name)
	return !isOfSession && !isIncidental && !isAccountVariable(name) && shellword.IsVariableName(name)
}

func (e *Environment) noteExported(environ []string) {
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		if !isFollowed(name) {
			continue
		}
		if strings.HasSuffix(name, "PATH") || strings.HasSuffix(name, "_DIRS") {
			value = folderSet(value)
		}
		e.State[exportedKey+name] = fingerprint(name + "=" + value)
	}
}

// folderSet ignores order and repeats, which a start-up file that is read twice changes.
func folderSet(list string) string {
	folders := filepath.SplitList(list)
	for i, folder := range folders {
		if target, err := lookup.RealPath(folder); err == nil {
			folders[i] = target
		}
	}
	slices.Sort(folders)
	return strings.Join(slices.Compact(folders), ":")
}

func (e *Environment) noteDefinitions(definitions string, environ []string) {
	room := maxTexts
	for fields := strings.Split(definitions, "\x00"); len(fields) >= 3; fields = fields[3:] {
		switch kind, name, text := fields[0], fields[1], fields[2]; kind {
		case "limits":
			e.State[limitsKey] = fingerprint(text)
		case "variable":
			if isFollowed(name) && loginenv.Get(environ, name) == "" {
				e.State[unexportedKey+name] = fingerprint(text)
			}
		case "alias", "function":
			key := "the " + kind + " " + name
			e.State[key] = fingerprint(text)
			if len(text) <= min(maxText, room) {
				e.Texts[key] = text
				room -= len(text)
			}
		}
	}
}

// noteScripts reads the shell scripts that the line runs, itself or through its aliases and functions.
func (e *Environment) noteScripts(line string, environ []string) {
	const maxScripts = 4
	found := 0
	for _, text := range slices.Insert(slices.Sorted(maps.Values(e.Texts)), 0, line) {
		for _, call := range callsIn(text) {
			name := withoutPrefix(call.words)[0].value
			if script := readScript(environ, name); script != "" && found < maxScripts {
				e.Texts[scriptKey+name] = script
				found++
			}
		}
	}
}

func readScript(environ []string, name string) string {
	path, err := loginenv.LookPath(environ, os.Expand(name, func(variable string) string { return loginenv.Get(environ, variable) }))
	if err != nil {
		return ""
	}
	if info, err := os.Stat(path); err != nil || info.Size() > maxText {
		return ""
	}
	content, _ := os.ReadFile(path)
	first, _, _ := strings.Cut(string(content), "\n")
	if interpreter, isScript := strings.CutPrefix(first, "#!"); !isScript || !slices.ContainsFunc(strings.Fields(interpreter), shell.Is) {
		return ""
	}
	return string(content)
}

// hasDefinitions reports whether the shell reported its aliases and functions.
func (e *Environment) hasDefinitions() bool { return e != nil && e.State[limitsKey] != "" }

// These find, in a shell's text, the words that may be names, the variables that it reads, and those that it sets.
var (
	wordPattern = lazyregexp.New(`[^\s;&|()<>{}\[\]"'$=\\:!#%/` + "`]+")
	readPattern = lazyregexp.New(`\$\{?(\w+)`)
	setPattern  = lazyregexp.New(`\b(?:local|read|for|set)(?: +-\w+)* +(\w+)|(\w+)=`)
)

// reachedBy returns the keys of the aliases and functions that a line may use, and of the variables that they read.
func (e *Environment) reachedBy(line string) []string {
	var keys []string
	texts := []string{line}
	for i := 0; i < len(texts); i++ {
		for _, name := range wordPattern().FindAllString(texts[i], -1) {
			for _, key := range []string{aliasKey + name, functionKey + name} {
				if e.State[key] != "" && !slices.Contains(keys, key) {
					keys, texts = append(keys, key), append(texts, e.Texts[key])
				}
			}
		}
	}
	all := strings.Join(texts, "\n")
	isOwn := map[string]bool{} // what the texts set themselves may be left over from their last run
	for _, match := range setPattern().FindAllStringSubmatch(all, -1) {
		isOwn[match[1]+match[2]] = true
	}
	for _, match := range readPattern().FindAllStringSubmatch(all, -1) {
		if name := match[1]; e.State[exportedKey+name] != "" {
			keys = append(keys, exportedKey+name)
		} else if e.State[unexportedKey+name] != "" && !isOwn[name] {
			keys = append(keys, unexportedKey+name)
		}
	}
	return keys
}

// isSetBy reports whether a command, or an alias, function or script that it uses, names a variable and does not read it.
func (e *Environment) isSetBy(command, name string) bool {
	texts := []string{command}
	for _, key := range e.reachedBy(command) {
		texts = append(texts, e.Texts[key])
	}
	for _, text := range slices.Clone(texts) {
		for _, call := range callsIn(text) {
			texts = append(texts, e.Texts[scriptKey+withoutPrefix(call.words)[0].value])
		}
	}
	return slices.ContainsFunc(texts, func(text string) bool {
		isRead := slices.ContainsFunc(readPattern().FindAllStringSubmatch(text, -1), func(match []string) bool { return match[1] == name })
		return !isRead && slices.Contains(wordPattern().FindAllString(text, -1), name)
	})
}

// For returns what to store of a shell's environment with a line: every definition that the line may use,
// and the exported variables that differ from first, the environment at the shell's first prompt.
// The other variables come from its start-up files, as the next shell's will.
func (e *Environment) For(line string, first *Environment) *Environment {
	if e == nil {
		return nil
	}
	kept := &Environment{Variables: e.Variables, Programs: e.Programs}
	if !e.hasDefinitions() || !first.hasDefinitions() {
		return kept
	}
	kept.State = map[string]string{}
	for _, key := range e.reachedBy(line) {
		kept.State[key] = e.State[key]
	}
	for _, state := range []map[string]string{e.State, first.State} {
		for key := range state {
			if e.State[key] != first.State[key] && (key == limitsKey || strings.HasPrefix(key, exportedKey)) {
				kept.State[key] = e.State[key]
			}
		}
	}
	kept.HasState = true
	return kept
}

// stateDifference compares what For has kept with another shell, and describes the first difference.
func (e *Environment) stateDifference(present *Environment, line string) string {
	if !e.HasState {
		return ""
	}
	for _, key := range slices.Concat(slices.Sorted(maps.Keys(e.State)), present.reachedBy(line)) {
		switch had, has := e.State[key], present.State[key]; {
		case had == has:
		case had == "":
			return key + " was not set, and is set in this shell"
		case has == "":
			return key + " was set, and is not in this shell"
		default:
			return key + " is different in this shell"
		}
	}
	return ""
}
