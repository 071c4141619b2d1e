package terminal

import (
	"cmp"
	"slices"
	"sync"

	"heed/backend/api"
	"heed/backend/sys/pty"
	"heed/backend/terminal/vt"
)

// sizer gives the pty the size of the view that was used last. It has a lock of its own,
// because a key must find that size in place. The journal follows in adoptSize.
type sizer struct {
	pty *pty.Pty

	mu   sync.Mutex
	size Size
	look api.Appearance
	// wishes is ordered by last use, the latest last.
	wishes []wish
	// isDisturbed lasts from disturb to restore.
	isDisturbed bool
	// isFrozen leaves the pty to the next daemon.
	isFrozen bool
}

// wish is the size that a view last asked for.
type wish struct {
	view *view
	size Size
}

func ptySize(size Size, look api.Appearance) pty.Size {
	width, height := vt.CellPixels(look)
	return pty.Size{Cols: size.Cols, Rows: size.Rows, CellWidth: width, CellHeight: height}
}

func (s *sizer) get() Size {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.size
}

// set holds until a view asks for a size, or another view is used.
func (s *sizer) set(size Size) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.change(size)
}

func (s *sizer) setLook(look api.Appearance) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.look = look
}

// ask counts as a use, unless the view is returning, or is hidden or aside while another in sight has the size.
// A view that asks for no valid size has no wish.
func (s *sizer) ask(v *view, size Size) {
	s.mu.Lock()
	defer s.mu.Unlock()
	inSight := s.lastInSight()
	givesWay := (v.isHidden || v.isAside) && inSight != nil && inSight != v
	s.withdraw(v)
	if !size.Valid() {
		return
	}
	size.Cols = max(size.Cols, api.MinViewCols)
	switch {
	case v.isReturning && size != s.size, givesWay:
		s.wishes = slices.Insert(s.wishes, 0, wish{v, size})
	default:
		s.grant(wish{v, size})
	}
}

// settle gives a returning view its size, if the view that had the present one has not come back.
func (s *sizer) settle(v *view) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if n := len(s.wishes); v.isReturning && n > 0 && s.wishes[n-1].view == v {
		s.change(s.wishes[n-1].size)
	}
	v.isReturning = false
}

// use says that a view has sent a key.
func (s *sizer) use(v *view) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if n := len(s.wishes); n > 0 && s.wishes[n-1].view == v && !v.isReturning {
		return
	}
	v.isReturning = false
	if wished, ok := s.withdraw(v); ok {
		s.grant(wished)
	}
}

// setSight passes the size from a view that goes out of sight to one that is in sight, as in another window.
func (s *sizer) setSight(v *view, isHidden, isAside bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	v.isHidden = isHidden
	v.isAside = isAside
	if n := len(s.wishes); !isHidden || n == 0 || s.wishes[n-1].view != v {
		return
	}
	if wished, ok := s.withdraw(s.lastInSight()); ok {
		s.grant(wished)
	}
}

func (s *sizer) leave(v *view) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, ok := s.withdraw(v); ok && len(s.wishes) > 0 {
		wished, _ := s.withdraw(cmp.Or(s.lastInSight(), s.wishes[len(s.wishes)-1].view))
		s.grant(wished)
	}
}

// disturb gives the pty another width until restore. The journal and the views never see it.
func (s *sizer) disturb() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isFrozen {
		return
	}
	s.isDisturbed = true
	other := s.size
	if other.Cols--; other.Cols == 0 {
		other.Cols = 2
	}
	s.pty.SetSize(ptySize(other, s.look))
}

func (s *sizer) restore() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isDisturbed {
		s.isDisturbed = false
		s.pty.SetSize(ptySize(s.size, s.look))
	}
}

// freeze ends any disturbance, and keeps the size as it is from then on.
func (s *sizer) freeze() {
	s.mu.Lock()
	s.isFrozen = true
	s.mu.Unlock()
	s.restore()
}

// The rest expect the lock to be held.

// lastInSight is the view that was used last of those that are not hidden, or nil.
func (s *sizer) lastInSight() *view {
	for _, w := range slices.Backward(s.wishes) {
		if !w.view.isHidden {
			return w.view
		}
	}
	return nil
}

func (s *sizer) withdraw(v *view) (wished wish, ok bool) {
	i := slices.IndexFunc(s.wishes, func(w wish) bool { return w.view == v })
	if i < 0 {
		return wish{}, false
	}
	wished = s.wishes[i]
	s.wishes = slices.Delete(s.wishes, i, i+1)
	return wished, true
}

func (s *sizer) grant(wished wish) {
	s.wishes = append(s.wishes, wished)
	s.change(wished.size)
}

func (s *sizer) change(size Size) {
	if size != s.size && !s.isFrozen {
		s.size = size
		s.pty.SetSize(ptySize(size, s.look))
	}
}
