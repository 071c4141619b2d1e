// Package secret keeps keys and passwords out of what Heed stores. It goes by
// names and shapes, so it hides some harmless text too, and cannot know a
// password that looks like any other word and has no name beside it.
package secret

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// Placeholder stands where a secret was. It means nothing to a shell.
const Placeholder = "SECRET_NOT_SAVED"

// minKnownLength keeps a short value, such as "1", from being hidden wherever it occurs.
const minKnownLength = 8

// IsName reports whether a variable, option or field of this name usually holds a secret.
func IsName(name string) bool {
	name = strings.ToLower(name)
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) == 0 || name == "pwd" {
		return false
	}
	switch words[len(words)-1] {
	case "file", "path", "dir", "sock", "env", "var", "vars", "type", "tokens", "url": // these only point to one, or count
		return false
	}
	return patterns().name.MatchString(strings.Join(words, " "))
}

// Holds reports whether a variable's value must not be stored.
func Holds(name, value string) bool { return value != "" && IsName(name) || Hide(value, nil) != value }

// Hide returns text, such as a command line, with Placeholder for each secret.
// The secrets in environ are hidden whatever stands beside them.
func Hide(text string, environ []string) string {
	for _, pair := range environ {
		if name, value, _ := strings.Cut(pair, "="); len(value) >= minKnownLength && IsName(name) {
			text = strings.ReplaceAll(text, value, Placeholder)
		}
	}
	for _, pattern := range patterns().shaped {
		text = pattern.ReplaceAllString(text, "${1}"+Placeholder+"${2}")
	}
	for _, label := range patterns().labels {
		text = hideLabelled(text, label)
	}
	return patterns().command.ReplaceAllStringFunc(text, func(command string) string {
		isGit := patterns().git.MatchString(command)
		return patterns().word.ReplaceAllStringFunc(command, func(word string) string {
			if isGit && patterns().revision.MatchString(word) {
				return word
			}
			return hideRandomParts(word)
		})
	})
}

// Hider is for a text that is hidden often and seldom changes, since Hide tries some twenty patterns.
type Hider struct{ text, hidden string }

// Hide is the function Hide, with no environment.
func (h *Hider) Hide(text string) string {
	if text != h.text {
		h.text, h.hidden = text, Hide(text, nil)
	}
	return h.hidden
}

// hideLabelled hides the value after each match of label whose group, if it has one, is a secret's name.
func hideLabelled(text string, label *regexp.Regexp) string {
	var hidden strings.Builder
	done := 0
	for _, match := range label.FindAllStringSubmatchIndex(text, -1) {
		end := match[1]
		if end < done || label.NumSubexp() > 0 && !IsName(text[match[2]:match[3]]) {
			continue
		}
		value := patterns().value.FindString(text[end:])
		if value == "" || patterns().reference.MatchString(value) {
			continue
		}
		hidden.WriteString(text[done:end] + inQuotesOf(value))
		done = end + len(value)
	}
	return hidden.String() + text[done:]
}

func inQuotesOf(value string) string {
	if quote := value[:1]; quote == `"` || quote == "'" {
		return quote + Placeholder + quote
	}
	return Placeholder
}

// hideRandomParts spares paths, whose random parts name folders, and digests.
func hideRandomParts(word string) string {
	if patterns().path.MatchString(word) || patterns().digest.MatchString(word) {
		return word
	}
	// Elsewhere a UUID names a conversation. In an address it may be all that a gateway asks for.
	if strings.Contains(word, "://") {
		word = patterns().uuid.ReplaceAllString(word, Placeholder)
	}
	return patterns().run.ReplaceAllStringFunc(word, func(run string) string {
		if LooksRandom(run) {
			return Placeholder
		}
		return run
	})
}

type patternSet struct {
	name, value, reference, command, word, run, uuid *regexp.Regexp
	// These tell what is random, and no secret.
	path, digest, git, revision *regexp.Regexp
	// labels end where a value starts. In shaped, the secret lies between two groups.
	labels, shaped []*regexp.Regexp
}

// patterns are compiled on first use, since every hook call starts this program.
var patterns = sync.OnceValue(func() patternSet {
	compile := regexp.MustCompile
	return patternSet{
		name:      compile(`key\b|token|secret|passw|passphrase|credential|cookie|authorization|\b(?:pass|pwd|pw|auth|pat|sig|signature|dsn|headers|bearer)\b`),
		value:     compile(`^(?:"(?:[^"\\]|\\.)*"|'[^']*'|(?:\\.|[^-\s"';&|<>(){}])(?:\\.|[^\s"';&|<>(){}])*)`),
		reference: compile("^\"?(?:\\$[({A-Za-z_]|\\$$|`)"),
		word:      compile(`[^\s="']+`),
		path:      compile(`^(?:[~.]*/|\$\w+/)`),
		run:       compile(`[A-Za-z0-9]{20,}`),
		command:   compile(`[^;&|\n]+`),
		uuid:      compile(`(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`),
		digest:    compile(`^(?:[\w./:-]+@)?sha256:[0-9a-f]{64}$`),
		git:       compile(`(?:^|[\s(/])(?:git|jj|tig)\s`),
		revision:  compile(`^(?:[\w/^~-]*\.\.\.?|\^)?[0-9a-f]+(?:$|[.:^~)])`),
		labels: []*regexp.Regexp{
			compile(`([\w.-]+)=`),
			compile(`([\w.-]+)\\?["']?\s*[:=]\s+`),
			compile(`([\w.-]+)\\?["']:`),
			compile(`(?:^|\s)(--[\w-]+)\s+`),
			compile(`(?:setenv|\bset(?:\s+-\w+)*)\s+(\w+)\s+`),
			compile(`(?:\s-H|[Hh]eader)[\s=]*["']?([\w-]+):`),
			compile(`\b(?i:(x-[\w-]+)):`),
			// A short option has no name to go by, only its program.
			compile(`\bsshpass\s+-p\s*`),
			compile(`(?:\slogin|\bmongo\w*)(?:\s[^;&|]*?)??\s-p[\s=]*`),
			compile(`\b(?:redis|valkey)-\w+(?:\s[^;&|]*?)??\s-a\s+`),
		},
		shaped: []*regexp.Regexp{
			compile(`(\w://)[^\s/"'$]+(@)`),
			compile(`(?i)(\b(?:bearer|basic)\s+)[\w.~+/=-]{6,}()`),
			compile(`(\b)(?:sk-|sk_live_|xai-|gh[pousr]_|github_pat_|glpat-|xox[abp]-|hf_|gsk_|AIza|AKIA|eyJ)[\w.-]{8,}()`),
			compile(`((?:^|\s)(?:-u|--user)[\s=]+["']?[^\s:"']+:)[^\s"'$\d][^\s"']*()`),
			compile(`(\b(?:mysql\w*|mariadb)\b[^;&|]*\s-p["']?)[^\s"'$]+()`),
		},
	}
})
