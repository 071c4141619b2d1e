package app

import "sync/atomic"

// primary stands in for the primary selection, which macOS lacks, within this window.
var primary atomic.Value

func (*window) readPrimary() string {
	text, _ := primary.Load().(string)
	return text
}

func (*window) writePrimary(text string) { primary.Store(text) }
