package store

const (
	defaultConfigFolder = "Library/Application Support/Heed"
	defaultStateFolder  = "Library/Application Support/Heed/state"
)
