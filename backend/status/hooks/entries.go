package hooks

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
)

// ownedEntry is a handler in a file that ends with the marker.
type ownedEntry struct {
	event, matcher           string
	group, handler           *node
	groupIndex, handlerIndex int
}

// plan is the difference between the entries in a file and those that are wanted.
type plan struct {
	current  []PlacedEntry
	replaced []splice
	surplus  []ownedEntry
	missing  []Entry
}

func (d *document) compare(wanted []Entry) ([]PlacedEntry, bool) {
	p := d.plan(wanted)
	return p.current, len(p.replaced)+len(p.surplus)+len(p.missing) == 0
}

func (d *document) hasOwned() bool { return len(d.owned()) > 0 }

func (d *document) owned() (entries []ownedEntry) {
	for _, event := range d.root.member("hooks").items() {
		for groupIndex, group := range event.children {
			matcher, _ := d.value(group.member("matcher")).(string)
			for handlerIndex, handler := range group.member("hooks").items() {
				command, _ := d.value(handler.member("command")).(string)
				if isMarked(command) {
					entries = append(entries, ownedEntry{event.key, matcher, group, handler, groupIndex, handlerIndex})
				}
			}
		}
	}
	return entries
}

// plan keeps each entry where it stands, since an agent's trust may be tied to its position.
func (d *document) plan(wanted []Entry) plan {
	p := plan{surplus: d.owned()}
	claim := func(fits func(ownedEntry) bool) (ownedEntry, bool) {
		index := slices.IndexFunc(p.surplus, fits)
		if index < 0 {
			return ownedEntry{}, false
		}
		found := p.surplus[index]
		p.surplus = slices.Delete(p.surplus, index, index+1)
		return found, true
	}
	var unmatched []Entry
	for _, entry := range wanted {
		found, ok := claim(func(o ownedEntry) bool { return o.event == entry.Event && o.matcher == entry.Matcher })
		switch {
		case !ok:
			unmatched = append(unmatched, entry)
		case d.holds(found.handler, entry.handler()):
			p.current = append(p.current, PlacedEntry{entry, found.groupIndex, found.handlerIndex})
		default:
			p.replaced = append(p.replaced, d.replace(found.handler, entry.handler()))
		}
	}
	for _, entry := range unmatched {
		// A matcher is the whole group's, so it can change only in a group that is all ours.
		found, ok := claim(func(o ownedEntry) bool {
			return o.event == entry.Event && len(o.group.member("hooks").children) == 1 && !d.hasComments(o.group)
		})
		if ok {
			p.replaced = append(p.replaced, d.replace(found.group, entry.group()))
		} else {
			p.missing = append(p.missing, entry)
		}
	}
	return p
}

func (d *document) holds(n *node, wanted handler) bool {
	var value any
	return json.Unmarshal(encode(wanted, "", ""), &value) == nil && reflect.DeepEqual(d.value(n), value)
}

func (d *document) check(agentName string, file *SharedFile) error {
	ignores := agentName + " ignores the whole file because of "
	if err := checkBOM(d.text, agentName, file); err != nil {
		return err
	}
	if !file.AllowsComments && d.firstComment >= 0 {
		return d.fault(d.firstComment, ignores+"its comments; remove them")
	}
	for _, member := range d.root.items() {
		if file.OnlyKeys != nil && !slices.Contains(file.OnlyKeys, member.key) {
			return d.fault(member.keyStart, fmt.Sprintf("%sthe unknown top-level key %q; remove it", ignores, member.key))
		}
		if file.OffSwitch != "" && member.key == file.OffSwitch && d.value(member) == true {
			return d.fault(member.keyStart, fmt.Sprintf("%s runs no hooks while %q is true", agentName, member.key))
		}
	}
	if err := d.checkMember(d.root, "hooks", '{', "an object of events, in { }"); err != nil {
		return err
	}
	for _, entry := range file.Entries {
		if err := d.checkMember(d.root.member("hooks"), entry.Event, '[', "a list, in [ ]"); err != nil {
			return err
		}
	}
	return nil
}

func (d *document) checkMember(parent *node, key string, kind byte, shape string) error {
	for _, member := range parent.items() {
		switch {
		case member.key != key:
		case member != parent.member(key):
			return d.fault(member.keyStart, fmt.Sprintf("%q appears again further down, which overrides it; merge the two", key))
		case d.kind(member) != kind:
			return d.fault(member.keyStart, fmt.Sprintf("%q must be %s", key, shape))
		}
	}
	return nil
}
