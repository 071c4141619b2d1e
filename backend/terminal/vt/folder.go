package vt

import (
	"strconv"

	"heed/backend/sys/text"
)

// oscFolderLeft is Heed's own sequence. It names the folder that was left, and not the new one,
// so that it still tells about all the text above it once the journal's front is trimmed.
const oscFolderLeft = 7772

// FolderLeft returns the mark for a folder that the terminal has left. It draws nothing.
func FolderLeft(folder string) []byte {
	return appendOSC(nil, strconv.Itoa(oscFolderLeft)+";"+text.Printable(folder))
}

// folderLeft passes on only a mark that was injected, so no program can say where its text is from.
func (s *scan) folderLeft(folder string) {
	if s.mute {
		s.out = append(s.out, FolderLeft(folder)...)
	}
}
