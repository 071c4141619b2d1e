package manager

import (
	"slices"
	"time"

	"heed/backend/api"
	"heed/backend/status/monitor"
	"heed/backend/sys/guard"
	"heed/backend/sys/queue"
	"heed/backend/terminal/input"
)

// stopTimeout bounds the wait for subscribers at shutdown, since one may hang, as on a dead mount.
const stopTimeout = time.Second

// Subscriber follows the terminals. Any of its functions may be nil.
// A panic in one of them raises a problem, and costs only that call.
type Subscriber struct {
	// Changed runs shortly after each change, in order, on a goroutine of this subscriber's own.
	// It may be slow, and may call the manager. Other subscribers may be ahead of it or behind it.
	Changed func(Change)
	// LayoutChanged runs like Changed, after a change to the tabs or the appearance.
	LayoutChanged func()
	// Input runs before keys reach a terminal, Resizing before a view resizes it, and Output after it has printed.
	// They must be quick.
	Input    func(entry *Entry, keys input.Keys)
	Resizing func(entry *Entry)
	Output   func(entry *Entry)
}

// Change is one step in a terminal's life. A subscriber that falls far behind gets several steps as one.
type Change struct {
	Entry *Entry
	// Previous is the zero value for a terminal that has just opened.
	Terminal, Previous api.Terminal
	Status             monitor.Status
	Closed             bool
	// Announce, Prompt and FreshConversation are as in monitor.Change; Announce is empty when there is none.
	Announce          api.Attention
	Prompt            string
	FreshConversation bool
	// PaneCalls describes each tmux pane that calls the user while Terminal shows a more urgent one.
	PaneCalls []api.Terminal
}

func mergeChanges(older, newer Change) Change {
	newer.Previous = older.Previous
	newer.PaneCalls = slices.Concat(older.PaneCalls, newer.PaneCalls)
	if newer.Announce == "" && newer.Terminal.Attention == older.Announce {
		newer.Announce = older.Announce
	}
	if older.Prompt != "" {
		newer.Prompt = older.Prompt
		newer.FreshConversation = older.FreshConversation
	}
	return newer
}

// subscription is a subscriber with its queue. A change with no Entry stands for a change of layout.
type subscription struct {
	Subscriber

	guard   *guard.Guard
	changes *queue.Queue[Change]
	done    chan struct{}
}

func (s *subscription) run(stopped <-chan struct{}) {
	defer close(s.done)
	for {
		select {
		case <-stopped:
			return
		case <-s.changes.Ready():
		}
		for _, change := range s.changes.Take() {
			if isClosed(stopped) {
				return
			}
			s.deliver(change)
		}
	}
}

func (s *subscription) deliver(change Change) {
	if change.Entry == nil {
		s.guard.Run(s.LayoutChanged)
		return
	}
	s.guard.Run(func() { s.Changed(change) })
}

func isClosed(channel <-chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}

// subscribers are all who follow a manager. The list is complete before the first terminal opens.
type subscribers []*subscription

func (all *subscribers) add(subscriber Subscriber, report func(problem string, cause error), stopped <-chan struct{}) {
	s := &subscription{Subscriber: subscriber, guard: guard.New("a feature", report), changes: queue.New(mergeChanges), done: make(chan struct{})}
	*all = append(*all, s)
	go s.run(stopped)
}

// changed never blocks, so it is called under the lock that keeps a terminal's changes in order.
func (all *subscribers) changed(change Change) {
	for _, s := range *all {
		if s.Changed != nil {
			s.changes.Push(change.Entry.ID, change)
		}
	}
}

func (all *subscribers) layoutChanged() {
	for _, s := range *all {
		if s.LayoutChanged != nil {
			s.changes.Push("", Change{})
		}
	}
}

func (all *subscribers) input(entry *Entry, keys input.Keys) {
	for _, s := range *all {
		if s.Input != nil {
			s.guard.Run(func() { s.Input(entry, keys) })
		}
	}
}

func (all *subscribers) resizing(entry *Entry) {
	for _, s := range *all {
		if s.Resizing != nil {
			s.guard.Run(func() { s.Resizing(entry) })
		}
	}
}

func (all *subscribers) output(entry *Entry) {
	for _, s := range *all {
		if s.Output != nil {
			s.guard.Run(func() { s.Output(entry) })
		}
	}
}

// wait lets the calls that are under way finish, once the manager has stopped.
func (all *subscribers) wait() {
	timeout := time.After(stopTimeout)
	for _, s := range *all {
		select {
		case <-s.done:
		case <-timeout:
			return
		}
	}
}
