package loginenv

const fallbackShell = "/bin/sh"
