package store

const (
	defaultConfigFolder = ".config/heed"
	defaultStateFolder  = ".local/state/heed"
)
