package hooks

import (
	"heed/backend/api"
)

// attempt is how the last Sync of one folder went, which its files alone do not show.
type attempt struct {
	removing bool
	err      error
	// files is the fingerprint of the files after the attempt.
	files string
}

// place names an install in one further folder or, with no folder, in the usual one.
type place struct{ key, folder string }

func (m *Manager) statuses(environ []string) []api.HookStatus {
	statuses := make([]api.HookStatus, len(m.agents))
	for i, agent := range m.agents {
		hooks := m.usualStatus(agent, environ)
		statuses[i] = api.HookStatus{
			Agent: agent.ID, Name: agent.Name, Note: agent.Target.note(hooks.Status), Change: agent.Target.change(),
			Status: hooks.Status, Path: hooks.Path, Error: hooks.Error, FoundIn: hooks.FoundIn,
		}
		if usual, err := m.locate(agent, environ); err == nil {
			statuses[i].Folder = usual.folder
		}
		if agent.Target.Skills != "" {
			statuses[i].Skill = m.usualStatus(agent.skill(), environ)
		}
		if further := m.furtherStatuses(agent, environ); further != nil {
			statuses[i].Further = &further
		}
	}
	return statuses
}

func (m *Manager) usualStatus(agent Agent, environ []string) api.InstallStatus {
	var status api.InstallStatus
	here, err := m.locate(agent, environ)
	if err == nil {
		status.Path = here.path(agent.Target.mainFile())
		status.Status = api.HookAgentAbsent
		if here.isPresent(environ) {
			status.Status, err = here.inspect()
		}
	}
	return m.lastSync[place{key: agent.key()}].judge(status, err, m.foldersOf(agent, environ))
}

func (m *Manager) furtherStatuses(agent Agent, environ []string) (statuses []api.HookFolder) {
	for _, f := range m.furtherFolders(agent, environ) {
		status := api.HookFolder{Folder: f.folder, Item: f.item, Hooks: m.furtherStatus(f.agentFolder)}
		status.Note = agent.Target.note(status.Hooks.Status)
		if agent.Target.Skills != "" {
			status.Skill = m.furtherStatus(agentFolder{agent.skill(), f.folder, m.receipts})
		}
		statuses = append(statuses, status)
	}
	return statuses
}

func (m *Manager) furtherStatus(f agentFolder) api.InstallStatus {
	status := api.InstallStatus{Path: f.path(f.Target.mainFile())}
	var folders []agentFolder
	err := f.checkExists()
	if err == nil {
		folders = append(folders, f)
		status.Status, err = f.inspect()
	}
	return m.lastSync[place{f.key(), f.folder}].judge(status, err, folders)
}

// judge weighs what the files show against what the latest Sync was asked to do.
func (a attempt) judge(status api.InstallStatus, fault error, folders []agentFolder) api.InstallStatus {
	status.FoundIn = foundIn(folders)
	if a.err != nil && a.files != fingerprint(folders) {
		a.err = nil // The user may have mended its cause.
	}
	switch {
	case a.removing && a.err != nil:
		fault = a.err
	case a.removing && fault != nil && status.FoundIn == "":
		// A fault in a file that holds nothing of Heed's is not Heed's business.
		status.Status, fault = api.HookNotInstalled, nil
	case fault == nil && (status.Status == api.HookNotInstalled || status.Status == api.HookOutdated):
		fault = a.err
	}
	if fault != nil {
		status.Status, status.Error = api.HookError, fault.Error()
	}
	return status
}

func (t Target) note(state api.HookState) string {
	if state == api.HookNeedsTrust && t.TrustNote != "" {
		return t.TrustNote
	}
	return t.Note
}
