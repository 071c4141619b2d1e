package terminal

import (
	"sync"

	"heed/backend/terminal/input"
)

// focusHolder makes one story of the focus reports of several views. Each reports on its own, so one that
// lacks the keyboard may say so after the one that has it, and the program would take that for the last word.
type focusHolder struct {
	mu   sync.Mutex
	view *view
}

// pass calls write for a view's keys, unless they report a loss of focus while another view has it.
func (f *focusHolder) pass(v *view, keys input.Keys, write func(input.Keys) error) error {
	if !keys.GainsFocus() && !keys.LosesFocus() {
		return write(keys)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case keys.GainsFocus():
		f.view = v
	case f.view != nil && f.view != v:
		return nil
	default:
		f.view = nil
	}
	return write(keys)
}

func (f *focusHolder) leave(v *view) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.view == v {
		f.view = nil
	}
}
