package desktop

import (
	"encoding/binary"
	"image"
	"image/color"
	"os"
	"syscall"
	"testing"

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

// Display is the screen's live pixels, shared with Xvfb, so that a look costs next to nothing.
type Display struct {
	pixels   []byte
	rowBytes int
	bounds   image.Rectangle
}

func openDisplay(t testing.TB, path string) *Display {
	t.Helper()
	file, err := os.Open(path)
	testkit.Must(t, err)
	defer file.Close()
	info, err := file.Stat()
	testkit.Must(t, err)
	shared, err := syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = syscall.Munmap(shared) })
	field := func(offset int) int { return int(binary.BigEndian.Uint32(shared[offset:])) }
	return &Display{
		pixels:   shared[field(xwdHeaderSize)+field(xwdColours)*xwdColourBytes:],
		rowBytes: field(xwdRowBytes),
		bounds:   image.Rect(0, 0, field(xwdWidth), field(xwdHeight)),
	}
}

// Bounds is the whole screen.
func (d *Display) Bounds() image.Rectangle { return d.bounds }

// At returns one pixel as it is now.
func (d *Display) At(x, y int) color.RGBA {
	pixel := d.pixels[y*d.rowBytes+4*x:]
	return color.RGBA{R: pixel[2], G: pixel[1], B: pixel[0], A: 0xff}
}

// Photograph copies what is on the screen within area.
func (d *Display) Photograph(area image.Rectangle) *image.RGBA {
	area = area.Intersect(d.bounds)
	picture := image.NewRGBA(area)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			picture.SetRGBA(x, y, d.At(x, y))
		}
	}
	return picture
}

// Find returns the smallest rectangle around the pixels of area that match.
func (d *Display) Find(area image.Rectangle, matches func(color.RGBA) bool) image.Rectangle {
	area = area.Intersect(d.bounds)
	var found image.Rectangle
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if matches(d.At(x, y)) {
				found = found.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return found
}
