package loginenv

const (
	fallbackShell = "/bin/zsh"
	// bashWithoutENV is Apple's bash, which is patched not to read ENV in POSIX mode.
	bashWithoutENV = "/bin/bash"
	// rcFile is empty, since the terminals here read only the profile.
	rcFile         = ""
	fallbackLocale = "en_US.UTF-8"
)

var localeFiles []string
