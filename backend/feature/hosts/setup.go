package hosts

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"heed/backend/api"
	"heed/backend/feature/hosts/carrier"
	"heed/backend/sys/text"
)

// lastStepPatience is how long a client gets to take the last step and hang up.
const lastStepPatience = time.Second

// SetUp holds one conversation of api.HostSetup with a client.
func (s *Service) SetUp(ctx context.Context, conn *websocket.Conn) {
	var setup api.HostSetup
	if wsjson.Read(ctx, conn, &setup) != nil {
		return
	}
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	talk := &conversation{conn: conn, answers: make(chan api.SetupAnswer, 1)}
	go func() {
		defer hangUp()
		talk.readAnswers(ctx)
	}()

	note, err := s.carryOut(ctx, attempt{setup: setup, user: func(step api.SetupStep) (api.SetupAnswer, error) { return talk.take(ctx, step) }})
	last := api.SetupStep{Kind: api.StepDone, Text: note}
	if err != nil {
		last = api.SetupStep{Kind: api.StepFailed, Text: err.Error()}
	}
	_, _ = talk.take(ctx, last)
	select {
	case <-ctx.Done():
	case <-time.After(lastStepPatience):
	}
}

type conversation struct {
	conn *websocket.Conn
	// asking lets one question wait at a time.
	asking  sync.Mutex
	answers chan api.SetupAnswer
}

func (c *conversation) readAnswers(ctx context.Context) {
	for {
		var answer api.SetupAnswer
		if wsjson.Read(ctx, c.conn, &answer) != nil {
			return
		}
		select {
		case c.answers <- answer:
		default:
		}
	}
}

func (c *conversation) take(ctx context.Context, step api.SetupStep) (answer api.SetupAnswer, err error) {
	step.Text = text.PrintableLines(step.Text)
	if !step.Kind.Asks() {
		return answer, wsjson.Write(ctx, c.conn, step)
	}
	c.asking.Lock()
	defer c.asking.Unlock()
	select {
	case <-c.answers: // which came unasked, and must not answer this
	default:
	}
	if err := wsjson.Write(ctx, c.conn, step); err != nil {
		return answer, err
	}
	select {
	case answer = <-c.answers:
		return answer, nil
	case <-ctx.Done():
		return answer, context.Cause(ctx)
	}
}

func (s *Service) carryOut(ctx context.Context, try attempt) (note string, err error) {
	switch try.setup.Action {
	case api.SetupAdd:
		err = s.addHost(ctx, try)
	case api.SetupConnect, api.SetupUpdate:
		err = s.connectHost(ctx, try)
	default:
		err = fmt.Errorf("%q is not an action: use add, connect or update", try.setup.Action)
	}
	if err != nil {
		return "", err
	}
	host, err := s.Find(try.setup.Name)
	if err == nil && len(host.Describe().Lacks) > 0 {
		note = fmt.Sprintf("%s still runs the older Heed %s, so some things will not work there until `heed host update %[1]s`.", host.name, host.Describe().Version)
	}
	return note, err
}

func (s *Service) addHost(ctx context.Context, try attempt) error {
	added := record{Name: try.setup.Name, Route: carrier.Route{Destination: try.setup.Destination, Via: try.setup.Via}}
	if added.Via == "" {
		added.Destination = cmp.Or(added.Destination, added.Name)
	}
	if err := s.checkNew(added); err != nil {
		return err
	}
	opened, failure := s.open(ctx, added, try)
	if failure != nil && (try.setup.CanAsk || carrier.StateAfter(failure) != api.HostNeedsLogin) {
		return failure
	}
	err := s.add(added, func(host *Host) error {
		host.desktop = try.setup.DesktopEnv
		if failure != nil {
			host.halt(failure)
			return nil
		}
		return host.steer(opened)
	})
	if err != nil && opened != nil {
		opened.close()
	}
	if err == nil && failure != nil {
		return fmt.Errorf("%w\n%s was added. Log in from the window, or with `heed host connect %[2]s` in a terminal", failure, added.Name)
	}
	return err
}

// connectHost leaves a link that the host has alone, until it has a new one.
func (s *Service) connectHost(ctx context.Context, try attempt) error {
	host, err := s.Find(try.setup.Name)
	if err != nil {
		return err
	}
	isConnected := func() bool { return host.Describe().State == api.HostConnected }
	if try.setup.Action == api.SetupConnect && isConnected() {
		return nil
	}
	host.mu.Lock()
	host.desktop = try.setup.DesktopEnv
	if host.link == nil {
		try.after = host.lastLinkID
	}
	host.mu.Unlock()
	opened, err := s.open(ctx, host.stored(), try)
	if err != nil {
		if ctx.Err() == nil && !isConnected() {
			host.halt(err)
		}
		return err
	}
	if err := host.steer(opened); err != nil {
		opened.close()
		return err
	}
	return nil
}

// Uninstall removes Heed's hooks from a host, stops its daemon with its terminals, and deletes the copy of heed there.
func (s *Service) Uninstall(ctx context.Context, name string) error {
	host, link, err := s.linkTo(name)
	if err != nil {
		return err
	}
	if err := link.call(ctx, http.MethodDelete, "/link/program", nil); err != nil {
		return err
	}
	host.halt(carrier.Fail(api.HostError, "heed was removed from %s. Connect to put it there again, or remove the host", name))
	host.mirror.showEnded()
	return nil
}
