package monitor

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/status/osc7501"
	"heed/backend/status/tracker"
	"heed/backend/sys/process"
	"heed/backend/terminal/vt"
)

// takeEvent turns something that a program told the terminal into a signal.
func (m *Monitor) takeEvent(event vt.Event, now time.Time) {
	switch event.Kind {
	case vt.Status:
		m.takeReport(event.Text, now)
	case vt.Plain:
		m.apply(tracker.Plain{From: m.writer().pid, State: api.PlainState(event.Text)}, api.SourceHook, "OSC 7770 "+event.Text, now)
	case vt.Title:
		m.takeTitle(event.Text, now)
	case vt.Progress:
		if code, ok := firstNumber(event.Text); ok {
			m.apply(tracker.Progress{From: m.writer().pid, Code: code}, api.SourceTitle, "OSC 9;4;"+strconv.Itoa(code), now)
		}
	case vt.Bell:
		m.apply(tracker.Alert{}, api.SourceGuess, "bell", now)
	case vt.Notification:
		m.apply(tracker.Alert{Text: event.Text}, api.SourceGuess, "desktop notification", now)
	case vt.ShellMark:
		if rest, isEnd := strings.CutPrefix(event.Text, "D;"); isEnd {
			if code, ok := firstNumber(rest); ok {
				m.apply(tracker.CommandEnd{Code: code}, api.SourceProcess, "", now)
			}
		}
	case vt.Cwd:
		// The sequence may come from another machine, so its path is not used: the process is asked.
		if m.front.kind == tracker.Shell {
			m.followCwd()
		}
	}
}

// mayBeFromNewProgram is false for a spinner's next frame in the title.
func (m *Monitor) mayBeFromNewProgram(event vt.Event) bool {
	if event.Kind != vt.Title || m.front.kind == tracker.Shell {
		return true
	}
	_, rest := agent.ReadTitle(m.front.agent, event.Text)
	return lettersOf(rest) != lettersOf(m.front.title)
}

func lettersOf(title string) string {
	return strings.Join(strings.FieldsFunc(title, func(r rune) bool { return !unicode.IsLetter(r) }), "")
}

func firstNumber(fields string) (int, bool) {
	first, _, _ := strings.Cut(fields, ";")
	number, err := strconv.Atoi(first)
	return number, err == nil
}

// writer returns the program that wrote what was just read. After `printf …; sleep 9`
// the sleep may be in front by then, but a job that has written nothing is not the author.
func (m *Monitor) writer() *program {
	front := m.front
	shell := m.programs[front.parent]
	if front.kind != tracker.Command || front.writes || shell == nil {
		return front
	}
	members := m.hub.processes.Job(front.parent, front.group)
	front.writes = len(members) == 0 || slices.ContainsFunc(members, func(info process.Info) bool { return m.hub.processes.HasWritten(info.PID) })
	if front.writes {
		return front
	}
	return shell
}

func (m *Monitor) takeReport(body string, now time.Time) {
	report, err := osc7501.Parse(body)
	if err != nil {
		m.signals.drop(now, api.SourceProgram, "OSC 7501", err.Error())
		return
	}
	writer := m.writer()
	writer.hasReported = writer.hasReported || writer.isLocalAgent()
	if named := agent.ByApp(report.App); named != nil && writer == m.front && report.State != osc7501.Clear {
		m.setRelayedAgent(named, false, now)
	}
	name := strings.TrimSpace("OSC 7501 " + string(report.State) + " " + report.ID)
	m.apply(tracker.Program{From: writer.pid, Report: report}, api.SourceProgram, name, now)
	if report.State == osc7501.Clear && report.ID == "" {
		m.setRelayedAgent(nil, false, now)
	}
}

func (m *Monitor) takeTitle(title string, now time.Time) {
	front := m.front
	if front.kind == tracker.Relay && (front.agent == nil || front.knownByTitle) {
		named := agent.ByTitle(title)
		if named != nil || !agent.ShowsStatus(front.agent, title) {
			m.setRelayedAgent(named, true, now)
		}
	}
	state, rest := agent.ReadTitle(front.agent, title)
	// Inside tmux, Claude Code's title shows rest throughout. So there, a title counts only once it has shown something else.
	if m.pane != nil && state == api.StateIdle && cmp.Or(front.titleState, api.StateUnknown) == api.StateUnknown {
		state = api.StateUnknown
	}
	if rest != front.title {
		front.title = rest
		m.dirty = true
	}
	// A command shows its shell's title while it has none. Either of them may have cleared
	// that, since the shell's last bytes can be read after the command has started.
	if shell := m.programs[front.parent]; title == "" && shell != nil && shell.title != "" {
		shell.title = ""
		m.dirty = true
	}
	if front.agent == nil {
		return
	}
	// A spinner's frames keep its state alive, but would crowd all else out of the signal log.
	name := ""
	if state != front.titleState {
		front.titleState = state
		name = "title shows " + string(state)
	}
	m.apply(tracker.Title{State: state}, api.SourceTitle, name, now)
}

// setRelayedAgent names the agent, or none, whose output the program in front passes on, as ssh does.
func (m *Monitor) setRelayedAgent(named *agent.Provider, byTitle bool, now time.Time) {
	front := m.front
	if front.isLocalAgent() || front.kind == tracker.Shell || front.showsPane {
		return
	}
	front.knownByTitle = byTitle
	if front.agent != named {
		front.agent = named
		m.tellFront(now)
	}
}
