package agent

import (
	_ "embed" // for the plugins' source
	"strings"

	"heed/backend/activity"
)

//go:embed plugins/report.js
var reportSource string

// pluginFile makes one self-contained file of a plugin and the module that it imports.
func pluginFile(source string) string {
	const importLine = "import { reporter, textOf } from \"./report.js\";\n"
	return strings.ReplaceAll(reportSource, "export function", "function") + strings.Replace(source, importLine, "", 1)
}

// pluginEvents is the vocabulary of Heed's own plugins, which already speak in steps.
func pluginEvents() eventTable {
	return eventTable{
		conversation: "conversation", request: "request", fresh: is("fresh", "true"),
		rules: []eventRule{
			{"open", nil, activity.Open, ""},
			{"submit", nil, activity.Submit, "text"},
			{"work", nil, activity.Work, ""},
			{"ask", nil, activity.Ask, "text"},
			{"answered", nil, activity.Answered, ""},
			{"finish", nil, activity.Finish, "text"},
			{"trouble", nil, activity.Trouble, "text"},
			{"fail", nil, activity.Fail, "text"},
			{"interrupt", nil, activity.Interrupt, ""},
		},
	}
}
