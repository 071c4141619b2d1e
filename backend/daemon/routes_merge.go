package daemon

func (s *server) mergeRoutes() map[string]handler {
	return map[string]handler{}
}
