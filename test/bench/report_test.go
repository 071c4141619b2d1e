//go:build bench

package bench

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
)

// frame is one refresh of a 60 Hz display, in milliseconds.
const frame = 1000.0 / 60

type samples []float64

func collect(count int, measure func() float64) samples {
	taken := make(samples, count)
	for i := range taken {
		taken[i] = measure()
	}
	return taken
}

// quantile goes by nearest rank.
func (s samples) quantile(q float64) float64 {
	return slices.Sorted(slices.Values(s))[int(math.Ceil(q*float64(len(s))))-1]
}

func (s samples) median() float64 { return s.quantile(0.5) }

// interleave takes turns between the subjects, so that a drift in the machine's speed touches all alike.
func interleave(count int, subjects map[string]func() float64) map[string]samples {
	taken := map[string]samples{}
	for range count {
		for _, name := range slices.Sorted(maps.Keys(subjects)) {
			taken[name] = append(taken[name], subjects[name]())
		}
	}
	return taken
}

// figures holds one number for each subject.
type figures map[string]float64

func medians(taken map[string]samples) figures {
	middle := figures{}
	for name, each := range taken {
		middle[name] = each.median()
	}
	return middle
}

// takeOwn removes Heed's figure, and returns it.
func (f figures) takeOwn() float64 {
	defer delete(f, heed)
	return f[heed]
}

// extremes are not numbers when the peers were left out of a run.
func (f figures) extremes() (least, most float64) {
	if len(f) == 0 {
		return math.NaN(), math.NaN()
	}
	sorted := slices.Sorted(maps.Values(f))
	return sorted[0], sorted[len(sorted)-1]
}

func millisecondsSince(start time.Time) float64 { return time.Since(start).Seconds() * 1000 }

func megabytesPerSecond(bytes int, milliseconds float64) float64 {
	return float64(bytes) / 1000 / milliseconds
}

// verdict compares a result with its target. The zero value is for a figure that has none.
type verdict struct{ result, target, outcome string }

func atLeast(ratio, limit float64) verdict {
	return verdict{amount(ratio, "×"), "≥ " + amount(limit, "×"), outcome(ratio >= limit)}
}

func atMost(result, limit float64, unit string) verdict {
	return verdict{amount(result, unit), "≤ " + amount(limit, unit), outcome(result <= limit)}
}

func outcome(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}

func amount(value float64, unit string) string {
	if math.Abs(value) >= 100 {
		return fmt.Sprintf("%.0f %s", value, unit)
	}
	return fmt.Sprintf("%.3g %s", value, unit)
}

// report holds the table's lines, with tabs between the columns.
type report []string

func (r *report) add(measure string, heed float64, unit string, v verdict, beside figures) {
	var others []string
	for _, name := range slices.Sorted(maps.Keys(beside)) {
		others = append(others, name+" "+amount(beside[name], unit))
	}
	*r = append(*r, strings.Join([]string{measure, amount(heed, unit), v.result, v.target, v.outcome, strings.Join(others, ", ")}, "\t"))
}
