package agent

import (
	_ "embed" // for the plugins' source
	"strings"

	"heed/backend/status/tracker"
)

//go:embed plugins/report.js
var reportSource string

// pluginFile makes one self-contained file of a plugin and the module that its first line imports.
func pluginFile(source string) string {
	_, body, _ := strings.Cut(source, " from \"./report.js\";\n")
	return strings.ReplaceAll(reportSource, "export function", "function") + body
}

// pluginEvents is the vocabulary of Heed's own plugins, which already speak in steps.
func pluginEvents() eventTable {
	return eventTable{
		conversation: "conversation", request: "request", ownFolder: "folder", fresh: is("fresh", "true"),
		rules: []eventRule{
			{"open", nil, tracker.Open, ""},
			{"submit", nil, tracker.Submit, "text"},
			{"work", nil, tracker.Work, ""},
			{"ask", nil, tracker.Ask, "text"},
			{"answered", nil, tracker.Answered, ""},
			{"finish", nil, tracker.Finish, "text"},
			{"trouble", nil, tracker.Trouble, "text"},
			{"fail", nil, tracker.Fail, "text"},
			{"rest", nil, tracker.Rest, ""},
			{"interrupt", nil, tracker.Interrupt, ""},
			{"unload", nil, tracker.Unload, ""},
		},
	}
}
