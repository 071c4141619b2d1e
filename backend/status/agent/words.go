package agent

import (
	"strings"

	"heed/backend/sys/lazyregexp"
)

// toolOnPath matches a tool's use on one file, such as "Edit: /shop/cart.go".
var toolOnPath = lazyregexp.New(`^((?i:\w*(?:read|write|edit|update|create|delete)\w*): )(/.*)$`)

// Word gives a request or a step of work as Heed shows it. The provider may be nil.
//
// Only the path of a file's tool is made relative to the folder. One inside a command
// stays as it is, since the command may change folders, and the user approves what they read.
func (p *Provider) Word(said, folder string, isRequest bool) string {
	if p != nil && p.wordRequest != nil && isRequest {
		said = p.wordRequest(said, folder)
	}
	if match := toolOnPath().FindStringSubmatch(said); match != nil {
		return match[1] + below(folder, match[2])
	}
	return said
}

// below gives a path relative to a folder that it lies in, and any other as it is.
func below(folder, path string) string {
	rest, isBelow := strings.CutPrefix(path, folder+"/")
	if !isBelow || folder == "" || rest == "" || strings.Contains("/"+rest+"/", "/../") {
		return path
	}
	return rest
}
