package hooks

import (
	_ "embed"
	"path/filepath"
)

// Skill is a guide that teaches an agent to work with its peers, as a SKILL.md.
//
//go:embed skill.md
var Skill string

// skillNotice holds the marker. A copy that the user makes of Skill lacks it, and so stays theirs.
const skillNotice = "\n<!-- " + Marker + ": Heed updates and removes this file. Delete this line to keep a version of your own. -->\n"

// skill describes the agent's skill as an install of its own, which has its own receipts.
func (a Agent) skill() Agent {
	file := OwnFile{Path: filepath.Join(a.Target.Skills, "heed", "SKILL.md"), Content: Skill + skillNotice}
	a.Target = Target{Folders: a.Target.Folders, Files: []OwnFile{file}, isSkill: true}
	return a
}

// key names an install in the receipts.
func (a Agent) key() string {
	if a.Target.isSkill {
		return a.ID + "/skill"
	}
	return a.ID
}
