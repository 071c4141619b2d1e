package workspace

import (
	"path/filepath"
	"slices"

	"heed/backend/api"
)

// member is all that a roll-up needs to know of a terminal.
type member struct {
	workspaceID string
	// cwd is as the terminal gave it, and folder is its real path.
	cwd, folder string
	status      api.RollUp
}

func statusOf(activity api.Activity) api.RollUp {
	switch {
	case activity.Attention == api.AttentionNeedsInput:
		return api.RollUpNeedsInput
	case activity.Attention == api.AttentionFailed:
		return api.RollUpFailed
	case activity.State == api.StateBlocked:
		return api.RollUpBlocked
	case activity.Attention == api.AttentionFinished:
		return api.RollUpFinished
	case activity.State == api.StateWorking:
		return api.RollUpWorking
	default:
		return api.RollUpDone
	}
}

func urgency(status api.RollUp) int {
	return slices.Index([]api.RollUp{
		api.RollUpDone, api.RollUpWorking, api.RollUpFinished, api.RollUpBlocked, api.RollUpFailed, api.RollUpNeedsInput,
	}, status)
}

// rollUp gives the status of each workspace's folder, which workspaces with the same folder share.
func rollUp(records []Record, members map[string]member) map[string]api.RollUp {
	statuses, folders := map[string]api.RollUp{}, map[string]string{}
	for _, record := range records {
		statuses[record.Folder], folders[record.ID] = api.RollUpDone, record.Folder
	}
	for _, m := range members {
		if m.status == api.RollUpDone {
			continue
		}
		folder, owned := folders[m.workspaceID]
		if !owned {
			folder = m.folder
			for statuses[folder] == "" && folder != filepath.Dir(folder) {
				folder = filepath.Dir(folder)
			}
		}
		if status, ok := statuses[folder]; ok && urgency(m.status) > urgency(status) {
			statuses[folder] = m.status
		}
	}
	return statuses
}
