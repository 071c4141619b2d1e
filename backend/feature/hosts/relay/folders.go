package relay

import (
	"cmp"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/sys/loginenv"
)

// maxFolders is more than anyone reads through. The rest are reached by typing their path.
const maxFolders = 2000

func listFolders(r *http.Request) (any, error) {
	path := loginenv.ExpandHome(os.Environ(), cmp.Or(r.URL.Query().Get("path"), "~"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(os.Getenv("HOME"), path)
	}
	folder := api.Folder{Path: filepath.Clean(path), Folders: []string{}}
	entries, err := os.ReadDir(folder.Path)
	if errors.Is(err, fs.ErrPermission) {
		return nil, apierr.New(http.StatusForbidden, "you may not look into %s", folder.Path)
	} else if err != nil {
		return nil, apierr.NotFound("there is no folder %s", folder.Path)
	}
	for _, entry := range entries {
		if !isFolder(folder.Path, entry) {
			continue
		}
		if folder.More = len(folder.Folders) == maxFolders; folder.More {
			break
		}
		folder.Folders = append(folder.Folders, entry.Name())
	}
	return folder, nil
}

func isFolder(parent string, entry fs.DirEntry) bool {
	if entry.Type() != fs.ModeSymlink {
		return entry.IsDir()
	}
	target, err := os.Stat(filepath.Join(parent, entry.Name()))
	return err == nil && target.IsDir()
}
