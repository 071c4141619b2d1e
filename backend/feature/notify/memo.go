package notify

import (
	"time"

	"heed/backend/api"
)

// terminalMemo is what the next daemon is told of a terminal that has a banner or is blocked.
type terminalMemo struct {
	Banner    *api.Notification `json:"banner,omitempty"`
	Host      string            `json:"host,omitempty"`
	State     api.State         `json:"state"`
	Attention api.Attention     `json:"attention"`
	LeftAt    time.Time         `json:"leftAt,omitzero"`
	Reminded  bool              `json:"reminded,omitempty"`
}

func (n *Notifier) keepMemo(t *tracked) {
	if t.banner == nil && t.leftAt.IsZero() && !t.reminded {
		n.memos.Drop(t.terminal.ID)
		return
	}
	n.memos.Keep(t.terminal.ID, terminalMemo{
		Banner: t.banner, Host: t.terminal.Host, State: t.terminal.State, Attention: t.terminal.Attention, LeftAt: t.leftAt, Reminded: t.reminded,
	})
}

// recall returns what the last daemon knew of a terminal, which may be nothing.
func (n *Notifier) recall(id string) *tracked {
	left, _ := n.memos.Recall(id)
	return &tracked{
		terminal: api.Terminal{ID: id, Host: left.Host, Activity: api.Activity{State: left.State, Attention: left.Attention}},
		banner:   left.Banner, leftAt: left.LeftAt, reminded: left.Reminded,
	}
}

// takeOver carries on with the last daemon's deliveries. The caller holds the lock.
func (n *Notifier) takeOver() {
	n.dispatch.takeOver(func(banner api.Notification) bool {
		onShow := n.recall(banner.TerminalID).banner
		return onShow != nil && *onShow == banner
	})
}

// KeepOnly withdraws the banners of this machine's terminals that did not come back from the last daemon, and forgets them.
func (n *Notifier) KeepOnly(isOpen func(id string) bool) { n.KeepOnlyOn("", isOpen) }

// KeepOnlyOn is KeepOnly for a host, once that has told of its terminals.
func (n *Notifier) KeepOnlyOn(host string, isOpen func(id string) bool) {
	for _, id := range n.memos.IDs() {
		if left, _ := n.memos.Recall(id); left.Host == host && !isOpen(id) {
			n.Closed(id)
		}
	}
}

// HandOver is Close for a planned restart. It ends nothing and waits for nothing: what is on show
// stays, what is under way goes on, and the next daemon delivers what is queued.
func (n *Notifier) HandOver() {
	n.silence()
	n.dispatch.handOver()
}
