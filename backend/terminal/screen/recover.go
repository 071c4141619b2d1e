package screen

import (
	"log"
	"runtime/debug"

	"heed/backend/terminal/vt"
)

// recovering is the filter behind a recovery from panics. There is one for each sequence,
// so that the parser keeps its place and no later change of mode is lost.
type recovering struct {
	filter

	wasRebuilt bool
	onRebuild  func(cause any)
}

func (r *recovering) Text(text []byte) {
	defer r.rebuildOnPanic()
	r.filter.Text(text)
}

func (r *recovering) Escape(seq *vt.Sequence) {
	defer r.rebuildOnPanic()
	r.filter.Escape(seq)
}

func (r *recovering) CSI(seq *vt.Sequence) {
	defer r.rebuildOnPanic()
	r.filter.CSI(seq)
}

// rebuildOnPanic must be deferred. Only a screen's first panic is told of,
// since a program that is asked to redraw may cause it again.
func (r *recovering) rebuildOnPanic() {
	cause := recover()
	if cause == nil {
		return
	}
	r.rebuild()
	if r.wasRebuilt {
		return
	}
	r.wasRebuilt = true
	if r.onRebuild != nil {
		r.onRebuild(cause)
	} else {
		log.Printf("a terminal's screen was rebuilt after a panic: %v\n%s", cause, debug.Stack())
	}
}

// rebuild drops all text, since any of it may be at fault. The modes and the size stay.
func (f *filter) rebuild() {
	*f = newFilter(f.state, f.scrollback)
	if f.state.Alternate {
		f.switchGrid()
	}
}
