package input

import "bytes"

// csi begins every report.
const csi = "\x1b["

const focusGained, focusLost = csi + "I", csi + "O"

// fixedReports tell of focus, gained and lost, and of the theme, dark and light.
var fixedReports = [...]string{focusGained, focusLost, csi + "?997;1n", csi + "?997;2n"}

// The mouse is reported in one of three encodings, each with a button, a column and a row.
const (
	// sgrStart is followed by three numbers, then M for a press or m for a release.
	sgrStart = csi + "<"
	sgrClick = sgrStart + "0;"
	// x10Start is followed by three raw bytes.
	x10Start  = csi + "M"
	x10Click  = x10Start + " "
	x10Length = len(x10Start) + 3
	// In urxvt's, csi is followed by three numbers and M.
	urxvtClick = csi + "32;"
)

// reports is what a run of reports has said.
type reports struct {
	mouse, click bool
	// release is that of the first button. Only SGR's encoding says which button was let go.
	release bool
}

// cutReports takes off the front of a write what the terminal sent by itself.
func cutReports(data []byte) (found reports, rest []byte) {
	for {
		if length := fixedReportLength(data); length > 0 {
			data = data[length:]
		} else if length := mouseReportLength(data); length > 0 {
			found.addMouse(data[:length])
			data = data[length:]
		} else {
			return found, data
		}
	}
}

func (r *reports) addMouse(report []byte) {
	r.mouse = true
	if hasPrefix(report, sgrClick) || hasPrefix(report, x10Click) || hasPrefix(report, urxvtClick) {
		r.click = true
	}
	if hasPrefix(report, sgrClick) && hasSuffix(report, "m") {
		r.release = true
	}
}

func fixedReportLength(data []byte) int {
	for _, report := range fixedReports {
		if hasPrefix(data, report) {
			return len(report)
		}
	}
	return 0
}

func mouseReportLength(data []byte) int {
	switch {
	case hasPrefix(data, x10Start) && len(data) >= x10Length:
		return x10Length
	case hasPrefix(data, sgrStart):
		return numberedReportLength(data, sgrStart, "Mm")
	case hasPrefix(data, csi):
		return numberedReportLength(data, csi, "M")
	}
	return 0
}

// numberedReportLength measures start, three numbers and one of finals. It is zero for anything else.
func numberedReportLength(data []byte, start, finals string) int {
	end := len(data) - len(bytes.TrimLeft(data[len(start):], "0123456789;"))
	if end == len(data) || !consistsOf(data[end:end+1], finals) {
		return 0
	}
	if bytes.Count(data[:end], []byte(";")) != 2 {
		return 0
	}
	return end + 1
}
