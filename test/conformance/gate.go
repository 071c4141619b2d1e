package conformance

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// place names one checkpoint of one run.
type place struct{ mode, agent, situation, checkpoint string }

// String is the place as misses.go writes it.
func (p place) String() string {
	return fmt.Sprintf("place{%q, %q, %q, %q}", p.mode, p.agent, p.situation, p.checkpoint)
}

// checkpoint is one comparison of Heed with the truth.
type checkpoint struct {
	place
	// fault says how Heed was wrong, or is empty. isLate says that it was right, but not in time.
	fault  string
	isLate bool
	// staysWorking is set if the tab still worked long after the agent had come to rest.
	staysWorking bool
	// amber is how long after a dialog the tab was blocked.
	amber time.Duration
}

func (c checkpoint) wrong() bool { return c.fault != "" }

func countWrong(checkpoints []checkpoint) (count int) {
	for _, c := range checkpoints {
		if c.wrong() {
			count++
		}
	}
	return count
}

// uniqueName numbers a name that the situation has used before, as in "finished #2".
func uniqueName(name string, earlier []checkpoint) string {
	unique := name
	isTaken := func(c checkpoint) bool { return c.checkpoint == unique }
	for number := 2; slices.ContainsFunc(earlier, isTaken); number++ {
		unique = fmt.Sprintf("%s #%d", name, number)
	}
	return unique
}

// miss is a checkpoint that is known to be wrong.
type miss struct {
	place
	when frequency
	// what is what the user sees, and the cause where it is known.
	what string
}

type frequency string

const (
	// always fails the run once the checkpoint is right, so that the pin cannot outlive the miss.
	always frequency = "always"
	// sometimes is for a guess that depends on timing.
	sometimes frequency = "sometimes"
	// sometimesLate allows a checkpoint to be right too late, and nothing worse.
	sometimesLate frequency = "sometimes late"
)

// finding is something to say of a run, with what to do about it.
type finding struct {
	fails bool
	text  string
}

// judge holds the checkpoints of whole situations against the known misses.
func judge(checkpoints []checkpoint, known []miss) []finding {
	var findings []finding
	for _, c := range checkpoints {
		var pinned frequency
		if at := slices.IndexFunc(known, func(m miss) bool { return m.place == c.place }); at >= 0 {
			pinned = known[at].when
		}
		if found, isNews := judgeCheckpoint(c, pinned); isNews {
			findings = append(findings, found)
		}
	}
	for _, m := range known {
		situationRan := slices.ContainsFunc(checkpoints, func(c checkpoint) bool {
			return c.mode == m.mode && c.agent == m.agent && c.situation == m.situation
		})
		checkpointRan := slices.ContainsFunc(checkpoints, func(c checkpoint) bool { return c.place == m.place })
		if situationRan && !checkpointRan {
			findings = append(findings, finding{true, fmt.Sprintf("UNPIN %s: the situation has no such checkpoint", m.place)})
		}
	}
	return findings
}

func judgeCheckpoint(c checkpoint, pinned frequency) (found finding, isNews bool) {
	switch {
	case c.staysWorking:
		return finding{true, fmt.Sprintf("MEND %s: the tab stays working at rest, which no pin excuses", c.place)}, true
	case c.wrong() && pinned == "":
		when := "sometimes"
		if c.isLate {
			when = "sometimesLate"
		}
		return finding{true, fmt.Sprintf("MEND OR PIN {%s, %s, %q},", c.place, when, c.fault)}, true
	case c.wrong() && pinned == sometimesLate && !c.isLate:
		return finding{true, fmt.Sprintf("MEND %s: it is pinned only as late, and was %s", c.place, c.fault)}, true
	case !c.wrong() && pinned == always:
		return finding{true, fmt.Sprintf("UNPIN %s: it is right", c.place)}, true
	case !c.wrong() && pinned != "":
		return finding{false, fmt.Sprintf("right this time: %s; unpin it if it stays so", c.place)}, true
	}
	return finding{}, false
}

// missRows are the rows of the table of known misses in docs/conformance.md.
func missRows(known []miss) string {
	var rows strings.Builder
	for _, m := range known {
		fmt.Fprintf(&rows, "| %s | %s | %s | %s | %s | %s |\n", m.mode, m.agent, m.situation, m.checkpoint, m.when, m.what)
	}
	return rows.String()
}
