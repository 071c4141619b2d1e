// Package lazyregexp compiles a pattern on first use. Every hook call and every
// shell command starts the heed program, and waits for what its packages do at start.
package lazyregexp

import (
	"regexp"
	"sync"
)

// Pattern gives a compiled pattern.
type Pattern func() *regexp.Regexp

// New compiles nothing yet.
func New(pattern string) Pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
