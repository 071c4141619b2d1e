package notify

import (
	"context"
	"errors"
	"log"
	"sync"

	"heed/backend/api"
	"heed/backend/sys/guard"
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
// own queue, so that one which hangs holds up no other. A panic costs one job.
type dispatcher struct {
	options Options
	out     outlet
	guard   *guard.Guard
	ledger  *ledger

	ctx     context.Context
	cancel  context.CancelFunc
	workers sync.WaitGroup

	events, chimes, commands chan func()
	bannerSlots              chan struct{}
	// withdrawals holds a way to end each banner that a helper shows. Only jobs in events touch it.
	withdrawals map[string]func()
}

func newDispatcher(options Options, out outlet, guard *guard.Guard) *dispatcher {
	d := &dispatcher{
		options: options, out: out, guard: guard, ledger: newLedger(options.Memos),
		bannerSlots: make(chan struct{}, maxBanners),
		withdrawals: map[string]func(){},
	}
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
					d.guard.Run(job)
				case <-d.ctx.Done():
				}
			}
		})
	}
	return jobs
}

// offer drops a job rather than wait for room.
func offer(queue chan<- func(), job func()) (taken bool) {
	select {
	case queue <- job:
		return true
	default:
		return false
	}
}

func (d *dispatcher) publish(notification api.Notification) {
	if d.options.OnNotify != nil {
		offer(d.events, func() { d.options.OnNotify(notification) })
	}
}

func (d *dispatcher) show(notification api.Notification) {
	offer(d.events, func() {
		if !d.toWindow(api.Event{Type: api.EventBanner, TerminalID: notification.TerminalID, Notification: &notification}) {
			d.keepBannerUp(d.ledger.add(delivery{Kind: bannerDelivery, Notification: notification}))
		}
	})
}

func (d *dispatcher) toWindow(event api.Event) bool {
	return d.options.Window != nil && d.options.Window(event)
}

// keepBannerUp runs as a job in events.
func (d *dispatcher) keepBannerUp(banner delivery) {
	ctx, cancel := context.WithCancel(d.ctx)
	d.withdrawals[banner.Notification.TerminalID] = cancel
	d.workers.Go(d.guard.Func(func() {
		select {
		case d.bannerSlots <- struct{}{}:
			defer func() { <-d.bannerSlots }()
			d.deliver(ctx, banner)
		case <-ctx.Done():
			banner.end()
			d.ledger.remove(banner)
		}
	}))
}

// withdraw turns to the window unless a helper shows the banner. The window's may date from the last daemon.
func (d *dispatcher) withdraw(id string) {
	offer(d.events, func() {
		if end := d.withdrawals[id]; end != nil {
			delete(d.withdrawals, id)
			end()
		} else {
			d.toWindow(api.Event{Type: api.EventWithdraw, TerminalID: id})
		}
	})
}

func (d *dispatcher) chime(kind api.Attention) {
	d.enqueue(d.chimes, d.ledger.add(delivery{Kind: chimeDelivery, Notification: api.Notification{Kind: kind}}))
}

func (d *dispatcher) command(line string, notification api.Notification) {
	d.enqueue(d.commands, d.ledger.add(delivery{Kind: commandDelivery, Notification: notification, Line: line}))
}

func (d *dispatcher) enqueue(queue chan<- func(), job delivery) {
	if !offer(queue, func() { d.deliver(d.ctx, job) }) {
		d.ledger.remove(job)
	}
}

// deliver returns when a delivery has ended.
func (d *dispatcher) deliver(ctx context.Context, job delivery) {
	defer d.ledger.remove(job)
	if job.PID != 0 {
		job.seeThrough(ctx)
		return
	}
	start := d.ledger.starter(job)
	var err error
	switch job.Kind {
	case bannerDelivery:
		var wait func()
		if wait, err = d.out.banner(ctx, start, job.Notification); err == nil {
			wait()
		}
	case chimeDelivery:
		err = d.out.chime(ctx, start, job.Notification.Kind)
	case commandDelivery:
		err = d.out.command(ctx, start, job.Line, job.Notification, nil)
	}
	if err != nil && ctx.Err() == nil && !errors.Is(err, errHandedOver) {
		log.Printf("notification not delivered by %s: %v", job.Kind, err)
	}
}

// takeOver carries on with the last daemon's deliveries. IsOnShow tells the banners that have not been withdrawn.
func (d *dispatcher) takeOver(isOnShow func(api.Notification) bool) {
	for _, job := range d.ledger.inherited() {
		switch {
		case job.Kind == bannerDelivery && isOnShow(job.Notification):
			offer(d.events, func() {
				if older := d.withdrawals[job.Notification.TerminalID]; older != nil {
					older()
				}
				d.keepBannerUp(job)
			})
		case job.Kind == chimeDelivery:
			d.enqueue(d.chimes, job)
		case job.Kind == commandDelivery:
			d.enqueue(d.commands, job)
		default:
			job.end()
			d.ledger.remove(job)
		}
	}
}

// handOver starts nothing more, and ends nothing. The jobs in events never wait, so it lets them pass first.
func (d *dispatcher) handOver() {
	passed := make(chan struct{})
	if offer(d.events, func() { close(passed) }) {
		select {
		case <-passed:
		case <-d.ctx.Done():
		}
	}
	d.ledger.handOver()
}

func (d *dispatcher) close() {
	d.cancel()
	d.workers.Wait()
}
