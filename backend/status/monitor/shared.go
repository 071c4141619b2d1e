package monitor

import (
	"slices"
	"sync"
	"time"
)

// Some agents run the hooks of all their terminals in one shared server, so a hook's
// ancestors do not say which terminal it is for. Each event waits here, in its
// conversation's queue, until binding.go has found that terminal.

const (
	// bindPatience is how long a prompt may take to show on its screen, and bindRetry how often that is checked.
	bindPatience = 4 * time.Second
	bindRetry    = 100 * time.Millisecond
	// maxWaiting bounds the conversations that wait, and the events of each.
	maxWaiting = 256
)

// sharedEvents holds the queue of each conversation that has an event waiting.
type sharedEvents struct {
	mu     sync.Mutex
	queues map[string]*conversationQueue
}

type conversationQueue struct {
	id string
	// waiting belongs to sharedEvents.mu.
	waiting []waitingCall

	// delivery keeps this conversation's events in order, and delays no other's.
	delivery sync.Mutex
	retrying bool
}

type waitingCall struct {
	hookCall
	since time.Time
}

func (h *Hub) routeShared(call hookCall) {
	queue := h.shared.add(waitingCall{call, h.clock.Now()})
	if queue == nil {
		call.drop("a shared server's event that cannot be tied to a conversation")
		return
	}
	queue.delivery.Lock()
	defer queue.delivery.Unlock()
	h.deliverShared(queue)
}

// deliverShared passes on a conversation's events, up to one that must wait. The delivery lock is held.
func (h *Hub) deliverShared(queue *conversationQueue) {
	for waiting := h.shared.waitingIn(queue); len(waiting) > 0; waiting = h.shared.waitingIn(queue) {
		if !h.deliverFirst(waiting) {
			h.retryShared(queue)
			return
		}
		h.shared.removeFirst(queue)
	}
}

func (h *Hub) retryShared(queue *conversationQueue) {
	if queue.retrying {
		return
	}
	queue.retrying = true
	h.clock.AfterFunc(bindRetry, func() {
		queue.delivery.Lock()
		defer queue.delivery.Unlock()
		queue.retrying = false
		h.deliverShared(queue)
	})
}

// add returns the event's queue, or nil if it names no conversation or there is no room.
func (s *sharedEvents) add(call waitingCall) *conversationQueue {
	s.mu.Lock()
	defer s.mu.Unlock()
	queue := s.queues[call.Conversation]
	if queue == nil {
		if call.Conversation == "" || len(s.queues) >= maxWaiting {
			return nil
		}
		queue = &conversationQueue{id: call.Conversation}
		s.queues[queue.id] = queue
	}
	if len(queue.waiting) >= maxWaiting {
		return nil
	}
	queue.waiting = append(queue.waiting, call)
	return queue
}

func (s *sharedEvents) waitingIn(queue *conversationQueue) []waitingCall {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(queue.waiting)
}

func (s *sharedEvents) removeFirst(queue *conversationQueue) {
	s.mu.Lock()
	defer s.mu.Unlock()
	queue.waiting = queue.waiting[1:]
	if len(queue.waiting) == 0 {
		delete(s.queues, queue.id)
	}
}
