package invocation

import (
	"strings"

	"heed/backend/sys/lazyregexp"
)

// fishBlocks finds the words that shape fish's blocks, and the headings that run no command.
var fishBlocks = lazyregexp.New(`(?m)(?:^|;)[ \t]*(?:(?:function|for|switch|case) [^;\n]*|(?:(?:if|else|end|while|begin|and|or|not)(?:[ \t]+|$|\b;))+)`)

// maskFish overwrites what bash cannot read in a text of fish's, and keeps every offset. A substitution
// becomes a variable, and a quote in quotes an ordinary character. Blocks become their commands, one after the other.
func maskFish(text string) string {
	masked := []byte(text)
	var quote byte
	depth := 0
	for i := 0; i < len(text); i++ {
		start, wasInside := i, depth > 0
		switch b := text[i]; {
		case b == '\\' && i+1 < len(text):
			if i++; quote == '\'' && text[i] == '\'' {
				masked[i] = '_'
			}
		case quote != 0:
			if b == quote {
				quote = 0
			}
		case b == '\'' || b == '"':
			quote = b
		case b == '(':
			depth++
			masked[i] = '$'
		case b == ')' && depth > 0:
			depth--
		}
		if wasInside {
			copy(masked[start:], strings.Repeat("_", i+1-start))
		}
	}
	return fishBlocks().ReplaceAllStringFunc(string(masked), func(shaping string) string {
		if shaping[0] == ';' {
			return ";" + strings.Repeat(" ", len(shaping)-1)
		}
		return strings.Repeat(" ", len(shaping))
	})
}
