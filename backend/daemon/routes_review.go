package daemon

func (s *server) reviewRoutes() map[string]handler {
	return map[string]handler{}
}
