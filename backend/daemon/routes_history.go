package daemon

import "heed/backend/daemon/config"

func (s *server) historyRoutes() map[string]handler {
	return map[string]handler{}
}

// configureHistory says how much the history and the snapshots of past turns may keep.
func (p *parts) configureHistory(config.Reading) {}
