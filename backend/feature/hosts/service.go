// Package hosts holds this machine's links to others that run Heed. For each host it keeps the link up (host.go),
// mirrors the host's events for local clients (mirror.go), announces its calls here (calls.go), and carries
// requests there (carry.go). A host is not trusted: all that it sends is checked and bounded, and it can ask for nothing.
//
// Locks go from Service.changing to a host's steering, then its mirror, then Service.mu, Host.mu or the claims.
package hosts

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/feature/hosts/carrier"
	"heed/backend/session/feed"
	"heed/backend/sys/lazyregexp"
	"heed/backend/sys/soon"
	"heed/backend/sys/store"
)

const (
	fileVersion = 1
	fileProblem = "hosts"
)

var nameForm = lazyregexp.New(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)

// Notifier calls the user on this machine.
type Notifier interface {
	Observe(api.Terminal)
	Announce(api.Terminal, api.Attention)
	AnnouncePane(api.Terminal)
	SetFocused(terminalID string, focused bool)
	Closed(terminalID string)
	KeepOnlyOn(host string, isOpen func(terminalID string) bool)
}

// Options connect the service to the daemon.
type Options struct {
	File string
	// Program is this heed, which is what hosts get.
	Program string
	// URL is this daemon's, by which it knows a link to itself.
	URL string
	// Environ is the user's login environment, on the given desktop or else the latest window's. It may wait.
	Environ func(desktop map[string]string) []string
	// Local is this daemon's own feed.
	Local    *feed.Feed
	Notifier Notifier
	Report   func(problem string, cause error)
}

// record is what is stored of a host.
type record struct {
	Name string `json:"name"`
	carrier.Route

	// AnnouncedUntil is the time, on the host's clock, of the latest call that has been dealt with.
	AnnouncedUntil time.Time `json:"announcedUntil,omitzero"`
}

// Service is safe for concurrent use.
type Service struct {
	options  Options
	file     *store.File[[]record]
	saveSoon *soon.Task
	claims   *claims
	// changing keeps the stored list and the one in memory alike.
	changing sync.Mutex

	mu        sync.Mutex
	hosts     []*Host
	isStopped bool
	listeners []func(name string)
}

// New returns a service with no hosts. Restore brings back the stored ones.
func New(options Options) *Service {
	s := &Service{options: options, file: store.NewFile[[]record](options.File, fileVersion), claims: newClaims(options.Local.Has)}
	s.saveSoon = soon.New(func() { options.Report(fileProblem, s.Rewrite()) })
	return s
}

// Restore starts to connect to each stored host, and waits for none.
func (s *Service) Restore() {
	records, err := s.file.Load()
	s.options.Report(fileProblem, err)
	for _, stored := range records {
		host := newHost(s, stored)
		s.insert(host)
		_ = host.steer(nil) // only a link that it is given can fail
	}
}

// Stop ends every link, and none of the hosts' programs.
func (s *Service) Stop() {
	s.changing.Lock()
	defer s.changing.Unlock()
	s.mu.Lock()
	s.isStopped = true
	s.mu.Unlock()
	var retiring sync.WaitGroup
	isUnsaved := false
	for _, host := range s.all() {
		retiring.Go(host.retire)
	}
	retiring.Wait()
	for _, host := range s.all() {
		isUnsaved = isUnsaved || host.isUnsaved.Load()
	}
	if isUnsaved {
		_ = s.save(s.all()) // at worst a call is announced again
	}
}

// Rewrite stores the hosts again, if there are any.
func (s *Service) Rewrite() error {
	s.changing.Lock()
	defer s.changing.Unlock()
	s.mu.Lock()
	isDue := len(s.hosts) > 0 && !s.isStopped
	s.mu.Unlock()
	if !isDue {
		return nil
	}
	return s.save(s.all())
}

func (s *Service) save(hosts []*Host) error {
	records := []record{}
	for _, host := range hosts {
		host.isUnsaved.Store(false)
		records = append(records, host.stored())
	}
	if err := s.file.Save(records); err != nil {
		return fmt.Errorf("cannot save the list of hosts: %w", err)
	}
	return nil
}

func (s *Service) all() []*Host {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.hosts)
}

// Find returns the host with a name.
func (s *Service) Find(name string) (*Host, error) {
	for _, host := range s.all() {
		if host.name == name {
			return host, nil
		}
	}
	return nil, apierr.NotFound("there is no host named %q; `heed host ls` lists them", name)
}

// List describes the hosts, in the order in which they were added.
func (s *Service) List() []api.Host {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.describe()
}

func (s *Service) describe() []api.Host {
	list := []api.Host{}
	for _, host := range s.hosts {
		list = append(list, host.Describe())
	}
	return list
}

func (s *Service) publish() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.options.Local.Publish(api.Event{Type: api.EventHosts, Hosts: s.describe()})
}

// checkNew refuses a host that could not be added.
func (s *Service) checkNew(added record) error {
	if !nameForm().MatchString(added.Name) {
		return fmt.Errorf("%q cannot be a host's name: use up to 64 letters, digits, dots, dashes and underscores, and start with a letter or digit", added.Name)
	}
	if _, err := s.Find(added.Name); err == nil {
		return fmt.Errorf("there is already a host named %s: choose another name, or remove that one first", added.Name)
	}
	if len(s.all()) >= api.MaxHosts {
		return fmt.Errorf("there are already %d hosts, which is the limit: remove one first", api.MaxHosts)
	}
	return added.Check()
}

// add keeps a host. First gives it its state, and may refuse it.
func (s *Service) add(added record, first func(*Host) error) error {
	s.changing.Lock()
	defer s.changing.Unlock()
	if err := s.checkNew(added); err != nil {
		return err
	}
	s.mu.Lock()
	isStopped := s.isStopped
	s.mu.Unlock()
	if isStopped {
		return apierr.ErrRestarting
	}
	host := newHost(s, added)
	err := first(host)
	if err == nil {
		err = s.save(append(s.all(), host))
	}
	if err != nil {
		host.forget()
		return err
	}
	s.insert(host)
	return nil
}

func (s *Service) insert(host *Host) {
	s.mu.Lock()
	s.hosts = append(s.hosts, host)
	s.mu.Unlock()
	s.publish()
}

// Remove forgets a host, and changes nothing on it.
func (s *Service) Remove(name string) error {
	s.changing.Lock()
	defer s.changing.Unlock()
	host, err := s.Find(name)
	if err != nil {
		return err
	}
	rest := slices.DeleteFunc(s.all(), func(other *Host) bool { return other == host })
	if err := s.save(rest); err != nil {
		return err
	}
	s.mu.Lock()
	s.hosts = rest
	s.mu.Unlock()
	s.publish()
	host.forget()
	s.tellListeners(name)
	return nil
}

// RetryLogins tries once more the hosts that need a login, since a new window may bring an ssh agent.
func (s *Service) RetryLogins() {
	for _, host := range s.all() {
		host.retryLogin()
	}
}
