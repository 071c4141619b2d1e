package process

// OwnPID is the id by which a process knows itself. On macOS it has only one.
func OwnPID(pid int) int { return pid }
