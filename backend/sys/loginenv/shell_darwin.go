package loginenv

const (
	fallbackShell = "/bin/zsh"
	// bashWithoutENV is Apple's bash, which is patched not to read ENV in POSIX mode.
	bashWithoutENV = "/bin/bash"
)
