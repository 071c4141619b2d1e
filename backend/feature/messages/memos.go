package messages

import (
	"cmp"
	"slices"

	"heed/backend/api"
	"heed/backend/sys/memo"
)

// A terminal's id follows each prefix. In this file, the caller holds the lock.
const (
	inboxPrefix   = "inbox.1/"
	draftPrefix   = "prompt-box.1/"
	messagePrefix = "message.1/"
)

const (
	// receiptBudget bounds the receipts in the holder's memory: about a thousand of the usual size.
	receiptBudget = 2 << 20
	// receiptOverhead is about what a receipt's memo takes besides its texts.
	receiptOverhead = 300
)

// inboxMemo is what an inbox leaves for the next daemon, besides its files and its messages' memos.
type inboxMemo struct {
	PID int `json:"pid"`

	// Order lists the parked messages, if they are not in the order of sending.
	Order         []string           `json:"order,omitempty"`
	KnownFailures map[string]failure `json:"knownFailures,omitempty"`
	Editing       []string           `json:"editing,omitempty"`
	// Reason, AwaitsUser and AgentGone are what the first parked message waits for.
	Reason     string `json:"reason,omitempty"`
	AwaitsUser bool   `json:"awaitsUser,omitempty"`
	AgentGone  bool   `json:"agentGone,omitempty"`

	Failure         failure `json:"failure,omitempty"`
	DealtWith       failure `json:"dealtWith,omitempty"`
	AgentPID        int     `json:"agentPid,omitempty"`
	InterruptedTurn int     `json:"interruptedTurn,omitempty"`

	Hops     int       `json:"hops,omitempty"`
	UserKeys int       `json:"userKeys,omitempty"`
	Arrivals []arrival `json:"arrivals,omitempty"`
}

// messageMemo is a message from its claim on. One memo holds all of it, so that no crash can part its receipt from its turn.
type messageMemo struct {
	api.Message

	Serial int    `json:"serial"`
	Paste  *paste `json:"paste,omitempty"`
	Turn   *turn  `json:"turn,omitempty"`
}

func (r messageMemo) size() int {
	size := receiptOverhead + len(r.Text) + len(r.Reason) + len(r.Reply)
	if r.Turn != nil {
		size += len(r.Turn.Prompt) + len(r.Turn.Last.LastMessage)
	}
	return size
}

// remember brings the inbox's memo up to date.
func (in *inbox) remember() {
	if in.isClosed {
		return
	}
	left := inboxMemo{
		PID: in.PID, KnownFailures: map[string]failure{},
		Failure: in.failures.latest, DealtWith: in.failures.dealtWith,
		AgentPID: in.failures.agentPID, InterruptedTurn: in.failures.interruptedTurn,
		Hops: in.loop.hops, UserKeys: in.loop.userKeys, Arrivals: in.loop.arrivals,
	}
	if len(in.parked) > 0 {
		first := in.parked[0]
		left.Reason = first.Reason
		left.AwaitsUser = first.AwaitsUser
		left.AgentGone = first.agentGone
	}
	isInOrder := slices.IsSortedFunc(in.parked, func(a, b *message) int { return cmp.Compare(a.serial, b.serial) })
	for _, m := range in.parked {
		if !isInOrder {
			left.Order = append(left.Order, m.ID)
		}
		if m.knownFailure != noFailure {
			left.KnownFailures[m.ID] = m.knownFailure
		}
		if m.editing {
			left.Editing = append(left.Editing, m.ID)
		}
	}
	in.service.Memos.Keep(inboxPrefix+in.ID, left)
}

func (m *message) memoKey() string { return messagePrefix + m.TerminalID + "/" + m.ID }

// remember brings a message's memo up to date. One that only waits in line has none, since its file says all.
func (m *message) remember() {
	in := m.inbox
	if in.service.messages[m.ID] != m || m.isParked() && m.paste == nil {
		return
	}
	left := messageMemo{Message: m.Message, Serial: m.serial, Paste: m.paste}
	if in.turn != nil && in.turn.message == m {
		left.Turn = in.turn
	}
	in.service.receipts.keep(m.memoKey(), left)
}

// receiptMemos keeps the messages' memos within receiptBudget, by dropping the oldest of those that are over.
type receiptMemos struct {
	store *memo.Store
	// kept is ordered by serial, and used is the sum of its sizes.
	kept []keptMemo
	used int
}

type keptMemo struct {
	key          string
	serial, size int
	isOver       bool
}

func (r *receiptMemos) keep(key string, left messageMemo) {
	r.store.Keep(key, left)
	r.count(key, left)
	for r.used > receiptBudget {
		at := slices.IndexFunc(r.kept, func(kept keptMemo) bool { return kept.isOver && kept.key != key })
		if at < 0 {
			return
		}
		r.drop(r.kept[at].key)
	}
}

// count takes note of a memo that the store has.
func (r *receiptMemos) count(key string, left messageMemo) {
	r.uncount(key)
	kept := keptMemo{key: key, serial: left.Serial, size: left.size(), isOver: left.Paste == nil && left.Turn == nil}
	at, _ := slices.BinarySearchFunc(r.kept, kept, func(a, b keptMemo) int { return cmp.Compare(a.serial, b.serial) })
	r.kept = slices.Insert(r.kept, at, kept)
	r.used += kept.size
}

func (r *receiptMemos) uncount(key string) {
	if at := slices.IndexFunc(r.kept, func(kept keptMemo) bool { return kept.key == key }); at >= 0 {
		r.used -= r.kept[at].size
		r.kept = slices.Delete(r.kept, at, at+1)
	}
}

func (r *receiptMemos) drop(key string) {
	r.uncount(key)
	r.store.Drop(key)
}
