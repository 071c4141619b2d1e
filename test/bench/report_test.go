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

// report holds the table's lines, with tabs between the columns, and the measures that fail the run.
type report struct{ lines, failures []string }

func (r *report) add(measure string, heed float64, unit string, v verdict, beside figures) {
	var others []string
	for _, name := range slices.Sorted(maps.Keys(beside)) {
		others = append(others, name+" "+amount(beside[name], unit))
	}
	record, isRecorded := recorded[measure]
	outcome, passes := v.judge(record, isRecorded)
	columns := []string{measure, amount(heed, unit), v.resultText(), v.targetText(), outcome, strings.Join(others, ", ")}
	r.lines = append(r.lines, strings.Join(columns, "\t"))
	if !passes {
		r.failures = append(r.failures, fmt.Sprintf("%s: %s: %s", measure, v.resultText(), strings.TrimSpace(outcome+" "+v.targetText())))
	}
}
