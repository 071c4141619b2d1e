package screen

import (
	"bytes"

	"heed/backend/terminal/grapheme"
	"heed/backend/terminal/vt"
)

// filter is the vt.Handler that does to a grid what xterm.js does to its screen, oddities included.
type filter struct {
	state vt.State
	// grid is main, or a grid that lives as long as the alternate screen shows.
	main, grid                *grid
	mainSaved, alternateSaved position
	history                   []row
	scrollback                int
	// room is how many rows the history may have since the last resize, and staleRows how many of its oldest have an earlier width.
	room, staleRows int
	// scrolled counts all rows that have left the top.
	scrolled uint64
	clusters clusters
	// preceding is the cluster that the next character may join. Any control or sequence ends it.
	preceding         grapheme.Cluster
	lastPen, lastFill lastLook
}

func newFilter(state vt.State, scrollback int) filter {
	main := newGrid(state.Size)
	return filter{state: state, main: main, grid: main, scrollback: scrollback}
}

func (f *filter) endCluster() { f.preceding = grapheme.Cluster{} }

func (f *filter) Control(code byte) {
	f.endCluster()
	f.state.ApplyControl(code)
}

func (f *filter) String(kind byte, body []byte, _ string) {
	f.endCluster()
	if link, ok := bytes.CutPrefix(body, []byte("8;")); ok && kind == ']' {
		f.state.ApplyLink(string(link))
	}
}

// format handles the controls that come with text.
func (f *filter) format(code byte) {
	f.endCluster()
	switch code {
	case '\n', '\v', '\f':
		f.lineFeed()
	case '\r':
		f.grid.cursor.col = 0
	case '\b':
		f.backspace()
	case '\t':
		f.tab(1)
	}
}

func (f *filter) Escape(seq *vt.Sequence) {
	f.endCluster()
	f.state.ApplyEscape(seq)
	if seq.Intermediate == '#' && seq.Final == '8' {
		f.fillForAlignment()
	}
	if seq.Intermediate != 0 {
		return
	}
	switch g := f.grid; seq.Final {
	case 'D':
		f.index()
	case 'E':
		g.cursor.col = 0
		f.index()
	case 'H':
		g.tabs.set(g.cursor.col, g.size.Cols, true)
	case 'M':
		f.reverseIndex()
	case '7':
		f.saveCursor()
	case '8':
		f.restoreCursor()
	case 'c':
		scrolled := f.scrolled
		*f = newFilter(f.state, f.scrollback)
		f.scrolled = scrolled
	}
}

func (f *filter) CSI(seq *vt.Sequence) {
	switch {
	case seq.SetsModes():
		for _, param := range seq.Params {
			f.setMode(seq, param)
		}
	case f.state.ApplyCSI(seq):
		f.followState(seq)
	case seq.Prefix == 0 && seq.Intermediate == 0:
		f.move(seq)
		f.edit(seq)
	case seq.Prefix == 0:
		f.shiftColumns(seq)
	case seq.Prefix == '?' && seq.Intermediate == 0 && (seq.Final == 'J' || seq.Final == 'K'):
		f.edit(seq)
	}
	f.endCluster()
}

func (f *filter) setMode(seq *vt.Sequence, number int) {
	const origin, savedCursor, fullScreen = 6, 1048, 1049
	f.state.SetMode(seq, number)
	if seq.Prefix == 0 {
		return
	}
	savesCursor := number == savedCursor || number == fullScreen
	if savesCursor && seq.Final == 'h' {
		f.saveCursor()
	}
	if f.state.Alternate == (f.grid == f.main) {
		f.switchGrid()
	}
	if savesCursor && seq.Final == 'l' {
		f.restoreCursor()
	}
	if number == origin {
		f.place(0, 0)
	}
}

func (f *filter) switchGrid() {
	cursor := f.grid.cursor
	f.grid = f.main
	if f.state.Alternate {
		f.grid = newGrid(f.state.Size)
		for y := range f.grid.extras {
			f.grid.extras[y].looks.set(0, f.state.Size.Cols, f.fill())
		}
	}
	f.grid.cursor = cursor
}

// followState does what a state-setting sequence does to the cursor.
func (f *filter) followState(seq *vt.Sequence) {
	if seq.Prefix != 0 {
		return
	}
	switch seq.Final {
	case 's':
		f.saveCursor()
	case 'u':
		f.restoreCursor()
	case 'r':
		if rows := f.state.Size.Rows; min(seq.Param(1, rows), rows) > seq.Param(0, 1) {
			f.place(0, 0)
		}
	case 'p':
		*f.saved() = position{}
	}
}
