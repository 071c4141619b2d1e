package desktop

import (
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"heed/backend/testkit"
)

// PicturePath is where a picture goes that is not part of the docs.
func PicturePath(name string) string {
	return filepath.Join(Built(".."), "dist", "pictures", name+".png")
}

// Save writes a picture as PNG.
func (d *Desktop) Save(picture image.Image, path string) {
	d.t.Helper()
	testkit.Must(d.t, os.MkdirAll(filepath.Dir(path), 0o755))
	file, err := os.Create(path)
	testkit.Must(d.t, err)
	defer file.Close()
	testkit.Must(d.t, png.Encode(file, picture))
}

// KeepPicture saves the whole screen for a person to look at, and returns where.
func (d *Desktop) KeepPicture() string {
	d.t.Helper()
	path := PicturePath(strings.ReplaceAll(d.t.Name(), "/", "-"))
	d.Save(d.Display.Photograph(d.Display.Bounds()), path)
	return path
}
