package holder

import (
	"fmt"

	"heed/backend/session/holder/wire"
)

// receive carries out what a daemon says, in order, until it has gone.
func (h *holder) receive(d *daemon) {
	for {
		message, err := d.conn.Receive()
		if err != nil {
			return
		}
		h.mu.Lock()
		answer, err := h.take(d, message)
		if err != nil {
			answer = wire.Message{Kind: wire.Refusal, Text: err.Error()}
		}
		if answer.Request = message.Request; answer.Request != 0 {
			d.send(answer)
		}
		h.countGarbage(len(message.Body))
		h.mu.Unlock()
	}
}

func (h *holder) take(d *daemon, message wire.Message) (answer wire.Message, err error) {
	defer func() { wire.CloseFiles(message.Files) }()
	switch message.Kind {
	case wire.Memo:
		if h.memos[message.ID] = message.Body; len(message.Body) == 0 {
			delete(h.memos, message.ID)
		}
	case wire.File:
		earlier := h.files[message.ID]
		if h.files[message.ID] = message.Files; len(message.Files) == 0 {
			delete(h.files, message.ID)
		}
		message.Files = earlier // to be closed
	case wire.Start:
		const environmentBytes = 32 << 10
		h.countGarbage(environmentBytes)
		p, err := h.programs.start(message.ID, message.Command)
		if err != nil {
			return answer, err
		}
		return p.message(), nil
	case wire.Release:
		for p := range h.programs {
			if p.id == message.ID {
				h.release(p)
			}
		}
	case wire.Mend:
		if err := h.addresses.mend(); err != nil {
			return answer, err
		}
		return h.addresses.message(), nil
	case wire.Ready:
		d.wasReady, h.missedHooks = true, nil
		d.deadline.Stop()
		h.Listening()
	case wire.Failed:
		d.reason = message.Text
	case wire.Restart:
		d.successor = message.Path
		h.setDeadline(d, exitPatience)
	case wire.Stop:
		d.wasStopped = true
		h.addresses.stopListening()
		h.setDeadline(d, exitPatience)
	default:
		return answer, fmt.Errorf("this holder is too old for %q: `heed daemon stop` replaces it, and ends every program", message.Kind)
	}
	return wire.Message{Kind: wire.Done}, nil
}
