package screen

import (
	"slices"
	"unique"

	"heed/backend/terminal/codec"
	"heed/backend/terminal/vt"
)

// look is a vt.Look in the room of one pointer. The zero value is the default.
type look struct{ handle unique.Handle[vt.Look] }

func lookOf(value vt.Look) look {
	if value == (vt.Look{}) {
		return look{}
	}
	return look{unique.Make(value)}
}

func (l look) value() vt.Look {
	if l == (look{}) {
		return vt.Look{}
	}
	return l.handle.Value()
}

func (l look) isDim() bool {
	pen := l.value().Pen
	return pen.Dim()
}

func (l look) isProtected() bool {
	pen := l.value().Pen
	return pen.Protected()
}

// lastLook spares the search for a look that has not changed.
type lastLook struct{ look }

func (l *lastLook) of(value vt.Look) look {
	if value != l.value() {
		l.look = lookOf(value)
	}
	return l.look
}

// looks has one for each of a row's first cells. The others have the default.
type looks []look

func (l looks) at(col int) look {
	if col < 0 || col >= len(l) {
		return look{}
	}
	return l[col]
}

// between shares its result, to which nothing can be added in place.
func (l looks) between(from, to int) looks { return slices.Clip(l[min(from, len(l)):min(to, len(l))]) }

func (l *looks) extend(cells int) {
	if cells > len(*l) {
		*l = append(*l, make(looks, cells-len(*l))...)
	}
}

func (l *looks) set(from, to int, value look) {
	if value == (look{}) && to >= len(*l) {
		*l = (*l)[:min(from, len(*l))]
		return
	}
	l.extend(to)
	for col := from; col < to; col++ {
		(*l)[col] = value
	}
}

// shift follows the cells from a column on, as they move to the right, or for a negative count to the left.
func (l *looks) shift(col, cols, count int, fill look) {
	if len(*l) <= col && fill == (look{}) {
		return
	}
	l.extend(cols)
	freed := slide((*l)[col:], count)
	for i := range freed {
		freed[i] = fill
	}
}

// transfer lists runs of one look.
func (l *looks) transfer(c *codec.Codec) {
	type run struct {
		look  vt.Look
		cells int
	}
	var runs []run
	for col, each := range *l {
		if col == 0 || each != (*l)[col-1] {
			runs = append(runs, run{look: each.value()})
		}
		runs[len(runs)-1].cells++
	}
	codec.List(c, &runs, func(r *run) {
		r.look.Transfer(c)
		c.Int(&r.cells)
	})
	if !c.IsReading() {
		return
	}
	*l = nil
	for _, r := range runs {
		if c.Require(len(*l)+r.cells <= vt.MaxCols) {
			*l = append(*l, slices.Repeat(looks{lookOf(r.look)}, r.cells)...)
		}
	}
}
