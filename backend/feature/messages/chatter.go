package messages

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"

	"heed/backend/api/apierr"
)

const (
	// MaxPerMinute is how often one agent may write to one terminal: more turns than a model can take.
	MaxPerMinute = 30
	// MaxHops is how long a chain of messages may grow, each sent by the agent that got the one before,
	// with no key from the user. It stops the slow loops that no rate would.
	MaxHops = 40
)

// chatter is what a box remembers of messages from agents.
type chatter struct {
	// hops is the place in its chain of the last message delivered, and keys the count of keys just after it.
	hops, keys int
	// arrivals holds those of the last minute.
	arrivals []arrival
}

type arrival struct {
	from string
	at   time.Time
}

func loopProblem(terminalID string) string { return "message-loop-" + terminalID }

// admit returns a new message's place in its chain, or refuses it and tells the user. The caller holds the lock.
func (o *Service) admit(sender Sender, to *box, now time.Time) (hops int, err error) {
	if !sender.Agent {
		return 0, nil
	}
	name := "An agent"
	for _, from := range o.boxes {
		if from.ID == sender.TerminalID {
			name, hops = fmt.Sprintf("%q", from.Title()), from.hops()
		} else if sender.TerminalID == "" { // it may be any of them
			hops = max(hops, from.hops())
		}
	}
	var tooMany error
	if hops >= MaxHops {
		tooMany = fmt.Errorf("agents have passed on %d messages with no word from the user, who can lift this by typing in their terminals", MaxHops)
	}
	if cause := cmp.Or(tooMany, to.chatter.count(sender.TerminalID, now)); cause != nil {
		o.Report(loopProblem(to.ID), fmt.Errorf("%s was stopped from sending %q more messages: %w", name, to.Title(), cause))
		return 0, apierr.New(http.StatusTooManyRequests, "not sent: %w. Do not retry: end your turn and tell the user", cause)
	}
	return hops + 1, nil
}

// hops starts from zero again at the user's next key.
func (b *box) hops() int {
	if b.typist.count() > b.chatter.keys {
		return 0
	}
	return b.chatter.hops
}

func (c *chatter) count(from string, now time.Time) error {
	c.arrivals = slices.DeleteFunc(c.arrivals, func(a arrival) bool { return now.Sub(a.at) >= time.Minute })
	sent := 0
	for _, a := range c.arrivals {
		if a.from == from {
			sent++
		}
	}
	if sent >= MaxPerMinute {
		return fmt.Errorf("an agent may send one terminal %d messages a minute", MaxPerMinute)
	}
	c.arrivals = append(c.arrivals, arrival{from, now})
	return nil
}
