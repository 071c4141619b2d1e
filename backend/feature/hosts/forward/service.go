package forward

import (
	"context"
	"math"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"github.com/coder/websocket"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/sys/memo"
)

const (
	maxForwards = 100 // for each host
	// openPatience is longer than the far end's two tries.
	openPatience = 3 * dialPatience
)

// Options connect a Service to the hosts.
type Options struct {
	// Link reaches a host's relay, or says why it cannot.
	Link func(host string) (*http.Client, error)
	// Tabs gives the tab of each of a host's terminals. A host that was removed has none. One that has not been heard yet is not known.
	Tabs    func(host string) (byTerminal map[string]string, isKnown bool)
	Publish func(host string, forwards []api.Forward)
	Memos   *memo.Store
}

// record is a forward with the tab that it lasts as long as.
type record struct {
	api.Forward

	TabID string `json:"tabId"`
}

type remotePort struct {
	host string
	port int
}

// Service keeps the forwards. Terminals that ask for the same port of a host share one listener.
type Service struct {
	options Options
	memos   memo.Table[[]record]

	mu        sync.Mutex
	records   map[string][]record
	listeners map[remotePort]*listener
}

// New returns a service with no forwards.
func New(options Options) *Service {
	return &Service{
		options: options, memos: memo.NewTable[[]record](options.Memos, "forwards.1"),
		records: map[string][]record{}, listeners: map[remotePort]*listener{},
	}
}

// Restore brings back the forwards of the daemon before this one.
func (s *Service) Restore() {
	for _, host := range s.memos.IDs() {
		s.restore(host)
		s.Follow(host)
	}
}

func (s *Service) restore(host string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	earlier, _ := s.memos.Recall(host)
	var kept []record
	for _, r := range earlier {
		var err error
		if r.LocalPort, err = s.ensureListener(remotePort{host, r.Port}, r.LocalPort); err == nil {
			kept = append(kept, r)
		}
	}
	s.set(host, kept)
}

// Open forwards a port, if something listens on it.
func (s *Service) Open(ctx context.Context, host string, request api.NewForward) (api.Forward, error) {
	if request.Port < 1 || request.Port > math.MaxUint16 {
		return api.Forward{}, apierr.Invalid("%d is not a port", request.Port)
	}
	to := remotePort{host, request.Port}
	probe, err := s.dial(ctx, to)
	if err != nil {
		return api.Forward{}, err
	}
	_ = probe.Write(ctx, websocket.MessageBinary, nil) // or else the server would get a reset, which some do not survive
	_ = probe.CloseNow()

	s.mu.Lock()
	defer s.mu.Unlock()
	tabs, _ := s.options.Tabs(host)
	tabID, isOpen := tabs[request.TerminalID]
	if !isOpen {
		return api.Forward{}, apierr.NotFound("%s has no terminal %q", host, request.TerminalID)
	}
	records := s.records[host]
	if at := indexOf(records, request.TerminalID, request.Port); at >= 0 {
		return records[at].Forward, nil
	}
	if len(records) >= maxForwards {
		return api.Forward{}, apierr.Conflict("%s has the limit of %d forwarded ports: stop one first", host, maxForwards)
	}
	localPort, err := s.ensureListener(to, request.Port)
	if err != nil {
		return api.Forward{}, apierr.Conflict("cannot open a port on this machine: %w", err)
	}
	made := api.Forward{TerminalID: request.TerminalID, Port: request.Port, LocalPort: localPort}
	s.set(host, append(records, record{Forward: made, TabID: tabID}))
	return made, nil
}

// Stop ends the forwarding of a port, for every terminal that asked for it.
func (s *Service) Stop(host string, port int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.set(host, slices.DeleteFunc(s.records[host], func(r record) bool { return r.Port == port }))
}

// Follow ends the forwards whose tabs have closed. One whose pane alone has closed passes to another pane of the tab.
func (s *Service) Follow(host string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.records[host]) == 0 {
		return
	}
	tabs, isKnown := s.options.Tabs(host)
	if !isKnown {
		return
	}
	var kept []record
	for _, r := range s.records[host] {
		if _, isOpen := tabs[r.TerminalID]; !isOpen {
			r.TerminalID = anyTerminalOf(tabs, r.TabID)
		}
		if r.TerminalID != "" && indexOf(kept, r.TerminalID, r.Port) < 0 {
			r.TabID = tabs[r.TerminalID]
			kept = append(kept, r)
		}
	}
	if !slices.Equal(kept, s.records[host]) {
		s.set(host, kept)
	}
}

func anyTerminalOf(tabs map[string]string, tabID string) string {
	for terminalID, tab := range tabs {
		if tab == tabID {
			return terminalID
		}
	}
	return ""
}

func indexOf(records []record, terminalID string, port int) int {
	return slices.IndexFunc(records, func(r record) bool { return r.TerminalID == terminalID && r.Port == port })
}

func (s *Service) ensureListener(to remotePort, wanted int) (localPort int, err error) {
	if s.listeners[to] == nil {
		l, err := listen(wanted, func(ctx context.Context) (*websocket.Conn, error) { return s.dial(ctx, to) })
		if err != nil {
			return 0, err
		}
		s.listeners[to] = l
	}
	return s.listeners[to].port, nil
}

// set replaces a host's forwards, and frees the ports that none of them uses.
func (s *Service) set(host string, records []record) {
	var forwards []api.Forward
	for _, r := range records {
		forwards = append(forwards, r.Forward)
	}
	for to, l := range s.listeners {
		if to.host == host && !slices.ContainsFunc(forwards, func(f api.Forward) bool { return f.Port == to.port }) {
			l.close()
			delete(s.listeners, to)
		}
	}
	if len(records) == 0 {
		delete(s.records, host)
		s.memos.Drop(host)
	} else {
		s.records[host] = records
		s.memos.Keep(host, records)
	}
	s.options.Publish(host, forwards)
}

// dial asks for the link each time, so that a forward outlasts one that drops.
func (s *Service) dial(ctx context.Context, to remotePort) (*websocket.Conn, error) {
	link, err := s.options.Link(to.host)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, openPatience)
	defer cancel()
	conn, answer, err := websocket.Dial(ctx, "http://host"+Route+"?port="+strconv.Itoa(to.port), &websocket.DialOptions{HTTPClient: link}) //nolint:bodyclose // the library owns it
	switch {
	case err == nil:
		return conn, nil
	case answer != nil && answer.StatusCode == http.StatusNotFound:
		return nil, apierr.Conflict("nothing listens on port %d of %s: start its server, and open the link again", to.port, to.host)
	default:
		return nil, apierr.New(http.StatusBadGateway, "port %d of %s does not answer", to.port, to.host)
	}
}
