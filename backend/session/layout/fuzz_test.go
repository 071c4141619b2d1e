package layout_test

import (
	"encoding/json"
	"testing"

	"heed/backend/api"
	"heed/backend/session/layout"
)

// A stored tab is refused, or else every one of its panes can be closed.
func FuzzStoredTab(f *testing.F) {
	f.Add(`{"id":"t","root":{"terminalId":"a"}}`)
	f.Add(`{"id":"t","activeTerminalId":"b","zoomed":true,"root":{"split":"down","ratio":0.3,"first":{"terminalId":"a"},"second":{"terminalId":"b"}}}`)
	f.Add(`{"root":{"split":"right","ratio":0.5,"first":{"terminalId":"a"},"second":{"terminalId":"a"}}}`)
	f.Add(`{"root":{"first":{}}}`)
	f.Fuzz(func(t *testing.T, stored string) {
		var tab api.Tab
		var tabs layout.Layout
		if json.Unmarshal([]byte(stored), &tab) == nil && tabs.InsertChecked(tab, 0, layout.Terminals(tab.Root)) == nil {
			for _, id := range layout.Terminals(tab.Root) {
				tabs.Remove(tab.ID, id)
			}
		}
		if left := tabs.Tabs(); len(left) > 0 {
			t.Errorf("%+v is left", left)
		}
	})
}
