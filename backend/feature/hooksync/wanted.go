package hooksync

import (
	"cmp"
	"slices"

	"heed/backend/api"
)

// Wanted is what the settings say about hooks and the skill.
type Wanted struct {
	Enabled bool
	// Except lists the agents that get no hooks.
	Except []string
	// Doubt is the mistake in the settings that makes Enabled uncertain, or nil. While there is one, no hook is written or removed.
	Doubt error
	// Skill and SkillDoubt are Enabled and Doubt for the skill.
	Skill      bool
	SkillDoubt error
	// Folders lists the further folders that get both.
	Folders []string
}

// WantedBy reads the settings. Doubt gives the mistake that makes a setting uncertain.
func WantedBy(settings api.Settings, doubt func(setting string) error) Wanted {
	return Wanted{
		Enabled:    settings.EnableTerminalAgentHooks,
		Except:     settings.HooksExcept,
		Doubt:      cmp.Or(doubt("enableTerminalAgentHooks"), doubt("hookFolders")),
		Skill:      settings.EnableAgentSkill,
		SkillDoubt: cmp.Or(doubt("enableAgentSkill"), doubt("hookFolders")),
		Folders:    settings.HookFolders,
	}
}

// writes says what a refresh installs or removes. With neither, it only looks.
type writes struct{ hooks, skill bool }

// writesAfter says what a change of the settings calls for. At start, before is the zero value:
// off from the start may only mean a second HEED_HOME, so nothing is removed then.
func (w Wanted) writesAfter(before Wanted) writes {
	newFolders := !slices.Equal(before.Folders, w.Folders)
	newExcept := !slices.Equal(before.Except, w.Except)
	return writes{
		hooks: before.Enabled != w.Enabled || w.Enabled && (newFolders || newExcept || before.Doubt != nil),
		skill: before.Skill != w.Skill || w.Skill && (newFolders || before.SkillDoubt != nil),
	}
}
