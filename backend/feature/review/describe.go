package review

import (
	"heed/backend/api"
	"heed/backend/sys/git"
)

func describe(file git.FileDiff) api.DiffFile {
	described := api.DiffFile{
		Path: file.Path, OldPath: file.OldPath, Change: changeOf(file), Kind: kindOf(file), Reason: file.SkipReason(),
		Added: file.Added, Removed: file.Removed, Large: file.IsLarge, Patch: file.Patch,
	}
	if described.Kind == api.FileSkipped { // its mode and id are made up
		return described
	}
	if !file.IsAdded() {
		described.OldMode, described.OldID = file.OldMode, file.OldID
	}
	if !file.IsDeleted() {
		described.NewMode, described.NewID = file.NewMode, file.NewID
	}
	return described
}

func changeOf(file git.FileDiff) api.FileChange {
	switch {
	case file.IsAdded():
		return api.FileAdded
	case file.IsDeleted():
		return api.FileDeleted
	case file.OldPath != "":
		return api.FileRenamed
	default:
		return api.FileModified
	}
}

func kindOf(file git.FileDiff) api.FileKind {
	switch {
	case file.SkipReason() != "":
		return api.FileSkipped
	case file.IsSubmodule():
		return api.FileSubmodule
	case file.IsBinary:
		return api.FileBinary
	case file.IsSymlink():
		return api.FileSymlink
	default:
		return api.FileText
	}
}

func statOf(files []git.FileDiff) api.DiffStat {
	stat := api.DiffStat{Files: len(files)}
	for _, file := range files {
		stat.Added += file.Added
		stat.Removed += file.Removed
	}
	return stat
}
