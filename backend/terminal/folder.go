package terminal

import "heed/backend/terminal/vt"

// MarkFolderLeft notes in the output that the text above, back to the last such mark, was printed in a folder.
// With "", that was on another machine. A view needs this to tell which file a relative path names.
func (t *Terminal) MarkFolderLeft(folder string) {
	t.later(func() {
		t.inject(vt.FolderLeft(folder))
		t.trimAndPublish()
	})
}
