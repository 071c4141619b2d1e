package bench

import (
	"fmt"
	"math"
)

// knownMisses gives, by the name of its measure, a poor but usual result for each limit in docs/performance.md.
var knownMisses = map[string]float64{
	"flood, until painted":                      1.42,
	"flood, until its scrollback is copied too": 1.15,
	"agents' redraws":                           0.47,
	"key to echo, median":                       1.3,
	"start until the prompt is painted":         1.8,
}

// slowestDrift is the share of its speed that a shared host keeps at its worst. A known miss may fall that far.
const slowestDrift = 2.0 / 3

// verdict is a result beside its target. The zero value is for a figure that has none.
type verdict struct {
	result, target float64
	unit           string
	bound          bound
}

// bound is the side of its target on which a result must be.
type bound string

const (
	lowerBound bound = "≥"
	upperBound bound = "≤"
)

func atLeast(ratio, target float64) verdict { return verdict{ratio, target, "×", lowerBound} }

func atMost(result, target float64, unit string) verdict {
	return verdict{result, target, unit, upperBound}
}

// judge gives the word for the table, and whether the run may pass.
func (v verdict) judge(measure string) (outcome string, passes bool) {
	recorded, isKnownMiss := knownMisses[measure]
	switch {
	case v.bound == "":
		return "", true
	case math.IsNaN(v.result):
		return "NOT COMPARED", false
	case v.reaches(v.target):
		return "met", true
	case !isKnownMiss:
		return "MISSED", false
	}
	floor := recorded * slowestDrift
	if v.bound == upperBound {
		floor = recorded / slowestDrift
	}
	if !v.reaches(floor) {
		return "WORSE than its floor of " + amount(floor, v.unit), false
	}
	return "known miss, floor " + amount(floor, v.unit), true
}

func (v verdict) reaches(limit float64) bool {
	if v.bound == lowerBound {
		return v.result >= limit
	}
	return v.result <= limit
}

func (v verdict) resultText() string {
	if v.bound == "" {
		return ""
	}
	return amount(v.result, v.unit)
}

func (v verdict) targetText() string {
	if v.bound == "" {
		return ""
	}
	return string(v.bound) + " " + amount(v.target, v.unit)
}

func amount(value float64, unit string) string {
	if math.Abs(value) >= 100 {
		return fmt.Sprintf("%.0f %s", value, unit)
	}
	return fmt.Sprintf("%.3g %s", value, unit)
}
