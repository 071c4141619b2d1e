package osc7501

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// MaxRecords is the protocol's limit for one terminal.
const MaxRecords = 256

// Records holds the latest report for each id. The root's id is empty; the others are its subtasks.
type Records []Report

// Take adds, replaces or clears records.
func (r *Records) Take(report Report) error {
	at := slices.IndexFunc(*r, func(record Report) bool { return record.ID == report.ID })
	switch {
	case report.State == Clear:
		*r = slices.DeleteFunc(*r, func(record Report) bool {
			return report.ID == "" || record.ID == report.ID || strings.HasPrefix(record.ID, report.ID+"/")
		})
	case at >= 0:
		(*r)[at] = report
	case len(*r) >= MaxRecords:
		return r.displace(report)
	default:
		*r = append(*r, report)
	}
	return nil
}

// displace makes room by dropping the oldest of the least urgent records, since programs often leave finished subtasks uncleared.
func (r *Records) displace(report Report) error {
	least := slices.MinFunc(*r, func(a, b Report) int { return cmp.Compare(urgency(a), urgency(b)) })
	if urgency(least) >= urgency(report) {
		return fmt.Errorf("more than %d records", MaxRecords)
	}
	*r = append(slices.DeleteFunc(*r, func(record Report) bool { return record.ID == least.ID }), report)
	return nil
}

func urgency(record Report) int {
	const atRest, working, blocked, root = 0, 1, 2, 3
	switch {
	case record.ID == "":
		return root
	case record.State == Blocked:
		return blocked
	case record.State == Working:
		return working
	}
	return atRest
}

// Holds reports whether a report says only what its record already does.
func (r Records) Holds(report Report) bool {
	return slices.ContainsFunc(r, func(record Report) bool {
		return record.ID == report.ID && record.State == report.State && record.Message == report.Message
	})
}

// Lead returns the record that stands for all: one that is blocked, or else the root, or else one at work.
func (r Records) Lead() (lead Report, ok bool) {
	for _, leads := range []func(Report) bool{
		func(record Report) bool { return record.State == Blocked },
		func(record Report) bool { return record.ID == "" },
		func(record Report) bool { return record.State == Working },
		func(Report) bool { return true },
	} {
		if at := slices.IndexFunc(r, leads); at >= 0 {
			return r[at], true
		}
	}
	return Report{}, false
}

// ExplainsRequest reports whether a blocked record says what it waits for.
func (r Records) ExplainsRequest() bool {
	return slices.ContainsFunc(r, func(record Report) bool { return record.State == Blocked && record.Message != "" })
}
