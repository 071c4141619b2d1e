package bench

import (
	"fmt"
	"math"
)

// slowestDrift is the share of its speed that a shared host keeps at its worst. A result may fall that far below its record.
const slowestDrift = 2.0 / 3

// ratioUnit is the unit of a ratio.
const ratioUnit = "×"

// verdict is a result beside its target. The zero value is for a figure that is not judged.
type verdict struct {
	result, target float64
	hasTarget      bool
	unit           string
	bound          bound
}

// bound is the side of its target on which a result must be.
type bound string

const (
	lowerBound bound = "≥"
	upperBound bound = "≤"
)

func atLeast(ratio, target float64) verdict {
	return verdict{result: ratio, target: target, hasTarget: true, unit: ratioUnit, bound: lowerBound}
}

func atMost(result, target float64, unit string) verdict {
	return verdict{result: result, target: target, hasTarget: true, unit: unit, bound: upperBound}
}

// noLower and noHigher are for a ratio that has no target, and only has to stay near its record.
func noLower(ratio float64) verdict {
	return verdict{result: ratio, unit: ratioUnit, bound: lowerBound}
}

func noHigher(ratio float64) verdict {
	return verdict{result: ratio, unit: ratioUnit, bound: upperBound}
}

// judge gives the words for the table, and whether the run may pass.
func (v verdict) judge(record float64, isRecorded bool) (outcome string, passes bool) {
	floor := v.floor(record)
	isKnownMiss := isRecorded && !v.isWithin(record, v.target)
	switch {
	case v.bound == "":
		return "", true
	case math.IsNaN(v.result):
		return "NOT COMPARED", false
	case isRecorded && !v.isWithin(v.result, floor):
		return "WORSE than its floor of " + amount(floor, v.unit), false
	case !v.hasTarget && !isRecorded:
		return "NOT RECORDED", false
	case !v.hasTarget:
		return "floor " + amount(floor, v.unit), true
	case v.isWithin(v.result, v.target):
		return "met", true
	case isKnownMiss:
		return "known miss, floor " + amount(floor, v.unit), true
	default:
		return "MISSED", false
	}
}

// floor is the worst result that is not clearly worse than the record.
// One that is no ratio may also worsen by half its target, since a difference near zero is mostly noise.
func (v verdict) floor(record float64) float64 {
	switch {
	case v.bound == lowerBound:
		return record * slowestDrift
	case v.unit == ratioUnit:
		return record / slowestDrift
	default:
		return max(record/slowestDrift, record+v.target/2)
	}
}

func (v verdict) isWithin(result, limit float64) bool {
	if v.bound == lowerBound {
		return result >= limit
	}
	return result <= limit
}

func (v verdict) resultText() string {
	if v.bound == "" {
		return ""
	}
	return amount(v.result, v.unit)
}

func (v verdict) targetText() string {
	if !v.hasTarget {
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
