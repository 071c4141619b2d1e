package notify

import (
	"context"
	"log"
	"sync"

	"heed/backend/api"
)

const (
	// eventBacklog has room for every terminal's notification, withdrawal and banner at once.
	eventBacklog = 4 * api.MaxTerminals
	// chimeBacklog holds one chime of each kind; any more would sound long after their cause.
	chimeBacklog = 3
	// maxBanners bounds the helpers that keep banners up. Later banners wait their turn.
	maxBanners = 32
	// maxCommands lets notifications pass a slow notifyCommand, without a process for each of a flood.
	maxCommands = 4
)

// dispatcher carries out the policy's decisions. Each kind of delivery has its
// own queue, so that one which hangs holds up no other.
type dispatcher struct {
	options Options
	out     outlet

	ctx     context.Context
	cancel  context.CancelFunc
	workers sync.WaitGroup

	events, chimes, commands chan func()
	bannerSlots              chan struct{}
	// withdrawals holds a way to end each terminal's banner. Only jobs in events touch it.
	withdrawals map[string]func()
}

func newDispatcher(options Options, out outlet) *dispatcher {
	d := &dispatcher{options: options, out: out, bannerSlots: make(chan struct{}, maxBanners), withdrawals: map[string]func(){}}
	d.ctx, d.cancel = context.WithCancel(context.Background())
	d.events = d.queue(1, eventBacklog)
	d.chimes = d.queue(1, chimeBacklog)
	d.commands = d.queue(maxCommands, api.MaxTerminals)
	return d
}

func (d *dispatcher) queue(workers, backlog int) chan func() {
	jobs := make(chan func(), backlog)
	for range workers {
		d.workers.Go(func() {
			for d.ctx.Err() == nil {
				select {
				case job := <-jobs:
					job()
				case <-d.ctx.Done():
				}
			}
		})
	}
	return jobs
}

// offer drops a job rather than wait for room.
func offer(queue chan<- func(), job func()) {
	select {
	case queue <- job:
	default:
	}
}

func (d *dispatcher) publish(notification api.Notification) {
	if d.options.OnNotify != nil {
		offer(d.events, func() { d.options.OnNotify(notification) })
	}
}

func (d *dispatcher) show(notification api.Notification) {
	id := notification.TerminalID
	offer(d.events, func() {
		if d.toWindow(api.Event{Type: api.EventBanner, TerminalID: id, Notification: &notification}) {
			d.withdrawals[id] = func() { d.toWindow(api.Event{Type: api.EventWithdraw, TerminalID: id}) }
			return
		}
		ctx, cancel := context.WithCancel(d.ctx)
		d.withdrawals[id] = cancel
		d.workers.Go(func() { d.keepBannerUp(ctx, notification) })
	})
}

func (d *dispatcher) toWindow(event api.Event) bool {
	return d.options.Window != nil && d.options.Window(event)
}

func (d *dispatcher) keepBannerUp(ctx context.Context, notification api.Notification) {
	select {
	case d.bannerSlots <- struct{}{}:
		defer func() { <-d.bannerSlots }()
	case <-ctx.Done():
		return
	}
	wait, err := d.out.banner(ctx, notification.Title, notification.Body)
	if err == nil {
		wait()
	}
	logFailure(ctx, "banner", err)
}

func (d *dispatcher) withdraw(id string) {
	offer(d.events, func() {
		if end := d.withdrawals[id]; end != nil {
			delete(d.withdrawals, id)
			end()
		}
	})
}

func (d *dispatcher) chime(kind api.Attention) {
	offer(d.chimes, func() { logFailure(d.ctx, "chime", d.out.chime(d.ctx, kind)) })
}

func (d *dispatcher) command(line string, notification api.Notification) {
	offer(d.commands, func() { logFailure(d.ctx, "notifyCommand", d.out.command(d.ctx, line, notification)) })
}

func (d *dispatcher) close() {
	d.cancel()
	d.workers.Wait()
}

func logFailure(ctx context.Context, what string, err error) {
	if err != nil && ctx.Err() == nil {
		log.Printf("notification not delivered by %s: %v", what, err)
	}
}
