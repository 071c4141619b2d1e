package hosts

import (
	"bytes"
	"encoding/json"
	"net/http"
	"time"

	"heed/backend/api"
)

// calls announces on this machine each call of a host's terminals, once, however often the link drops. Its mirror's lock covers it.
// It goes by each terminal's latest call and not by events, which a drop loses.
type calls struct {
	host     *Host
	notifier Notifier
	// heard holds the time of each terminal's latest call. For any other terminal, calls up to heardUntil are old.
	heard      map[string]time.Time
	heardUntil time.Time
}

func newCalls(host *Host, announcedUntil time.Time) *calls {
	return &calls{host: host, notifier: host.service.options.Notifier, heard: map[string]time.Time{}, heardUntil: announcedUntil}
}

// catchUp takes a snapshot. Before holds the terminals as they were when the last stream ended.
func (c *calls) catchUp(l *link, before map[string]api.Terminal, terminals []api.Terminal) {
	if hostsNow := time.Now().Add(l.clockAhead); c.heardUntil.IsZero() || c.heardUntil.After(hostsNow.Add(clockTolerance)) {
		// A new host's old calls are not news, and a clock that was set back must hide no later one.
		c.heardUntil = time.Unix(0, 0)
		for _, terminal := range terminals {
			if terminal.Call.At.After(c.heardUntil) {
				c.heardUntil = terminal.Call.At
			}
		}
		c.keep(c.heardUntil)
	}
	isOpen := map[string]bool{}
	for _, terminal := range terminals {
		isOpen[terminal.ID] = true
		c.changed(terminal)
		if previous, isKnown := before[terminal.ID]; isKnown && c.host.viewers.wasLeftUntold(terminal.ID) {
			c.mendUnseen(l, previous, terminal)
		}
	}
	c.notifier.KeepOnlyOn(c.host.name, func(id string) bool { return isOpen[id] })
}

func (c *calls) changed(terminal api.Terminal) {
	c.notifier.Observe(terminal)
	call := terminal.Call
	last, isKnown := c.heard[terminal.ID]
	if !isKnown {
		last = c.heardUntil
	}
	if !call.At.After(last) || call.Kind == api.AttentionNone {
		return
	}
	c.heard[terminal.ID] = call.At
	if call.At.After(c.host.stored().AnnouncedUntil) {
		c.keep(call.At)
	}
	switch {
	case c.host.viewers.isFocused(terminal.ID):
	case call.TmuxWindow != "":
		terminal.Attention, terminal.TmuxWindow, terminal.AgentName, terminal.Detail = call.Kind, call.TmuxWindow, call.AgentName, call.Detail
		terminal.Outcome, terminal.LimitedUntil, terminal.Brief = api.OutcomeNone, time.Time{}, ""
		c.notifier.AnnouncePane(terminal)
	case terminal.Attention != api.AttentionNone: // or else it has been seen elsewhere, or new work has begun
		c.notifier.Announce(terminal, terminal.Attention)
	}
}

// mendUnseen is for a terminal that the host took for watched until it noticed that the link was dead. A turn that ended then got no mark.
func (c *calls) mendUnseen(l *link, previous, terminal api.Terminal) {
	hasChanged := terminal.State != previous.State || terminal.Turn != previous.Turn
	if !hasChanged || terminal.Attention != api.AttentionNone || !terminal.Call.At.Equal(previous.Call.At) {
		return
	}
	switch {
	case terminal.State == api.StateBlocked:
		terminal.Attention = api.AttentionNeedsInput
	case terminal.State == api.StateIdle && terminal.Outcome == api.OutcomeFinished:
		terminal.Attention = api.AttentionFinished
	case terminal.State != api.StateWorking && terminal.Outcome == api.OutcomeFailed:
		terminal.Attention = api.AttentionFailed
	default:
		return
	}
	c.notifier.Announce(terminal, terminal.Attention)
	body, _ := json.Marshal(api.TerminalChange{Unread: new(true)})
	go func() {
		_ = l.send(l.life, http.MethodPatch, "/api/terminals/"+terminal.ID, bytes.NewReader(body), nil)
	}()
}

func (c *calls) closed(id string) {
	delete(c.heard, id)
	c.notifier.Closed(id)
}

// keep stores how far calls have been announced, for the next daemon.
func (c *calls) keep(until time.Time) {
	c.host.mu.Lock()
	c.host.announcedUntil = until
	c.host.mu.Unlock()
	c.host.isUnsaved.Store(true)
	c.host.service.saveSoon.RunIn(0)
}
