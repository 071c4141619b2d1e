package workspace

import (
	"path/filepath"

	"heed/backend/api"
)

// member is all that a roll-up needs to know of a terminal.
type member struct {
	workspaceID string
	// cwd is as the terminal gave it, and folder is its real path.
	cwd, folder string
	mark        api.Mark
}

// rollUp gives the mark of each workspace's folder, which workspaces with the same folder share.
// A terminal that is in no workspace counts for the nearest one above its own folder.
func rollUp(records []Record, members map[string]member) map[string]api.Mark {
	marks := map[string]api.Mark{}
	folders := map[string]string{}
	for _, record := range records {
		marks[record.Folder] = api.MarkIdle
		folders[record.ID] = record.Folder
	}
	for _, m := range members {
		if m.mark == api.MarkIdle {
			continue
		}
		folder, owned := folders[m.workspaceID]
		if !owned {
			folder = m.folder
			for marks[folder] == "" && folder != filepath.Dir(folder) {
				folder = filepath.Dir(folder)
			}
		}
		if mark, ok := marks[folder]; ok {
			marks[folder] = api.MostUrgent(mark, m.mark)
		}
	}
	return marks
}
