package tracker

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"heed/backend/api"
)

// falseFinish outlasts the wait for the working that follows a premature done, on a busy machine too.
const falseFinish = 2 * time.Second

// programWitness holds a program's OSC 7501 records.
type programWitness struct {
	records []Report
	// restedAs is the root's last state other than blocked. A done that only
	// comes back after a request is not a second finish.
	restedAs ReportState
	ending   ending
	// skippedWork is set by a done that came straight after idle.
	skippedWork bool
	// askedAt is when a record last reported a new request.
	askedAt time.Time
	// current is kept up to date, since it is read at every output.
	current verdict
}

// take returns why a report was dropped, or "".
func (p *programWitness) take(report Report, m *moment) string {
	at := slices.IndexFunc(p.records, func(record Report) bool { return record.ID == report.ID })
	repeated := at >= 0 && p.records[at].State == report.State && p.records[at].Message == report.Message
	switch {
	case report.State == ReportClear:
		p.records = slices.DeleteFunc(p.records, func(record Report) bool {
			return report.ID == "" || record.ID == report.ID || strings.HasPrefix(record.ID, report.ID+"/")
		})
	case at >= 0:
		p.records[at] = report
	case len(p.records) >= maxRecords:
		return fmt.Sprintf("more than %d records", maxRecords)
	default:
		p.records = append(p.records, report)
	}
	// The same words after an answer are the next request, as for a second edit of one file.
	if report.State == ReportBlocked && (!repeated || m.answeredSince(p.askedAt)) {
		p.askedAt = m.now
	}
	if report.ID == "" {
		p.followRoot(report, m.now)
	}
	p.current = p.summarise()
	return ""
}

func (p *programWitness) followRoot(root Report, now time.Time) {
	if root.State == ReportBlocked || root.State == p.restedAs {
		return
	}
	p.restedAs, p.skippedWork = root.State, p.restedAs == ReportIdle && root.State == ReportDone
	switch root.State {
	case ReportWorking:
		p.ending = ending{}
	case ReportDone:
		p.ending = ending{api.OutcomeFinished, summary(root.Message), "the program says done", now}
	case ReportError:
		p.ending = ending{api.OutcomeFailed, summary(root.Message), "the program says error", now}
	}
}

// summarise lets any record block the terminal, but only the root end a turn.
func (p *programWitness) summarise() verdict {
	if len(p.records) == 0 {
		return verdict{}
	}
	lead := slices.IndexFunc(p.records, func(record Report) bool { return record.State == ReportBlocked })
	if lead < 0 {
		lead = slices.IndexFunc(p.records, func(record Report) bool { return record.ID == "" })
	}
	if lead < 0 {
		lead = max(0, slices.IndexFunc(p.records, func(record Report) bool { return record.State == ReportWorking }))
	}
	record := p.records[lead]
	v := verdict{source: api.SourceProgram, detail: summary(cmp.Or(record.Message, record.Title))}
	switch record.State {
	case ReportBlocked:
		v.state, v.rule, v.detail = api.StateBlocked, "the program says blocked", cmp.Or(v.detail, requestDetail(record.Kind))
	case ReportWorking:
		v.state, v.rule = api.StateWorking, "the program says working"
	default:
		v.state, v.rule, v.detail = api.StateIdle, "the program is at rest", ""
	}
	return v
}

// verdict adds what hooks know to the program's own word.
func (p *programWitness) verdict(hooks *hookWitness, rules *Rules, m *moment) verdict {
	v := p.current
	switch {
	case v.state == api.StateWorking:
		v.detail = cmp.Or(v.detail, hooks.detail)
	case v.state == api.StateBlocked:
		v.askedAt = latest(p.askedAt, hooks.askedAt)
		if request := hooks.latestRequest(); request != nil && p.sparesDetail() {
			v.detail = cmp.Or(request.detail, v.detail)
		}
	case rules.FalseFinishes && p.skippedWork && !m.passed(p.ending.at, falseFinish):
		v.rule = "a done with no work before it waits for the work"
	case rules.DoneIgnoresChildren && p.ending.outcome == api.OutcomeFinished && hooks.childrenAtWork(m):
		return childrenVerdict()
	case p.ending.exists():
		v = p.ending.verdict(api.SourceProgram)
		if hooks.ending.outcome == v.outcome {
			v.detail = cmp.Or(hooks.ending.detail, v.detail)
		}
	}
	return v
}

// sparesDetail reports whether the program says that it is blocked without saying on what.
func (p *programWitness) sparesDetail() bool {
	return !slices.ContainsFunc(p.records, func(record Report) bool {
		return record.State == ReportBlocked && record.Message != ""
	})
}
