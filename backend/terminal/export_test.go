package terminal

// HoldLock stands in for a parse that lasts until release is called.
func (t *Terminal) HoldLock() (release func()) {
	t.lock()
	return t.unlock
}
