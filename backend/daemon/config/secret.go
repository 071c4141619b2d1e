package config

import (
	"errors"
	"strings"

	"heed/backend/sys/lazyregexp"
	"heed/backend/sys/secret"
	"heed/backend/sys/shellword"
)

// keyVariable is the setting into which people paste the key itself.
const keyVariable = "titleKeyVariable"

// maxNamePart is the most characters that a name has between its underscores.
const maxNamePart = 29

// secretSetting matches the start of a line that sets titleKeyVariable, or a made-up name such as apiKey.
var secretSetting = lazyregexp.New(`(?i)^[^=:]*?(key([^s\s=:][\w-]*)?|token|secret)\b["']?\s*[=: ]`)

func checkKeyVariable(name string) error {
	isName := shellword.IsVariableName(name) && !holdsKey(name)
	if name == "" || isName {
		return nil
	}
	return errors.New("give only the variable's name, such as OPENAI_API_KEY, and export the key under that name in your shell's start-up file")
}

// holdsKey reports whether a word has a part that no name would have.
func holdsKey(word string) bool {
	for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '_' || r == '-' }) {
		if len(part) > maxNamePart || secret.LooksRandom(part) {
			return true
		}
	}
	return false
}

func hideKeys(text string) string {
	return wordPattern().ReplaceAllStringFunc(text, func(word string) string {
		if holdsKey(word) {
			return "…"
		}
		return word
	})
}

// quoteLine is a line of the file as a message may show it.
func quoteLine(written string) string {
	if start := secretSetting().FindString(written); start != "" {
		return excerpt(start) + " …"
	}
	return excerpt(written)
}
