package osc7501

import (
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
		return fmt.Errorf("more than %d records", MaxRecords)
	default:
		*r = append(*r, report)
	}
	return nil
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
