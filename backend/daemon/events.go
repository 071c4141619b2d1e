package daemon

import (
	"context"
	"net/http"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"heed/backend/api"
)

func (d *Daemon) serveEvents() {
	d.routes.HandleFunc("GET /api/events", func(w http.ResponseWriter, r *http.Request) {
		d.upgrade(w, r, func(ctx context.Context, conn *websocket.Conn) {
			ctx, hangUp := context.WithCancel(ctx)
			defer hangUp()
			go func() {
				defer hangUp()
				d.hearPresence(ctx, conn)
			}()
			send := func(ctx context.Context, event api.Event) error { return wsjson.Write(ctx, conn, event) }
			_ = d.feed.Stream(ctx, d.info(), r.URL.Query().Get("banners") == "1", send)
		})
	})
	d.handle("POST /api/raise", func(*http.Request) (any, error) {
		d.feed.Publish(api.Event{Type: api.EventSelect})
		return noContent, nil
	})
}

func (d *Daemon) hearPresence(ctx context.Context, conn *websocket.Conn) {
	report, leave := d.presence.join()
	defer leave()
	for {
		var said api.Presence
		if wsjson.Read(ctx, conn, &said) != nil {
			return
		}
		report(said)
	}
}
