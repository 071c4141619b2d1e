package messages

import (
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

// loopLimit is what an inbox remembers in order to keep agents from answering each other for ever.
// In this file, the caller holds the lock.
type loopLimit struct {
	// hops is the place in its chain of the last message delivered, and userKeys the count of the user's keys then.
	hops, userKeys int
	// arrivals holds the recent messages from agents.
	arrivals []arrival
}

// arrival is part of a memo.
type arrival struct {
	From string    `json:"from,omitempty"`
	At   time.Time `json:"at"`
}

func loopProblem(terminalID string) string { return "message-loop-" + terminalID }

// admit counts a new message and returns its place in its chain, or refuses it and tells the user.
func (s *Service) admit(sender Sender, to *inbox, now time.Time) (hops int, err error) {
	if !sender.Agent {
		return 0, nil
	}
	name, hops := s.describeSender(sender.TerminalID)
	cause := to.loop.countArrival(sender.TerminalID, now)
	if hops >= MaxHops {
		cause = fmt.Errorf("agents have passed on %d messages with no word from the user, who can lift this by typing in their terminals", MaxHops)
	}
	if cause != nil {
		s.Report(loopProblem(to.ID), fmt.Errorf("%s was stopped from sending %q more messages: %w", name, to.Title(), cause))
		return 0, apierr.New(http.StatusTooManyRequests, "not sent: %w. Do not retry: end your turn and tell the user", cause)
	}
	return hops + 1, nil
}

// describeSender returns what to call an agent, and how long the chain is that has reached it.
func (s *Service) describeSender(terminalID string) (name string, hops int) {
	if from := s.inbox(terminalID); from != nil {
		return fmt.Sprintf("%q", from.Title()), from.hops()
	}
	if terminalID == "" { // it may be in any terminal
		for from := range s.eachInbox {
			hops = max(hops, from.hops())
		}
	}
	return "An agent", hops
}

// hops starts from zero again at the user's next key.
func (in *inbox) hops() int {
	if in.draft.typed().fromUser > in.loop.userKeys {
		return 0
	}
	return in.loop.hops
}

// countArrival refuses a message that is one too many for the last minute.
func (l *loopLimit) countArrival(from string, now time.Time) error {
	l.arrivals = slices.DeleteFunc(l.arrivals, func(a arrival) bool { return now.Sub(a.At) >= time.Minute })
	sent := 0
	for _, a := range l.arrivals {
		if a.From == from {
			sent++
		}
	}
	if sent >= MaxPerMinute {
		return fmt.Errorf("an agent may send one terminal %d messages a minute", MaxPerMinute)
	}
	l.arrivals = append(l.arrivals, arrival{from, now})
	return nil
}
