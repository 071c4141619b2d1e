package monitor

import (
	"testing"
	"time"

	"heed/backend/sys/process"
	"heed/backend/terminal/vt"
)

const frameGap = 100 * time.Millisecond

// spin shows a spinner in the title for some seconds.
func (tab *tab) spin(seconds int) {
	for frame := range seconds * int(time.Second/frameGap) {
		tab.clock.advance(frameGap)
		tab.emit(vt.Title, "topic "+string('⠁'+rune(frame%8)))
	}
}

// spinningJob returns a tab whose job has settled.
func spinningJob(program string) (tab *tab, pid int) {
	tab = newSimulation().open("tab")
	pid = tab.launch(program)
	tab.spin(8)
	return tab, pid
}

func TestASpinnerCostsOneScanASecond(t *testing.T) {
	const seconds = 10
	tab, _ := spinningJob("tool")
	before := tab.processes.reads
	tab.spin(seconds)
	if scans := tab.processes.reads - before; scans > seconds+1 {
		t.Errorf("%d scans in %d s", scans, seconds)
	}
}

func TestAShellThatTakesTheTerminalFromASpinnerIsSeenAtOnce(t *testing.T) {
	tab, pid := spinningJob("claude")
	tab.processes.setStopped(pid, true)
	tab.terminal.foreground = tab.terminal.shell
	tab.print("Stopped")
	tab.clock.advance(probeDelay)
	if got := tab.Status(); got.Running {
		t.Errorf("got %+v", got)
	}
}

func TestAnAgentThatASettledJobStartsAfterItsLastOutputIsFound(t *testing.T) {
	tab, pid := spinningJob("tool")
	tab.clock.advance(frameGap)
	tab.print("starting")
	tab.clock.advance(lastProbeGap)
	tab.processes.exec(pid, "claude")
	tab.clock.advance(lastProbeGap)
	if got := tab.Status(); got.Agent == nil {
		t.Errorf("got %+v", got)
	}
}

func TestAnAgentThatStartsSilentlyInABusyJobIsFound(t *testing.T) {
	tab, pid := spinningJob("tool")
	tab.processes.exec(pid, "claude")
	tab.spin(1)
	if got := tab.Status(); got.Agent == nil {
		t.Errorf("got %+v", got)
	}
}

func TestASpinnerSetsOffOneTimerASecond(t *testing.T) {
	const seconds = 10
	tab, _ := spinningJob("tool")
	timers := 0
	for range seconds * time.Second / frameGap {
		if !tab.timerAt.After(tab.clock.Now().Add(frameGap)) {
			timers++
		}
		tab.clock.advance(frameGap)
		tab.print("|")
	}
	if timers > seconds+1 {
		t.Errorf("%d timers in %d s", timers, seconds)
	}
}

func TestANewTitleHasASettledJobScannedAtOnce(t *testing.T) {
	tab, pid := spinningJob("tool")
	tab.clock.advance(frameGap)
	tab.processes.exec(pid, "claude")
	tab.emit(vt.Title, "✳ Claude Code")
	if got := tab.Status(); got.Agent == nil {
		t.Errorf("got %+v", got)
	}
}

func TestAnAgentThatEndsDuringTheScanThatFindsItDoesNotStayInFront(t *testing.T) {
	tab := newSimulation().open("tab")
	launcher := tab.launch("launcher")
	agent := tab.processes.start(launcher, "claude")
	tab.processes.table[agent] = process.Info{PID: agent, Parent: launcher, Group: launcher, Argv: []string{"claude"}}
	tab.processes.afterRead = func() { delete(tab.processes.table, agent) }
	tab.print("starting")
	tab.clock.advance(probeDelay)
	tab.processes.end(agent) // the news of its exit comes after the scan
	tab.clock.advance(settledAge)
	if got := tab.Status(); got.Agent != nil || got.Program != "launcher" {
		t.Errorf("got %+v", got)
	}
}
