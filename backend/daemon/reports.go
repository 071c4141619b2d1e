package daemon

import (
	"io"
	"net/http"

	"heed/backend/api"
	"heed/backend/api/apierr"
	"heed/backend/session/manager"
)

const (
	activityPath = "/api/terminal-activity"
	// maxReportBody is small because anyone on the machine can send a report's body, token or not.
	maxReportBody = 64 << 10
)

func (d *Daemon) serveReports() {
	d.handle("POST /api/hook/{agent}/{event}", socketOnly(d.hookEvent))
	d.handle("POST /api/report", socketOnly(withBody(d.scriptReport)))
	d.handle("POST "+activityPath, d.tokenReport)
}

func (d *Daemon) hookEvent(r *http.Request) (any, error) {
	payload, err := io.ReadAll(io.LimitReader(r.Body, api.MaxHookPayload+1))
	if err != nil || len(payload) > api.MaxHookPayload {
		payload = nil // the event's name still counts
	}
	sender, _ := peerOf(r)
	claimed := r.URL.Query().Get("terminal")
	d.terminals.ByID(claimed) // which waits for a terminal that is opening
	d.hub.Hook(claimed, r.PathValue("agent"), r.PathValue("event"), payload, sender.pid)
	return noContent, nil
}

func (d *Daemon) scriptReport(r *http.Request, report api.Report) (any, error) {
	entry, err := d.reporter(report.TerminalID)
	if err != nil {
		return nil, err
	}
	if err := report.State.Check(); err != nil {
		return nil, apierr.Invalid("%w", err)
	}
	sender, _ := peerOf(r)
	entry.Monitor.Report(report.State, sender.pid)
	return noContent, nil
}

func (d *Daemon) tokenReport(r *http.Request) (any, error) {
	report, err := decodeWithin[api.TokenReport](r, maxReportBody)
	if err != nil {
		return nil, err
	}
	entry, err := d.reporter(report.TerminalID)
	if err != nil {
		return nil, err
	}
	if !sameToken(entry.Token, report.Token) {
		return nil, apierr.New(http.StatusUnauthorized, "the token is not terminal %s's HEED_ACTIVITY_TOKEN", entry.ID)
	}
	state, ok := map[string]api.PlainState{"running": api.PlainBusy, "idle": api.PlainIdle, "needs-input": api.PlainAwaiting}[report.State]
	if !ok {
		return nil, apierr.Invalid("state must be running, idle or needs-input, not %q", report.State)
	}
	entry.Monitor.Report(state, 0)
	return noContent, nil
}

func (d *Daemon) reporter(terminalID string) (*manager.Entry, error) {
	if terminalID == "" {
		return nil, apierr.Invalid("the report has no terminalId")
	}
	if entry := d.terminals.ByID(terminalID); entry != nil {
		return entry, nil
	}
	return nil, apierr.NotFound("no terminal has the id %q", terminalID)
}
