package editor

import (
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"heed/backend/api"
	"heed/backend/sys/lazyregexp"
)

const maxRemotePath = 4096

// plainDestination is user@host:port, with nothing that an editor could pass to ssh or a shell as more than a name.
var plainDestination = lazyregexp.New(`^(\w[\w.-]*@)?\w[\w.-]*(:\d{1,5})?$`)

// Remote is a terminal on a host.
type Remote struct {
	// Destination is what ssh is given, or empty if something else carries the link.
	Destination string
	// Locate and OpenInPane call the host's methods of those names. Their answers are not trusted.
	Locate     func(api.FileLocation) (api.FileLocation, error)
	OpenInPane func(api.PaneEdit) (api.Edited, error)
}

// OpenRemote opens a host's file in this machine's editor if that can reach it, and otherwise in a terminal there.
func (s *Service) OpenRemote(remote Remote, location api.FileLocation) (api.Edited, error) {
	found, err := remote.Locate(location)
	if err != nil {
		return api.Edited{}, err
	}
	location.Path = found.Path
	environ := s.terminals.Environment.Login()
	own, err := choose(s.settings().Editor, environ)
	if err != nil {
		return remote.OpenInPane(api.PaneEdit{FileLocation: location})
	}
	if argv := inRemoteMode(own, remote.Destination, location); argv != nil {
		return api.Edited{}, startWindow(argv, environ, "/")
	}
	return remote.OpenInPane(api.PaneEdit{FileLocation: location, Editor: filepath.Base(own[0])})
}

// inRemoteMode returns the command with which an editor opens a file over ssh, or nil if it cannot.
func inRemoteMode(editor []string, destination string, location api.FileLocation) []string {
	authority, isURL := strings.CutPrefix(destination, "ssh://")
	if !plainDestination().MatchString(authority) || (!isURL && strings.Contains(authority, ":")) || !isPlainPath(location.Path) {
		return nil
	}
	// The user's own way to pass a path is one for local files.
	if strings.Contains(strings.Join(editor, " "), "{") {
		editor = editor[:1]
	}
	place := fmt.Sprintf(":%d:%d", max(1, location.Line), max(1, location.Column))
	switch {
	case isOneOf(codeNames, editor[0]):
		return slices.Concat(editor, []string{"--remote", "ssh-remote+" + authority, "--goto", location.Path + place})
	case isOneOf(zedNames, editor[0]):
		return slices.Concat(editor, []string{"ssh://" + authority + (&url.URL{Path: location.Path}).EscapedPath() + place})
	}
	return nil
}

// isPlainPath reports whether an editor takes a path for just a file. A colon would begin its line, and VS Code obeys a workspace file.
func isPlainPath(name string) bool {
	isOdd := func(r rune) bool { return r == ':' || !unicode.IsGraphic(r) }
	return path.IsAbs(name) && name == path.Clean(name) && len(name) <= maxRemotePath &&
		!strings.ContainsFunc(name, isOdd) && !strings.HasSuffix(strings.ToLower(name), ".code-workspace")
}
