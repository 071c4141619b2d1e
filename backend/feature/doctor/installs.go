package doctor

import (
	"slices"

	"github.com/kballard/go-shellquote"

	"heed/backend/api"
)

// checkFurther has a check for each further config folder of an agent.
func checkFurther(s api.HookStatus, settings api.Settings) (checks []api.Check) {
	for _, folder := range s.FurtherFolders() {
		arguments := s.Agent + " " + shellquote.Join(folder.Folder)
		isDeclined := slices.Contains(settings.DismissedHints, api.HookFolderHint(s.Agent, folder.Folder))
		switch {
		case folder.Item != "" && folder.Hooks.Status == api.HookError && wantsHooks(s, settings):
			checks = append(checks, failed(s.Name, "%s. Mend that, then run `heed hooks enable`; or run `heed hooks remove %s`.", folder.Hooks.Error, arguments))
		case !wantsHooks(s, settings) && folder.Hooks.FoundIn == "":
			checks = append(checks, passed(s.Name, "It also uses %s, where hooks are off too.", folder.Folder))
		case folder.Item != "" || !wantsHooks(s, settings) || folder.Hooks.Status == api.HookInstalled || folder.Hooks.Status == api.HookNeedsTrust:
			s.Status, s.Path, s.Error, s.FoundIn, s.Note = folder.Hooks.Status, folder.Hooks.Path, folder.Hooks.Error, folder.Hooks.FoundIn, folder.Note
			checks = append(checks, checkHooks(s, settings))
		case folder.Hooks.Status == api.HookError && folder.Hooks.FoundIn != "":
			checks = append(checks, failed(s.Name, "%s. Mend that, then run `heed hooks enable`.", folder.Hooks.Error))
		case isDeclined:
			checks = append(checks, passed(s.Name, "It also uses %s, where you declined hooks. `heed hooks add %s` installs them.", folder.Folder, arguments))
		default:
			checks = append(checks, failed(s.Name, "It also uses %s, whose hooks are missing or outdated. Run `heed hooks add %s`, or decline with `heed hooks remove %[2]s`.",
				folder.Folder, arguments))
		}
	}
	return checks
}

// checkSkills has a check for each skill that is not as the settings say, or else one for them all.
func checkSkills(statuses []api.HookStatus, enabled bool) (checks []api.Check) {
	installed := 0
	check := func(name string, skill api.InstallStatus) {
		switch name += " skill"; {
		case !enabled && skill.FoundIn != "":
			checks = append(checks, failed(name, "It is turned off, but remains in %s. Run `heed skill disable` to remove it.", skill.FoundIn))
		case !enabled, skill.Status == "", skill.Status == api.HookAgentAbsent:
		case skill.Status == api.HookInstalled:
			installed++
		case skill.Status == api.HookError:
			checks = append(checks, failed(name, "%s. Mend that, then run `heed skill enable`.", skill.Error))
		default:
			checks = append(checks, failed(name, "%s is missing or outdated. Run `heed skill enable`.", skill.Path))
		}
	}
	for _, s := range statuses {
		check(s.Name, s.Skill)
		for _, folder := range s.FurtherFolders() {
			if folder.Item != "" {
				check(s.Name, folder.Skill)
			}
		}
	}
	if len(checks) == 0 && installed > 0 {
		return []api.Check{passed("Skill", "It is installed for each agent that takes one.")}
	}
	return checks
}
