package process

// Confinement is empty, since macOS does not tell whether another process is in a sandbox.
func Confinement(int) string { return "" }

// ControlGroups is empty, since macOS has none.
func ControlGroups(int) string { return "" }
