// Package appicon holds Heed's icon, for a desktop whose icon theme lacks it because Heed is not installed.
package appicon

import (
	"bytes"
	_ "embed"
	"os"
	"path/filepath"

	"heed/backend/sys/store"
)

// Name names the desktop entry and the icon that an installation adds.
const Name = "heed"

// PNG is the icon, 128 pixels wide.
//
//go:embed icon.png
var PNG []byte

// Locate returns the path of a copy in the state folder, which it writes if need be. Failing that, it returns Name.
func Locate(stateFolder string) string {
	if stateFolder == "" {
		return Name
	}
	path := filepath.Join(stateFolder, "icon.png")
	if stored, _ := os.ReadFile(path); !bytes.Equal(stored, PNG) && store.WriteAtomic(path, PNG) != nil {
		return Name
	}
	return path
}
