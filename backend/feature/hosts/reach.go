package hosts

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"heed/backend/api"
	"heed/backend/api/apierr"
)

// These are how the daemon's other parts reach a host by its name.

// Terminals lists a host's terminals as they were last heard of.
func (s *Service) Terminals(name string) ([]api.Terminal, error) {
	host, err := s.Find(name)
	if err != nil {
		return nil, err
	}
	return host.mirror.feed.Terminals(), nil
}

// Tell adds an event of this machine's making to a host's stream.
func (s *Service) Tell(name string, event api.Event) {
	if host, err := s.Find(name); err == nil {
		host.mirror.feed.Publish(event)
	}
}

// Link returns a client for http://host/api/… and http://host/link/…, or says why the host cannot do that now.
// An empty capability asks for none. The caller bounds what it reads.
func (s *Service) Link(name string, capability api.Capability) (*http.Client, error) {
	host, link, err := s.linkTo(name)
	if err != nil {
		return nil, err
	}
	if slices.Contains(host.Describe().Lacks, capability) {
		return nil, apierr.New(http.StatusNotImplemented, "Heed on %s is too old for that. Update it with `heed host update %s`, which ends no agent", name, name)
	}
	return link.http, nil
}

func (s *Service) linkTo(name string) (*Host, *link, error) {
	host, err := s.Find(name)
	if err != nil {
		return nil, nil, err
	}
	host.mu.Lock()
	defer host.mu.Unlock()
	if host.link == nil {
		return nil, nil, apierr.New(http.StatusBadGateway, "%w", errors.Join(fmt.Errorf("%s is not connected", name), host.failure))
	}
	return host, host.link, nil
}

// SetForwards changes what a host's description lists.
func (s *Service) SetForwards(name string, forwards []api.Forward) {
	if host, err := s.Find(name); err == nil {
		host.change(func() { host.status.Forwards = forwards })
	}
}

// OnChange has listener called after a host's tabs have changed or it has been removed.
func (s *Service) OnChange(listener func(name string)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.listeners = append(s.listeners, listener)
}

func (s *Service) tellListeners(name string) {
	s.mu.Lock()
	listeners := s.listeners
	s.mu.Unlock()
	for _, listener := range listeners {
		listener(name)
	}
}
