package daemon

func (s *server) taskRoutes() map[string]handler {
	return map[string]handler{}
}
