package text

import "heed/backend/sys/lazyregexp"

var mention = lazyregexp.New(`(^|[\s\p{Z}\x{FEFF}。、？！])@(\S)`)

// WithoutMentions makes text that the user did not write fit for a prompt. Agents attach the file that a word such as @.env names.
func WithoutMentions(s string) string { return mention().ReplaceAllString(s, `$1\@$2`) }
