package doctor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"heed/backend/api"
	"heed/backend/sys/text"
)

const (
	// hostPatience is for each host, all of which are asked at once.
	hostPatience = 10 * time.Second
	hostPoll     = 50 * time.Millisecond
	// notableSkew is more than a slow link adds to the measurement.
	notableSkew = 10 * time.Second

	// These bound what a host, which is not trusted, adds to the list.
	maxHostAnswer = 4 << 20
	maxHostChecks = 50
	maxHostName   = 60
	maxHostDetail = 1000
)

// Hosts is what the checks need of the links to other machines.
type Hosts interface {
	List() []api.Host
	Link(name string, capability api.Capability) (*http.Client, error)
}

// whatItBrings words each capability that a host may lack.
var whatItBrings = map[api.Capability]string{
	api.CapabilityCalls:     "leaving banners and chimes to this machine",
	api.CapabilityPositions: "catching up quickly",
	api.CapabilityFolders:   "choosing folders",
	api.CapabilityFiles:     "copying files",
	api.CapabilityPorts:     "forwarding ports",
	api.CapabilityVerbs:     "heed --host",
}

// startHostChecks checks every host beside the caller's own work. It only reads, so nothing rings or shows there.
func (d Doctor) startHostChecks(ctx context.Context, ownVersion string) (await func() []api.Check) {
	hosts := d.Hosts.List()
	checks := make([][]api.Check, len(hosts))
	var running sync.WaitGroup
	for i, host := range hosts {
		running.Go(func() { checks[i] = d.checkHost(ctx, host, ownVersion) })
	}
	return func() []api.Check {
		running.Wait()
		return slices.Concat(checks...)
	}
}

func (d Doctor) checkHost(ctx context.Context, host api.Host, ownVersion string) []api.Check {
	ctx, cancel := context.WithTimeout(ctx, hostPatience)
	defer cancel()
	host = d.afterFirstAttempt(ctx, host)
	name := "Host " + host.Name
	if host.State != api.HostConnected {
		return []api.Check{failed(name, "%s", whyDown(host))}
	}
	var statuses []api.HookStatus
	var settings api.Settings
	link, err := d.Hosts.Link(host.Name, "")
	began := time.Now()
	if err == nil {
		err = get(ctx, link, "/api/settings", &settings)
	}
	roundTrip := time.Since(began)
	if err == nil {
		err = get(ctx, link, "/api/hooks", &statuses)
	}
	if err != nil {
		return []api.Check{failed(name, "It is linked, but %v. Run `heed host connect %s`.", err, host.Name)}
	}
	return slices.Concat([]api.Check{
		passed(name, "Connected. It answered in %d ms.", roundTrip.Milliseconds()), checkHostVersion(host, ownVersion), checkHostClock(host),
	}, checkHostAgents(host.Name, statuses, settings))
}

// afterFirstAttempt waits for a link that has not had its chance, as when `heed doctor` has just started the daemon.
func (d Doctor) afterFirstAttempt(ctx context.Context, host api.Host) api.Host {
	for host.State == api.HostConnecting && host.Error == "" && ctx.Err() == nil {
		time.Sleep(hostPoll)
		for _, now := range d.Hosts.List() {
			if now.Name == host.Name {
				host = now
			}
		}
	}
	return host
}

func whyDown(host api.Host) string {
	cause := strings.TrimSuffix(text.Line(host.Error, maxHostDetail), ".")
	switch {
	case cause == "":
		return "It is still connecting."
	case host.State == api.HostConnecting:
		return "Not connected: " + cause + ". Heed keeps trying."
	case strings.Contains(cause, "`heed host "):
		return "Not connected: " + cause + "."
	}
	return fmt.Sprintf("Not connected: %s. `heed host connect %s` tries again.", cause, host.Name)
}

func get(ctx context.Context, link *http.Client, route string, result any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://host"+route, nil)
	if err != nil {
		return err
	}
	response, err := link.Do(request)
	if err != nil {
		return errors.New("its daemon does not answer")
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || json.NewDecoder(io.LimitReader(response.Body, maxHostAnswer)).Decode(result) != nil {
		return fmt.Errorf("its answer to %s cannot be read", route)
	}
	return nil
}

func noted(name, format string, args ...any) api.Check {
	check := passed(name, format, args...)
	check.Note = true
	return check
}

func checkHostVersion(host api.Host, ownVersion string) api.Check {
	name := host.Name + ": Version"
	var lacks []string
	for _, capability := range host.Lacks {
		lacks = append(lacks, cmp.Or(whatItBrings[capability], string(capability)))
	}
	switch {
	case len(lacks) > 0:
		return failed(name, "%s is too old for %s. Run `heed host update %s`.", host.Version, strings.Join(lacks, ", "), host.Name)
	case host.Version != ownVersion:
		return noted(name, "%s, which lacks nothing. `heed host update %s` makes it %s, as here.", host.Version, host.Name, ownVersion)
	}
	return passed(name, "%s, as here.", host.Version)
}

func checkHostClock(host api.Host) api.Check {
	name := host.Name + ": Clock"
	skew := time.Duration(host.ClockAheadMs) * time.Millisecond
	if skew.Abs() < notableSkew {
		return passed(name, "It agrees with this machine's.")
	}
	side := "ahead of"
	if skew < 0 {
		side = "behind"
	}
	return noted(name, "It is %v %s this machine's. Dots allow for that, but the history shows the host's times. Turn on time synchronization on both.",
		skew.Abs().Round(time.Second), side)
}

// checkHostAgents makes this machine's checks of hooks and skills for a host, with commands that act there.
func checkHostAgents(host string, statuses []api.HookStatus, settings api.Settings) []api.Check {
	checks := slices.Concat(checkEachAgent(statuses, settings), checkSkills(statuses, settings.EnableAgentSkill))
	if len(checks) == 0 {
		checks = []api.Check{noted("Agents", "No known agent is on the login shell's PATH there.")}
	}
	checks = checks[:min(len(checks), maxHostChecks)]
	for i, check := range checks {
		checks[i].Name = host + ": " + text.Line(check.Name, maxHostName)
		checks[i].Detail = strings.ReplaceAll(text.Line(check.Detail, maxHostDetail), "`heed ", "`heed --host "+host+" ")
	}
	return checks
}
