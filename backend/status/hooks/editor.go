package hooks

import (
	"slices"
	"strings"
)

// formerShape is what adding Heed's entries changed in a shared file, which removing them must put back.
type formerShape struct {
	// Blank is the whole text of a file that held no value.
	Blank *string `json:"blank,omitempty"`
	// Empty maps each container that was already there, and empty, to the space inside it.
	Empty map[string]string `json:"empty,omitempty"`
}

// Keys of formerShape.Empty are JSON pointers.
const (
	rootPointer  = ""
	hooksPointer = "/hooks"
)

func eventPointer(event string) string { return hooksPointer + "/" + event }

func (d *document) with(wanted []Entry, was *formerShape) (_ string, err error) {
	if len(d.owned()) == 0 {
		*was = formerShape{}
	}
	if d.root == nil {
		was.Blank = &d.text
		if d, err = parse(withEmptyObject(d.text)); err != nil {
			return "", err
		}
	}
	if d, err = d.apply(d.plan(wanted).replaced); err != nil {
		return "", err
	}
	if d, err = d.apply(d.additions(d.plan(wanted).missing, was)); err != nil {
		return "", err
	}
	if d, err = d.apply(d.removals(d.plan(wanted).surplus, *was)); err != nil {
		return "", err
	}
	return d.text, nil
}

func (d *document) without(was formerShape) (string, error) {
	d, err := d.apply(d.removals(d.owned(), was))
	if err != nil {
		return "", err
	}
	if was.Blank != nil && strings.TrimSpace(d.text) == strings.TrimSpace(withEmptyObject(*was.Blank)) {
		return *was.Blank, nil
	}
	return d.text, nil
}

func withEmptyObject(blank string) string {
	newline := newlineOf(blank)
	if strings.TrimPrefix(blank, byteOrderMark) != "" && !strings.HasSuffix(blank, "\n") {
		blank += newline
	}
	return blank + "{}" + newline
}

func (d *document) additions(missing []Entry, was *formerShape) (splices []splice) {
	add := func(container *node, pointer string, items ...item) {
		if len(container.children) == 0 && len(items) > 0 {
			if was.Empty == nil {
				was.Empty = map[string]string{}
			}
			was.Empty[pointer] = d.padding(container)
		}
		splices = append(splices, d.add(container, items)...)
	}
	events, groups := d.root.member("hooks"), groupsByEvent(missing)
	if events == nil && len(missing) > 0 {
		add(d.root, rootPointer, item{"hooks", groups})
		return splices
	}
	var newEvents []item
	for _, event := range eventsOf(missing) {
		list := events.member(event)
		if list == nil {
			newEvents = append(newEvents, item{event, groups[event]})
			continue
		}
		var items []item
		for _, group := range groups[event] {
			items = append(items, item{value: group})
		}
		add(list, eventPointer(event), items...)
	}
	if len(newEvents) > 0 {
		add(events, hooksPointer, newEvents...)
	}
	return splices
}

func eventsOf(entries []Entry) (events []string) {
	for _, entry := range entries {
		if !slices.Contains(events, entry.Event) {
			events = append(events, entry.Event)
		}
	}
	return events
}

// removals takes out entries, and each container that they leave empty, unless
// it was there before them or holds a comment.
func (d *document) removals(entries []ownedEntry, was formerShape) []splice {
	if len(entries) == 0 {
		return nil
	}
	gone := map[*node]bool{}
	isGone := func(n *node) bool { return gone[n] }
	for _, entry := range entries {
		gone[entry.handler] = true
	}
	// prune returns the edits inside a container, or marks its holder as gone.
	prune := func(holder, container *node, pointer string, inner []splice) []splice {
		padding, wasThere := was.Empty[pointer]
		emptied := len(container.items()) > 0 && !slices.ContainsFunc(container.children, func(n *node) bool { return !gone[n] })
		if emptied && !wasThere && holder != d.root && !d.hasComments(holder) {
			gone[holder] = true
			return nil
		}
		return append(inner, d.remove(container, isGone, padding)...)
	}
	events := d.root.member("hooks")
	var inEvents []splice
	for _, event := range events.children {
		var inEvent []splice
		for _, group := range event.children {
			if handlers := group.member("hooks"); handlers != nil {
				inEvent = append(inEvent, prune(group, handlers, eventPointer(event.key)+"/-", nil)...)
			}
		}
		inEvents = append(inEvents, prune(event, event, eventPointer(event.key), inEvent)...)
	}
	return prune(d.root, d.root, rootPointer, prune(events, events, hooksPointer, inEvents))
}
