package hosts

import (
	"context"
	"errors"
	"time"

	"github.com/coder/websocket/wsjson"

	"heed/backend/api"
	"heed/backend/feature/hosts/carrier"
)

const (
	// A daemon that restarts keeps its socket, so a few tries reach the next one. Without that, a new link starts a daemon.
	redialPause    = 50 * time.Millisecond
	redialPatience = time.Second
	// A daemon that was stopped is looked for this long. If the link ends meanwhile, it was the machine that went down,
	// unless the stop was asked for from here.
	stoppedPause    = 500 * time.Millisecond
	stoppedPatience = 2 * time.Minute
)

// follow mirrors an adopted link's events, through restarts of the host's daemon, and returns why the link is of no more use.
func (h *Host) follow(ctx context.Context, l *link) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(l.life, func() { cancel(context.Cause(l.life)) })()
	for {
		err := h.mirrorEvents(ctx, l)
		switch {
		case errors.Is(err, errStopped):
			err = h.awaitStart(ctx, l)
		case errors.Is(err, errStreamLost):
			err = l.reopenEvents(ctx, redialPause, redialPatience, carrier.Fail(api.HostConnecting, "Heed's daemon on %s went away", h.name))
		}
		if err == nil {
			err = h.adopt(l)
		}
		if err != nil {
			return err
		}
	}
}

func (h *Host) mirrorEvents(ctx context.Context, l *link) error {
	stream := l.events
	defer stream.close()
	defer h.viewers.noteLoss()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go h.viewers.tell(ctx, func(said api.Presence) error { return wsjson.Write(ctx, stream.conn, said) })
	for {
		event, size, err := stream.next(ctx)
		if err == nil {
			err = h.mirror.apply(l, event, size)
		}
		if err != nil {
			return err
		}
		if event.Type == api.EventLayout || event.Type == api.EventClosed {
			h.service.tellListeners(h.name)
		}
	}
}

// awaitStart does not start a daemon that someone has stopped, since that could resume its agents.
func (h *Host) awaitStart(ctx context.Context, l *link) error {
	stopped := carrier.Fail(api.HostError, "Heed on %s was stopped, with its terminals. Connect to start it again", h.name)
	h.mirror.showEnded()
	h.setDown(stopped)
	err := l.reopenEvents(ctx, stoppedPause, stoppedPatience, stopped)
	if err != nil && l.isStopAsked.Load() && carrier.StateAfter(err) != api.HostError {
		return stopped
	}
	return err
}

func (l *link) reopenEvents(ctx context.Context, pause, patience time.Duration, failure error) error {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause):
		}
		if err := l.openEvents(ctx); !errors.Is(err, errStreamLost) && !errors.Is(err, errStopped) {
			return err
		}
	}
	return failure
}
