package hosts

import (
	"maps"
	"sync"

	"heed/backend/api"
	"heed/backend/feature/hosts/carrier"
	"heed/backend/sys/lazyregexp"
)

// idForm is wider than today's ids, for later versions. It has nothing that means anything in a path or a page.
var idForm = lazyregexp.New(`^[A-Za-z0-9_-]{1,64}$`)

// claims knows whose each terminal, tab and workspace is, so that an id means one thing everywhere on this machine.
type claims struct {
	isLocal func(id string) bool

	mu     sync.Mutex
	owners map[string]string
}

func newClaims(isLocal func(id string) bool) *claims {
	return &claims{isLocal: isLocal, owners: map[string]string{}}
}

// swap gives up some of a host's ids and takes others, or changes nothing. Those in mentioned need only be nobody else's, or empty.
func (c *claims) swap(host string, given, taken, mentioned []string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, id := range taken {
		if err := c.check(host, id); err != nil {
			return err
		}
	}
	for _, id := range mentioned {
		if id == "" {
			continue
		}
		if err := c.check(host, id); err != nil {
			return err
		}
	}
	for _, id := range given {
		if c.owners[id] == host {
			delete(c.owners, id)
		}
	}
	for _, id := range taken {
		c.owners[id] = host
	}
	return nil
}

func (c *claims) check(host, id string) error {
	owner, isOwned := c.owners[id]
	switch {
	case owner == host:
		return nil
	case !idForm().MatchString(id):
		return cutOff(host, "an id that is none")
	case !isOwned && !c.isLocal(id):
		return nil
	case !isOwned:
		owner = "this machine"
	}
	return carrier.Fail(api.HostError, "%s sent an id that belongs to %s, and was cut off. "+
		"If one is a copy of the other, stop Heed on %[1]s and delete its state folder there", host, owner)
}

func (c *claims) release(host string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.owners, func(_, owner string) bool { return owner == host })
}

func (c *claims) isOwner(host, id string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.owners[id] == host
}
