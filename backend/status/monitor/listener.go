package monitor

// Step is a change of one terminal, or of one tmux pane that a terminal is attached to.
// A terminal shows only its most urgent pane, so only steps tell every turn of every agent.
type Step struct {
	Change

	TerminalID string
	// Pane is the first process of the tmux pane, or 0 for the terminal itself.
	Pane int
	// Closed is set, with no Change, when the terminal or pane is no longer followed.
	Closed bool
}

// Listen has the listener hear every step, in order for each terminal or pane. It must be quick, and must not call a monitor.
// Listen must be called before Watch.
func (h *Hub) Listen(listener func(Step)) { h.listener = listener }

func (m *Monitor) tellListener(step Step) {
	if m.hub.listener == nil {
		return
	}
	step.TerminalID = m.id
	if m.pane != nil {
		step.TerminalID, step.Pane = m.pane.lastTerminalID(), m.pane.pid
	}
	m.hub.listener(step)
}

// lastTerminalID names the terminal that was last attached to the pane's session, or is empty.
func (p *tmuxPane) lastTerminalID() string {
	p.paneMu.Lock()
	defer p.paneMu.Unlock()
	if p.client == nil {
		return ""
	}
	return p.client.terminal.id
}
