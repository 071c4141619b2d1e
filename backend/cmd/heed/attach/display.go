package attach

import (
	"bytes"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"heed/backend/terminal/vt"
)

const (
	pushTitle = "\x1b[22;0t"
	// popTitle first clears the title, for terminals that have no stack.
	popTitle        = "\x1b]2;\a\x1b[23;0t"
	focusReports    = "\x1b[?1004h"
	eraseScrollback = "\x1b[3J"

	linkNotice = " no link: keys are not sent "
)

// display is the user's own terminal, with a record of what was done to it.
type display struct {
	out        *os.File
	scanner    *vt.Scanner
	used, live bool
}

func borrow(out *os.File) *display { return &display{out: out, scanner: newScanner()} }

// newScanner assumes the largest size, so that any margin counts as set.
func newScanner() *vt.Scanner {
	return vt.NewScanner(vt.Size{Cols: vt.MaxCols, Rows: vt.MaxRows}, vt.Discard{})
}

// write leaves out of a replay what would make the terminal report its focus, or lose the user's own scrollback.
func (d *display) write(output []byte) error {
	d.scanner.Scan(output, nil)
	if !d.live {
		output = bytes.ReplaceAll(output, []byte(focusReports), nil)
		output = bytes.ReplaceAll(output, []byte(eraseScrollback), nil)
	}
	_, err := d.out.Write(output)
	return err
}

// reset makes room for a replay by scrolling what is there into the scrollback.
func (d *display) reset() error {
	_, rows, err := term.GetSize(int(d.out.Fd()))
	if err != nil {
		return err
	}
	first := pushTitle
	if d.used {
		first = string(d.scanner.State().Undo())
	}
	d.scanner, d.used, d.live = newScanner(), true, false
	_, err = d.out.WriteString(first + strings.Repeat("\n", rows) + "\x1b[H\x1b[J")
	return err
}

func (d *display) goLive() error {
	d.live = true
	if !d.scanner.State().FocusReports {
		return nil
	}
	return d.write([]byte(focusReports))
}

// showLink pushes a notice in at the cursor, and takes it out again, since no replay follows that would paint over it.
func (d *display) showLink(isUp bool) {
	change := fmt.Sprintf("\x1b[%dP", len(linkNotice))
	if !isUp {
		change = fmt.Sprintf("\x1b[%d@\x1b[?7l\x1b[4l\x1b(B\x1b[7m%s", len(linkNotice), linkNotice)
	}
	state := d.scanner.State()
	changed := *state
	changed.NoWrap, changed.Insert = changed.NoWrap || !isUp, changed.Insert && isUp
	_, _ = fmt.Fprintf(d.out, "\x1b7\x1b[m%s\x1b8%s", change, state.Restore(changed)) // the next output fails too
}

// handBack leaves the cursor at the start of a line with nothing under it.
func (d *display) handBack() error {
	if !d.used {
		return nil
	}
	_, err := d.out.Write(append(d.scanner.State().Undo(), popTitle+"\r\n\x1b[J"...))
	return err
}
