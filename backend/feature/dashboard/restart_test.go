package dashboard_test

import (
	"slices"
	"testing"

	"heed/backend/api"
	"heed/backend/testkit"
)

func TestATimelineIsAsItWasAfterARestartAndACrash(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	id := d.OpenShell()
	timeline := func() []api.Span {
		glances, err := d.Client.Glances(t.Context())
		testkit.Must(t, err)
		return glances[0].Timeline
	}
	await := func(phase api.Phase) []api.Span {
		testkit.Eventually(t, "the phase is "+string(phase), func() bool {
			spans := timeline()
			return len(spans) > 0 && spans[len(spans)-1].Phase == phase
		})
		return timeline()
	}
	d.Type(id, "while read a; do heed report $a; done\r")
	for i, end := range []func(){d.Restart, d.Crash} {
		d.Type(id, "busy\n") // a CR stays one if it comes while the shell still edits its line
		await(api.PhaseWorking)
		d.Type(id, "awaiting\r")
		before := await(api.PhaseWaiting)
		end()
		isSame := func(a, b api.Span) bool { return a.Phase == b.Phase && a.Start.Equal(b.Start) }
		if after := timeline(); !slices.EqualFunc(before, after, isSame) || len(after) < 3+2*i {
			t.Errorf("the timeline was %v, and is %v", before, after)
		}
	}
}
