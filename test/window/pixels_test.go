//go:build window

package window

import (
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"heed/backend/testkit"
)

// Offsets in the header of the XWD file in which Xvfb keeps the screen.
const (
	xwdHeaderSize  = 0
	xwdWidth       = 16
	xwdHeight      = 20
	xwdRowBytes    = 48
	xwdColours     = 76
	xwdColourBytes = 12
)

// photograph returns what is on the screen within area.
func (d *desktop) photograph(area image.Rectangle) *image.RGBA {
	d.t.Helper()
	file, err := os.ReadFile(filepath.Join(d.folder, "Xvfb_screen0"))
	testkit.Must(d.t, err)
	field := func(offset int) int { return int(binary.BigEndian.Uint32(file[offset:])) }
	pixels := file[field(xwdHeaderSize)+field(xwdColours)*xwdColourBytes:]
	area = area.Intersect(image.Rect(0, 0, field(xwdWidth), field(xwdHeight)))
	picture := image.NewRGBA(area)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := pixels[y*field(xwdRowBytes):]
		for x := area.Min.X; x < area.Max.X; x++ {
			picture.SetRGBA(x, y, color.RGBA{R: row[4*x+2], G: row[4*x+1], B: row[4*x], A: 0xff})
		}
	}
	return picture
}

// findColour returns the smallest rectangle around the pixels that match.
func findColour(picture *image.RGBA, matches func(color.RGBA) bool) image.Rectangle {
	var found image.Rectangle
	for y := picture.Rect.Min.Y; y < picture.Rect.Max.Y; y++ {
		for x := picture.Rect.Min.X; x < picture.Rect.Max.X; x++ {
			if matches(picture.RGBAAt(x, y)) {
				found = found.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return found
}

func (d *desktop) save(picture image.Image, path string) {
	d.t.Helper()
	testkit.Must(d.t, os.MkdirAll(filepath.Dir(path), 0o755))
	file, err := os.Create(path)
	testkit.Must(d.t, err)
	defer file.Close()
	testkit.Must(d.t, png.Encode(file, picture))
}

// keepPicture saves the whole screen for a person to look at, and returns where.
func (d *desktop) keepPicture() string {
	d.t.Helper()
	path := absolute("..", "..", "build", "dist", "pictures", strings.ReplaceAll(d.t.Name(), "/", "-")+".png")
	d.save(d.photograph(image.Rect(0, 0, 1<<15, 1<<15)), path)
	return path
}
