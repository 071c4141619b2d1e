// Package sshconfig finds the names of machines in the user's OpenSSH configuration, to offer them.
// It works out nothing about how to reach one, which is ssh's job. The Go libraries for
// this file refuse all of it over one line that they do not know, such as Match exec.
package sshconfig

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kballard/go-shellquote"

	"heed/backend/sys/loginenv"
)

// These bound the work that an Include of the wrong folder makes.
const (
	maxFiles     = 1000
	maxFileBytes = 4 << 20
)

// Names lists the names after Host in ~/.ssh/config and the files that it includes, in order, without patterns.
// Environ gives HOME and the variables that an Include names. What cannot be read is passed over.
func Names(environ []string) []string {
	s := search{environ: environ, names: []string{}, isListed: map[string]bool{}, isRead: map[string]bool{}}
	s.include("config")
	return s.names
}

type search struct {
	environ          []string
	names            []string
	isListed, isRead map[string]bool
}

func (s *search) include(pattern string) {
	home := loginenv.Get(s.environ, "HOME")
	pattern = os.Expand(strings.ReplaceAll(pattern, "%d", "${HOME}"), func(name string) string { return loginenv.Get(s.environ, name) })
	if pattern = loginenv.ExpandHome(s.environ, pattern); !filepath.IsAbs(pattern) {
		pattern = filepath.Join(home, ".ssh", pattern)
	}
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		// As in a shell, * does not match an editor's hidden files.
		isHidden := strings.HasPrefix(filepath.Base(path), ".") && !strings.HasPrefix(filepath.Base(pattern), ".")
		if !isHidden && !s.isRead[path] && len(s.isRead) < maxFiles {
			s.isRead[path] = true
			s.scan(read(path))
		}
	}
}

func read(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // opening a pipe would wait
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	content, _ := io.ReadAll(io.LimitReader(file, maxFileBytes))
	return strings.TrimPrefix(string(content), "\ufeff")
}

func (s *search) scan(content string) {
	for line := range strings.Lines(content) {
		keyword, arguments := split(line)
		for _, argument := range arguments {
			switch {
			case keyword == "include":
				s.include(argument)
			case keyword == "host" && isPlainName(argument) && !s.isListed[argument]:
				s.isListed[argument] = true
				s.names = append(s.names, argument)
			}
		}
	}
}

// split takes a line apart as ssh does: space or = follows the keyword, and a word that starts with # starts a comment.
func split(line string) (keyword string, arguments []string) {
	line = strings.TrimSpace(line)
	end := strings.IndexAny(line, " \t=")
	if end < 0 {
		return "", nil
	}
	rest := strings.TrimLeft(line[end:], " \t=")
	for i := range len(rest) {
		if rest[i] == '#' && (i == 0 || rest[i-1] == ' ' || rest[i-1] == '\t') {
			if before, err := shellquote.Split(rest[:i]); err == nil { // otherwise it is inside quotes
				return strings.ToLower(line[:end]), before
			}
		}
	}
	arguments, _ = shellquote.Split(rest)
	return strings.ToLower(line[:end]), arguments
}

// isPlainName leaves out patterns, and what ssh would not take as a destination.
func isPlainName(name string) bool {
	isOdd := func(r rune) bool { return !unicode.IsPrint(r) || strings.ContainsRune("*?!, '`\"$\\;&<>|(){}", r) }
	return name != "" && name[0] != '-' && utf8.ValidString(name) && !strings.ContainsFunc(name, isOdd)
}
