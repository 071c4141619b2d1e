package daemon

import (
	"sync/atomic"

	"heed/backend/session/feed"
	"heed/backend/sys/memo"
)

const viewedMemo = "viewed.1"

// viewed remembers whether another machine's link came after the last window of this machine's own.
// It outlasts the link, since nobody sits at a host whose viewer sleeps.
type viewed struct {
	memos    *memo.Store
	events   *feed.Feed
	fromAfar atomic.Bool
}

func newViewed(memos *memo.Store, events *feed.Feed) *viewed {
	v := &viewed{memos: memos, events: events}
	var fromAfar bool
	memos.Recall(viewedMemo, &fromAfar)
	v.fromAfar.Store(fromAfar)
	return v
}

func (v *viewed) set(fromAfar bool) {
	if v.fromAfar.Swap(fromAfar) != fromAfar {
		v.memos.Keep(viewedMemo, fromAfar)
	}
}

func (v *viewed) isOnlyFromAfar() bool {
	_, windows := v.events.Counts()
	return v.fromAfar.Load() && windows == 0
}
