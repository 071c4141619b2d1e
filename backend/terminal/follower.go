package terminal

import (
	"heed/backend/terminal/journal"
	"heed/backend/terminal/screen"
)

// follower keeps the screen as far behind the journal as it may be, since most screens are never asked for.
type follower struct {
	reader *journal.Reader
	screen *screen.Screen
	// onRebuild is passed on to the screen.
	onRebuild func(cause any)
	// seenEnd is the journal's end at the last packIfStill.
	seenEnd uint64
}

// packIfStill spares a busy terminal, whose screen would be laid out again at once.
func (f *follower) packIfStill(end uint64) {
	if f.screen != nil && end == f.seenEnd {
		f.screen.Pack()
	}
	f.seenEnd = end
}

// parseAll brings the screen up to date, and returns it.
func (f *follower) parseAll() *screen.Screen {
	for f.parseChunk() {
		continue
	}
	return f.screen
}

// parseChunk plays the next chunk, and reports whether there was one.
func (f *follower) parseChunk() bool {
	f.reader.Jump(screen.ReflowRows)
	chunk, ok := f.reader.Next()
	if !ok {
		return false
	}
	if f.screen == nil {
		f.screen = screen.New(chunk.Size, screen.ReflowRows)
		f.screen.OnRebuild(f.onRebuild)
	}
	f.screen.Resize(chunk.Size)
	f.screen.Write(chunk.Data)
	return true
}

// pass gets beyond a position with as little work as it can.
func (f *follower) pass(position uint64) {
	if f.reader.Reached(position + 1) {
		return
	}
	f.reader.Jump(screen.ReflowRows)
	if !f.reader.Reached(position) {
		f.parseAll()
	}
}

// render plays chunks, of which there is at least one, on a screen of their own.
func render(chunks []journal.Chunk, scrollback int) *screen.Screen {
	s := screen.New(chunks[0].Size, scrollback)
	for _, chunk := range chunks {
		s.Resize(chunk.Size)
		s.Write(chunk.Data)
	}
	return s
}
