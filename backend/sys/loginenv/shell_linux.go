package loginenv

const (
	fallbackShell = "/bin/sh"
	// bashWithoutENV matches no program: every bash here reads ENV in POSIX mode.
	bashWithoutENV = ""
)
