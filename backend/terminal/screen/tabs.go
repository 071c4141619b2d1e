package screen

import "slices"

const tabWidth = 8

// tabStops holds sorted columns. It is nil until a program has changed them.
type tabStops []int

func (t tabStops) has(col int) bool {
	if t == nil {
		return col%tabWidth == 0
	}
	_, found := slices.BinarySearch(t, col)
	return found
}

// after returns the next stop, or the last column.
func (t tabStops) after(col, cols int) int {
	for col++; col < cols && !t.has(col); col++ {
		continue
	}
	return min(col, cols-1)
}

// before returns the previous stop, or the first column.
func (t tabStops) before(col int) int {
	for col--; col > 0 && !t.has(col); col-- {
		continue
	}
	return max(col, 0)
}

func (t *tabStops) set(col, cols int, isStop bool) {
	if *t == nil {
		*t = tabStops{}
		t.extend(cols)
	}
	switch at, found := slices.BinarySearch(*t, col); {
	case isStop && !found:
		*t = slices.Insert(*t, at, col)
	case found && !isStop:
		*t = slices.Delete(*t, at, at+1)
	}
}

// extend adds regular stops after the last one, as a resize does.
func (t *tabStops) extend(cols int) {
	if *t == nil {
		return
	}
	for col := t.before(cols + 1); col < cols; col += tabWidth {
		t.set(col, cols, true)
	}
}
