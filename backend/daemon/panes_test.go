package daemon_test

import (
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func TestClosedPanesReopenWhereTheyWere(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	d.Open(api.NewTerminal{Name: "a"})
	d.Open(api.NewTerminal{Name: "b", Beside: "a", Split: api.DirectionRight})
	d.Open(api.NewTerminal{Name: "c", Beside: "a", Split: api.DirectionDown})
	for _, name := range []string{"a", "b", "c"} {
		d.Run("close", name)
	}
	d.Restart()
	for range 3 {
		_, err := d.Client.ReopenTab(t.Context())
		testkit.Must(t, err)
	}
	layout, err := d.Client.Layout(t.Context())
	testkit.Must(t, err)
	if got := names(t, d); got != "a,c,b" || len(layout.Tabs) != 1 || layout.Tabs[0].Root.First.Split != api.DirectionDown {
		t.Errorf("%s came back as %+v", got, layout.Tabs)
	}
}

func TestAChildBesideItsParentLeavesTheirTabInPlace(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	parent := d.Open(api.NewTerminal{Name: "parent"})
	child := d.Open(api.NewTerminal{Name: "child", Parent: parent})
	d.Open(api.NewTerminal{Name: "second", Parent: parent})
	d.Open(api.NewTerminal{Name: "other"})
	_, err := d.Client.MovePanes(t.Context(), api.PaneMove{TerminalID: child, Beside: parent, Side: api.EdgeLeft})
	testkit.Must(t, err)
	if got := names(t, d); got != "child,parent,second,other" {
		t.Errorf("the order is %s", got)
	}
}
