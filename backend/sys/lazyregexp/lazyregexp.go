// Package lazyregexp compiles a pattern on first use. Every hook call and every
// shell command starts the heed program, and waits for what its packages do at start.
package lazyregexp

import (
	"regexp"
	"sync"
)

// New returns a function that gives the compiled pattern.
func New(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
