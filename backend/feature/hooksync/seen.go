package hooksync

import (
	"slices"

	"heed/backend/api"
	"heed/backend/status/monitor"
	"heed/backend/sys/process"
)

const (
	// seenMemo holds Service.seen.
	seenMemo = "hook-folders-seen.1"
	// maxSeen bounds the list for someone who gives each run a new folder.
	maxSeen = 50
)

// noteFolder remembers the config folder of a terminal's agent, unless it is the usual one, and reports whether that is news.
func (s *Service) noteFolder(status monitor.Status) bool {
	pid, cwd := status.LocalAgent()
	if status.Agent == nil || pid == 0 {
		return false
	}
	target := status.Agent.Install
	folder := target.FolderUsedBy(process.Environ(pid), cwd)
	if folder == "" || folder == target.FolderUsedBy(s.Environ(), "") {
		return false
	}
	item := api.HookFolderItem(status.Agent.ID, folder)
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.Contains(s.seen, item) {
		return false
	}
	s.seen = append(s.seen[max(0, len(s.seen)+1-maxSeen):], item)
	s.Memos.Keep(seenMemo, s.seen)
	return true
}

func (s *Service) seenFolders() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.seen)
}
