package layout

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"heed/backend/api"
)

func draw(pane api.Pane) string {
	if pane.First == nil {
		return pane.TerminalID
	}
	return fmt.Sprintf("(%s %s %s)", draw(*pane.First), pane.Split, draw(*pane.Second))
}

func tabsOf(ids ...string) *Layout {
	l := &Layout{}
	for _, id := range ids {
		l.Insert(api.Tab{ID: strings.ToUpper(id), Root: api.Pane{TerminalID: id}}, math.MaxInt)
	}
	return l
}

func threePanes(t *testing.T) *Layout {
	t.Helper()
	l := tabsOf("a")
	if err := l.Split("A", "a", "b", api.DirectionRight); err != nil {
		t.Fatal(err)
	}
	if err := l.Split("A", "b", "c", api.DirectionDown); err != nil {
		t.Fatal(err)
	}
	return l
}

func TestClosingAPaneGivesItsRoomToItsSibling(t *testing.T) {
	for _, c := range []struct{ closed, shape, active string }{
		{"a", "(b down c)", "c"}, {"b", "(a right c)", "c"}, {"c", "(a right b)", "b"},
	} {
		l := threePanes(t)
		before := l.Tabs()[0]
		l.Remove("A", c.closed)
		if tab := l.Tabs()[0]; draw(tab.Root) != c.shape || tab.ActiveTerminalID != c.active {
			t.Errorf("without %s: %s with %s active, want %+v", c.closed, draw(tab.Root), tab.ActiveTerminalID, c)
		}
		if got := draw(before.Root); got != "(a right (b down c))" {
			t.Errorf("a tree that was handed out changed to %s", got)
		}
	}
}

func TestClosingTheSelectedTabSelectsItsNeighbour(t *testing.T) {
	l := tabsOf("a", "b")
	for _, step := range []struct{ closed, selected string }{{"a", "B"}, {"b", ""}} {
		if l.Remove(strings.ToUpper(step.closed), step.closed); l.Selected() != step.selected {
			t.Errorf("after closing %s, %q is selected", step.closed, l.Selected())
		}
	}
}

func TestIndexIsThePlaceAfterTheMove(t *testing.T) {
	for index, want := range map[int]string{0: "BAC", 1: "ABC", 2: "ACB", 99: "ACB"} {
		l, got := tabsOf("a", "b", "c"), ""
		err := l.Change("B", api.TabChange{Index: &index})
		for _, tab := range l.Tabs() {
			got += tab.ID
		}
		if err != nil || got != want {
			t.Errorf("index %d gave %s (%v), want %s", index, got, err, want)
		}
	}
}

func TestAWrongChangeChangesNothing(t *testing.T) {
	a, stranger := &api.Pane{TerminalID: "a"}, &api.Pane{TerminalID: "z"}
	for cause, change := range map[string]api.TabChange{
		"cannot be -1":        {Index: new(-1)},
		"not in this tab":     {ActiveTerminalID: new("z")},
		"exactly this tab's":  {Root: &api.Pane{Split: api.DirectionDown, Ratio: 0.5, First: a, Second: stranger}},
		"right or down":       {Root: &api.Pane{Split: "up", Ratio: 0.5, First: a, Second: a}},
		"ratio":               {Root: &api.Pane{Split: api.DirectionDown, Ratio: 1, First: a, Second: a}},
		"either a terminalId": {Root: &api.Pane{First: a}},
	} {
		l := threePanes(t)
		before := l.Tabs()
		change.Zoomed = new(true)
		if err := l.Change("A", change); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error about %q", err, cause)
		}
		if !slices.Equal(before, l.Tabs()) {
			t.Errorf("the change that failed with %q took effect", cause)
		}
	}
}
