package daemon

import (
	"context"
	"encoding/hex"
	"net/url"
	"sync"

	"heed/backend/api"
	"heed/backend/api/frame"
	"heed/backend/terminal"
)

// viewKindOf reads a view's query. A position that cannot be read counts as none.
func viewKindOf(query url.Values) terminal.ViewKind {
	kind := terminal.ViewKind{IsDistant: query.Has("from"), ScreenFirst: query.Get("screenFirst") == "1", IsReturning: query.Get("after") != ""}
	if from, err := hex.DecodeString(query.Get("from")); err == nil && len(from) == api.PositionBytes {
		kind.From = frame.Position(from)
	}
	return kind
}

// distantViews knows the open connections of views and viewers at the end of a link. This end may learn of a drop long after
// the other has. Until then the old connection would hold the program back, and could still deliver keys that were stuck in it.
type distantViews struct {
	mu   sync.Mutex
	open map[string]*distantConnection
}

type distantConnection struct {
	end   context.CancelFunc
	ended chan struct{}
}

// replace ends a view's previous connection, and notes the new one until leave is called.
func (d *distantViews) replace(ctx context.Context, previous, name string) (_ context.Context, leave func()) {
	ctx, end := context.WithCancel(ctx)
	own := &distantConnection{end, make(chan struct{})}
	d.mu.Lock()
	old := d.open[previous]
	if d.open == nil {
		d.open = map[string]*distantConnection{}
	}
	if name != "" {
		d.open[name] = own
	}
	d.mu.Unlock()

	if old != nil {
		old.end()
		<-old.ended
	}
	return ctx, func() {
		end()
		close(own.ended)
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.open[name] == own {
			delete(d.open, name)
		}
	}
}
