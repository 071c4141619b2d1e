package tracker

import (
	"slices"
	"strings"

	"heed/backend/api"
	"heed/backend/sys/text"
)

// maxWhole is far more than anyone reads of a request, in bytes.
const maxWhole = 16 << 10

func asWhole(words string) string { return text.Lines(words, maxWhole) }

// wholeRequest gives the request that a verdict shows one line of. A hook may tell of a request that waits
// behind the one on screen, so its text counts only where it agrees with the verdict and the program's report.
func (p *process) wholeRequest(v Verdict) string {
	if v.State != api.StateBlocked {
		return ""
	}
	reported := ""
	if lead, _ := p.program.records.Lead(); v.Source == api.SourceProgram && asDetail(lead.Message) == v.Detail {
		reported = asWhole(lead.Message)
	}
	open := slices.DeleteFunc(slices.Clone(p.hooks.requests), func(r request) bool { return r.answered })
	if slices.Contains(p.rules.VagueRequests, reported) {
		if len(open) != 1 {
			return "" // the screen says more than such a report
		}
		return open[0].whole
	}
	for _, r := range slices.Backward(open) {
		// A report has spaces for line breaks, so that two commands read as one.
		restoresLines := strings.Contains(r.whole, "\n") && strings.HasSuffix(text.Line(reported, maxWhole), text.Line(r.whole, maxWhole))
		if restoresLines || reported == "" && r.detail == v.Detail {
			return r.whole
		}
	}
	return reported
}
