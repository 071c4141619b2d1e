package loginenv

const (
	fallbackShell = "/bin/sh"
	// bashWithoutENV matches no program: every bash here reads ENV in POSIX mode.
	bashWithoutENV = ""
	// rcFile is read after the profile, since the terminals here read it.
	rcFile         = "~/.bashrc"
	fallbackLocale = "C.UTF-8"
)

var localeFiles = []string{"/etc/locale.conf", "/etc/default/locale"}
