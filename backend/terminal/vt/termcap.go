package vt

import (
	"encoding/hex"
	"strings"
)

// capabilities are what Heed can do beyond the terminfo entry of xterm-256color.
var capabilities = map[string]string{
	"Su":     "",
	"Tc":     "",
	"Smulx":  "\x1b[4:%p1%dm",
	"Setulc": "\x1b[58:2::%p1%{65536}%/%d:%p1%{256}%/%{255}%&%d:%p1%{255}%&%dm",
}

// reportCapabilities answers XTGETTCAP. It says nothing of other names, for which terminfo is right.
func (s *scan) reportCapabilities(hexNames string) {
	for hexName := range strings.SplitSeq(hexNames, ";") {
		name, err := hex.DecodeString(hexName)
		switch value, has := capabilities[string(name)]; {
		case err != nil || !has:
		case value == "":
			s.reply("\x1bP1+r%s"+stringEnd, hexName)
		default:
			s.reply("\x1bP1+r%s=%X"+stringEnd, hexName, value)
		}
	}
}
