package vt

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"heed/backend/sys/text"
)

// maxTitles is the depth of xterm's title stack.
const maxTitles = 10

// command handles an OSC. Those not named here are dropped.
func (s *scan) command(whole, terminator string) {
	name, body, _ := strings.Cut(whole, ";")
	number, err := strconv.ParseUint(name, 10, 16)
	if err != nil {
		return
	}
	switch number {
	case 0, 2:
		s.setTitle(text.Printable(body))
	case 4, 10, 11, 12, 104, 110, 111, 112:
		s.colourCommand(int(number), body, terminator)
	case 7:
		s.folder(body)
	case 8:
		s.link(text.Printable(body))
	case 9:
		s.progressOrNotification(body)
	case 52:
		s.clipboard(body)
	case 99:
		s.kittyNotification(body)
	case 133:
		if strings.HasPrefix(body, "D") { // a command has ended, and the shell did not ask for what that left on
			s.setKeyboard(Keyboard{})
			s.commandEnded()
		}
		s.emit(ShellMark, text.Printable(body))
		s.out = appendOSC(s.out, text.Printable(whole))
	case 777:
		if message, ok := strings.CutPrefix(body, "notify;"); ok {
			s.emit(Notification, text.Printable(strings.Replace(message, ";", ": ", 1)))
		}
	case 7501:
		s.status(body, terminator)
	case 7577:
		s.emit(Resume, body)
	case 7770:
		if state, ok := field(strings.ReplaceAll(body, ";", ":"), "state"); ok {
			s.emit(Plain, state)
		}
	case 7771:
		s.emit(KeyedMark, body)
	case oscFolderLeft:
		s.folderLeft(body)
	}
}

// field finds a key's last value in "key=value:key=value".
func field(pairs, key string) (value string, found bool) {
	for pair := range strings.SplitSeq(pairs, ":") {
		if rest, ok := strings.CutPrefix(pair, key+"="); ok {
			value, found = rest, true
		}
	}
	return value, found
}

func (s *scan) status(body, terminator string) {
	if body == "?" {
		s.reply("\x1b]7501;?%s", terminator)
	} else {
		s.emit(Status, body)
	}
}

func (s *scan) setTitle(title string) {
	s.state.title = title
	s.emit(Title, title)
	s.out = appendOSC(s.out, "2;"+title)
}

func (s *scan) pushTitle() {
	if len(s.titles) == maxTitles {
		s.titles = slices.Delete(s.titles, 0, 1)
	}
	s.titles = append(s.titles, s.state.title)
}

func (s *scan) popTitle() {
	if last := len(s.titles) - 1; last >= 0 {
		s.setTitle(s.titles[last])
		s.titles = s.titles[:last]
	}
}

func (s *scan) link(body string) {
	if s.state.ApplyLink(body) {
		s.out = appendLink(s.out, s.state.link)
	}
}

// folder leaves the path out, since it may be another machine's. The process can be asked for its own.
func (s *scan) folder(body string) {
	scheme, rest, _ := strings.Cut(body, "://")
	isFolder := scheme == "file" || scheme == "kitty-shell-cwd"
	if isFolder && strings.Contains(rest, "/") {
		s.emit(Cwd, "")
	}
}

// progressOrNotification tells iTerm2's messages from ConEmu's numbered commands, which share OSC 9.
func (s *scan) progressOrNotification(body string) {
	const lastConEmuCommand = 12
	first, rest, _ := strings.Cut(body, ";")
	if number, err := strconv.Atoi(first); err != nil || number > lastConEmuCommand {
		s.emit(Notification, text.Printable(body))
	} else if first == "4" {
		s.emit(Progress, text.Printable(rest))
	}
}

// kittyNotification reports a title or body, and skips queries, icons and the like.
func (s *scan) kittyNotification(body string) {
	metadata, message, _ := strings.Cut(body, ";")
	if part, named := field(metadata, "p"); named && part != "title" && part != "body" {
		return
	}
	if encoded, _ := field(metadata, "e"); encoded == "1" {
		decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(message, "="))
		if err != nil {
			return
		}
		message = string(decoded)
	}
	s.emit(Notification, text.Printable(message))
}

// clipboard lets a write through. A read would hand the user's clipboard to any remote host.
func (s *scan) clipboard(body string) {
	if strings.Contains(body, ";") && !strings.Contains(body, "?") {
		s.host.Flash(appendOSC(nil, clipboardPrefix+text.Printable(body)))
	}
}
