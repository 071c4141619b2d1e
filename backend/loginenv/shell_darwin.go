package loginenv

const fallbackShell = "/bin/zsh"
