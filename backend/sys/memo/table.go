package memo

// Table is a set of memos of one kind, each under an id.
type Table[T any] struct {
	store  *Store
	prefix string
}

// NewTable takes a name with its version, as in "standby.1".
func NewTable[T any](store *Store, name string) Table[T] {
	return Table[T]{store: store, prefix: name + "/"}
}

// Recall returns a memo, and whether there is one that can be read.
func (t Table[T]) Recall(id string) (T, bool) {
	var value, none T
	if !t.store.Recall(t.prefix+id, &value) {
		return none, false
	}
	return value, true
}

// Keep sets a memo.
func (t Table[T]) Keep(id string, value T) { t.store.Keep(t.prefix+id, value) }

// Drop removes a memo.
func (t Table[T]) Drop(id string) { t.store.Drop(t.prefix + id) }

// IDs lists the ids in order.
func (t Table[T]) IDs() []string { return t.store.Names(t.prefix) }

// KeepOnly drops every memo whose id is not wanted.
func (t Table[T]) KeepOnly(isWanted func(id string) bool) {
	for _, id := range t.IDs() {
		if !isWanted(id) {
			t.Drop(id)
		}
	}
}
