package layout

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"heed/backend/api"
)

func drawAll(l *Layout) string {
	var drawn []string
	for _, tab := range l.Tabs() {
		drawn = append(drawn, draw(tab.Root))
	}
	return strings.Join(drawn, ", ")
}

func mustMove(t *testing.T, l *Layout, move api.PaneMove) api.Tab {
	t.Helper()
	_, to, err := l.Move(move, api.Tab{ID: "new-" + move.TerminalID})
	if err != nil {
		t.Fatal(err)
	}
	return to
}

func TestPanesAndTabsMoveWithTheirSplits(t *testing.T) {
	l := tabsOf("a", "b", "c", "d")
	for _, step := range []struct {
		move api.PaneMove
		want string
	}{
		{api.PaneMove{TabID: "B", Beside: "a", Side: api.EdgeLeft}, "(b right a), c, d"},
		{api.PaneMove{TabID: "A", Beside: "d", Side: api.EdgeDown}, "c, (d down (b right a))"},
		{api.PaneMove{TerminalID: "a", Beside: "d", Side: api.EdgeUp}, "c, ((a down d) down b)"},
		{api.PaneMove{TerminalID: "b", Beside: "c", Side: api.EdgeRight}, "(c right b), (a down d)"},
		{api.PaneMove{TerminalID: "c"}, "b, c, (a down d)"},
		{api.PaneMove{TerminalID: "d", Index: new(0)}, "d, b, c, a"},
		{api.PaneMove{TerminalID: "d"}, "d, b, c, a"},
	} {
		if mustMove(t, l, step.move); drawAll(l) != step.want {
			t.Fatalf("%+v gives %s, not %s", step.move, drawAll(l), step.want)
		}
	}
}

func TestAMoveUnzoomsAndKeepsTheSelectedTerminal(t *testing.T) {
	l := tabsOf("a", "b", "c")
	mustMove(t, l, api.PaneMove{TabID: "B", Beside: "a", Side: api.EdgeRight})
	if err := l.Change("A", api.TabChange{Zoomed: new(true)}); err != nil {
		t.Fatal(err)
	}
	if to := mustMove(t, l, api.PaneMove{TabID: "C", Beside: "a", Side: api.EdgeDown}); to.Zoomed || to.ActiveTerminalID != "a" {
		t.Errorf("the tab is %+v", to)
	}
	if to := mustMove(t, l, api.PaneMove{TerminalID: "a"}); l.Selected() != to.ID {
		t.Errorf("%s is selected, and not the pane's new tab", l.Selected())
	}
}

func TestRandomMovesLoseNoTerminalAndARefusedOneChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	ids := []string{"a", "b", "c", "d", "e"}
	l := tabsOf(ids...)
	for i := range 3000 {
		move := api.PaneMove{TerminalID: pick(ids...), Beside: pick(pick(ids...), pick(ids...), "", "far"), Side: api.Edge(pick("left", "down", "", "in"))}
		if random.IntN(4) == 0 {
			move.TabID, move.TerminalID = l.TabOf(move.TerminalID).ID, pick("", "", "a")
		}
		before := l.Tabs()
		selected, _, _ := l.Tab(l.Selected())
		if _, _, err := l.Move(move, api.Tab{ID: strconv.Itoa(i)}); err != nil && !reflect.DeepEqual(before, l.Tabs()) {
			t.Fatalf("%+v was refused, and left %s", move, drawAll(l))
		}
		var all []string
		for _, tab := range l.Tabs() {
			all = append(all, Terminals(tab.Root)...)
			if checkShape(tab.Root) != nil || !slices.Contains(Terminals(tab.Root), tab.ActiveTerminalID) {
				t.Fatalf("%+v left the tab %+v", move, tab)
			}
		}
		now, _, _ := l.Tab(l.Selected())
		if slices.Sort(all); !slices.Equal(all, ids) || now.ActiveTerminalID != selected.ActiveTerminalID {
			t.Fatalf("%+v left %s, with %s selected in place of %s", move, drawAll(l), now.ActiveTerminalID, selected.ActiveTerminalID)
		}
	}
}

func TestAPaneIsPutBackWhereItWas(t *testing.T) {
	for _, id := range []string{"a", "b", "c"} {
		l := threePanes(t)
		before := l.Tabs()[0]
		before.Root.Ratio = 0.3
		l.tabs[0] = before
		spot := SpotOf(before, id)
		l.Remove(before.ID, id)
		if err := l.PutBack(*spot, id); err != nil || !reflect.DeepEqual(l.Tabs()[0].Root, before.Root) {
			t.Errorf("%s came back to %s, not %s: %v", id, drawAll(l), draw(before.Root), err)
		}
	}
}
