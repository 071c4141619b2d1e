package hosts

import (
	"net/http"

	"heed/backend/api"
	"heed/backend/feature/hosts/forward"
	"heed/backend/sys/memo"
)

// NewForwards returns the service that forwards these hosts' ports.
func (s *Service) NewForwards(memos *memo.Store) *forward.Service {
	forwards := forward.New(forward.Options{
		Link:    func(name string) (*http.Client, error) { return s.Link(name, api.CapabilityPorts) },
		Tabs:    s.tabsByTerminal,
		Publish: s.SetForwards,
		Memos:   memos,
	})
	s.OnChange(forwards.Follow)
	return forwards
}

func (s *Service) tabsByTerminal(name string) (tabs map[string]string, isKnown bool) {
	host, err := s.Find(name)
	if err != nil {
		return nil, true
	}
	select {
	case <-host.mirror.loaded:
	default:
		return nil, false
	}
	tabs = map[string]string{}
	for _, terminal := range host.mirror.feed.Terminals() {
		tabs[terminal.ID] = terminal.TabID
	}
	return tabs, true
}
