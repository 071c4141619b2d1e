package hooks

import (
	"os"
	"strings"
	"testing"

	"heed/backend/api"
)

const skillFile = ".strict/skills/heed/SKILL.md"

func newSkillMachine(t *testing.T) *machine {
	m := newMachine(t)
	m.agents[0].Target.Skills = "skills"
	return m
}

func TestSkillAndHooksComeAndGoApartAndLeaveNoTrace(t *testing.T) {
	m := newSkillMachine(t)
	m.must(os.Mkdir(m.path("work account"), 0o700))
	before := m.tree()
	manager := m.manager(listing("strict:~/work account"))
	statuses := manager.SyncSkill(m.environ, true)
	m.want(statuses, notInstalled)
	if statuses[0].Skill.Status != installed || statuses[1].Skill != (api.InstallStatus{}) || !strings.HasPrefix(m.read(skillFile), Skill) {
		t.Errorf("got %+v and %+v", statuses[0].Skill, statuses[1].Skill)
	}
	m.wantFile("work account/skills/heed/SKILL.md", m.read(skillFile))

	manager.Sync(m.environ, true, nil)
	statuses = manager.SyncSkill(m.environ, false)
	m.want(statuses, installed)
	if statuses[0].Skill.Status != notInstalled {
		t.Errorf("got %+v", statuses[0].Skill)
	}
	manager.Sync(m.environ, false, nil)
	m.wantTree(before)
}

func TestOlderSkillIsUpdatedAndTheUsersOwnCopyIsLeftAlone(t *testing.T) {
	m := newSkillMachine(t)
	m.write(skillFile, "older"+skillNotice)
	if got := m.status()[0].Skill; got.Status != api.HookOutdated {
		t.Errorf("got %+v", got)
	}
	m.manager(Further{}).SyncSkill(m.environ, true)
	m.wantFile(skillFile, Skill+skillNotice)

	m.write(skillFile, Skill)
	if got := m.manager(Further{}).SyncSkill(m.environ, true)[0].Skill; !strings.HasPrefix(got.Error, m.path(skillFile)+" is not Heed's file") {
		t.Errorf("got %+v", got)
	}
	m.manager(Further{}).SyncSkill(m.environ, false)
	m.wantFile(skillFile, Skill)
}
