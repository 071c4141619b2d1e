package vt

import "hash/fnv"

// modeColourReports asks for a report whenever the colours change. It is no part of State,
// since no view may learn of it: xterm.js, or the terminal behind `heed attach`, would report too.
const modeColourReports mode = 2031

// Listener is the program that has asked for those reports. The zero value is nobody.
type Listener struct {
	// Group is the process group that was in front when it asked.
	Group int `json:"group"`
	// Knows is a digest of the colours at that time, or at its last report.
	Knows uint32 `json:"knows"`
}

// Jobs is a Host that has a pty. To any other, one program writes all the output.
type Jobs interface {
	// Front returns the foreground process group.
	Front() int
}

func (s *scan) front() int {
	if jobs, ok := s.host.(Jobs); ok {
		return jobs.Front()
	}
	return 1
}

func (s *scan) isListenerInFront() bool {
	return s.listener.Group != 0 && s.listener.Group == s.front()
}

func (s *scan) setColourReports(on bool) {
	if s.mute {
		return
	}
	s.listener = Listener{}
	if on {
		s.listener = Listener{Group: s.front(), Knows: s.colourDigest}
	}
}

// commandEnded follows a shell's mark. A command that ended before its output was read, or one behind ssh, passes for that shell.
func (s *scan) commandEnded() {
	if s.isListenerInFront() {
		s.listener = Listener{}
	}
}

func (s *scan) digestColours() uint32 {
	digest := fnv.New32a()
	for slot := range slotCount {
		rgb := themeColour(s.look, slot).rgb
		_, _ = digest.Write(rgb[:])
	}
	return digest.Sum32()
}

// reportScheme says whether the background is dark or light.
func (s *scan) reportScheme() {
	const dark, light = 1, 2
	background := s.state.colours.get(slotBackground)
	if !background.set {
		background = themeColour(s.look, slotBackground)
	}
	scheme := light
	if rgb := background.rgb; 299*int(rgb[0])+587*int(rgb[1])+114*int(rgb[2]) < 1000*128 {
		scheme = dark
	}
	s.reply("\x1b[?997;%dn", scheme)
}

// Listener returns who has asked for reports of a change of colours.
func (s *Scanner) Listener() Listener { return s.scan.listener }

// SetListener brings back what Listener returned.
func (s *Scanner) SetListener(listener Listener) { s.scan.listener = listener }

// ReportColours tells the listener, once, that the colours have changed. It reports whether
// that is still owed, because another program is in front.
func (s *Scanner) ReportColours() (isOwed bool) {
	listener := &s.scan.listener
	if listener.Group == 0 || listener.Knows == s.scan.colourDigest {
		return false
	}
	if !s.scan.isListenerInFront() {
		return true
	}
	listener.Knows = s.scan.colourDigest
	s.scan.reportScheme()
	return false
}
