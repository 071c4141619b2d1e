package monitor

import (
	"strings"
	"time"

	"heed/backend/terminal/input"
)

// maxHeldKeys bounds the keys that are kept for a server that does not answer.
const maxHeldKeys = 256

// tmuxKeys follows what is typed to a tmux client, to tell each pane's monitor of the keys that its program got.
// The keys themselves never wait.
type tmuxKeys struct {
	// keyAt is the last key, and commandAt the last that may have switched panes.
	keyAt, commandAt time.Time
	// followsPrefix is set while the next key is a command of tmux's own.
	followsPrefix bool
	// held are those that came after such a key, at heldAfter, and before tmux has said which pane has the keys now.
	held      []input.Keys
	heldAfter time.Time
}

func (c *tmuxClient) takeKey(keys input.Keys, now time.Time) {
	if !keys.HasKey() && !keys.Mouse {
		return
	}
	c.keyAt = now
	attached, _ := c.server.sessionOf(c)
	prefix := attached.PrefixKey()
	isCommand := c.followsPrefix || prefix != "" && strings.HasPrefix(string(keys.Bytes), prefix)
	c.followsPrefix = !c.followsPrefix && string(keys.Bytes) == prefix

	switch {
	case isCommand:
	case c.shown == nil || len(c.held) == 0 && c.server.hasAnsweredSince(c.commandAt):
		c.pass(keys)
	case len(c.held) < maxHeldKeys:
		if len(c.held) == 0 {
			c.heldAfter = c.commandAt
		}
		c.held = append(c.held, keys)
		c.server.askWithin(keyGap)
	}
	// A click, or any key that is no text, may be bound to a command too.
	if isCommand || keys.Edit != input.Inserts && keys.Edit != input.Erases {
		c.commandAt = now
		c.server.askWithin(busyGap)
	}
}

func (c *tmuxClient) passHeldKeys() {
	if !c.server.hasAnsweredSince(c.heldAfter) {
		return // the next question is already due
	}
	for _, keys := range c.held {
		c.pass(keys)
	}
	c.held = nil
}

func (c *tmuxClient) pass(keys input.Keys) {
	_, listed := c.server.sessionOf(c)
	for _, described := range listed {
		if pane := c.server.pane(described.PID); pane != nil && described.HasKeys {
			pane.Input(keys)
			c.server.noteKey()
		}
	}
}
