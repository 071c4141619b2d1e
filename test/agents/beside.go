package agents

// Beside returns the agent with another set up in the same home.
func (a Agent) Beside(other Agent) Agent {
	a.companion = func() Agent { return other }
	return a
}

// For returns the same lab, to drive the agent that was set up beside its own.
func (l *Lab) For(other Agent) *Lab {
	lab := *l
	lab.Agent, lab.Line = other, other.ID
	return &lab
}
