package input

import "heed/backend/sys/lazyregexp"

// maxReport is longer than any one report.
const maxReport = 32

// report matches one thing that a terminal sends by itself. Its groups hold a mouse report's button.
var report = lazyregexp.New(`^\x1b\[(?:` +
	`[IO]` + // focus
	`|\?997;\dn` + // the theme
	`|<(\d+);\d+;\d+[Mm]` + // the mouse, in SGR's encoding
	`|(\d+);\d+;\d+M` + // the mouse, in urxvt's
	`)`)

// A mouse report in X10's encoding ends with three raw bytes: button, column and row.
const (
	x10Start  = "\x1b[M"
	x10Length = len(x10Start) + 3
)

// The first button, in each encoding.
const (
	sgrFirstButton   = "0"
	urxvtFirstButton = "32"
	x10FirstButton   = 32
)

// reports is what a run of reports has said.
type reports struct {
	mouse, click bool
	// release is that of the first button. Only SGR's encoding says which button was let go.
	release bool
}

// cutReports takes the reports off the front of a write.
func cutReports(data []byte) (found reports, rest []byte) {
	for hasPrefix(data, "\x1b[") {
		length := found.take(data)
		if length == 0 {
			break
		}
		data = data[length:]
	}
	return found, data
}

// take notes the report that data begins with, and returns its length, or zero.
func (r *reports) take(data []byte) int {
	if hasPrefix(data, x10Start) && len(data) >= x10Length {
		r.takeMouse(data[len(x10Start)] == x10FirstButton)
		return x10Length
	}
	match := report().FindSubmatch(data[:min(len(data), maxReport)])
	if match == nil {
		return 0
	}
	whole, sgrButton, urxvtButton := match[0], string(match[1]), string(match[2])
	if sgrButton != "" || urxvtButton != "" {
		r.takeMouse(sgrButton == sgrFirstButton || urxvtButton == urxvtFirstButton)
	}
	if sgrButton == sgrFirstButton && hasSuffix(whole, "m") {
		r.release = true
	}
	return len(whole)
}

func (r *reports) takeMouse(isFirstButton bool) {
	r.mouse = true
	r.click = r.click || isFirstButton
}
