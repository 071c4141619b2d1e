package monitor

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/sys/process"
	"heed/backend/terminal/vt"
)

// lastMemo holds what a monitor has asked to have written, as the holder would.
type lastMemo struct {
	monitor *Monitor
	encoded []byte
}

func (l *lastMemo) Now() {
	l.encoded, _ = json.Marshal(l.monitor.Memo())
}

func (l *lastMemo) Soon() {}

// leave ends a tab's monitor, as the end of its daemon does, and returns its memo.
func (t *tab) leave() Memo {
	t.update(func(time.Time) {})
	for _, change := range t.changes {
		if change.Announce != "" {
			t.Announced(change.Announce)
		}
	}
	encoded, _ := json.Marshal(t.Memo())
	t.Close()
	var memo Memo
	_ = json.Unmarshal(encoded, &memo)
	return memo
}

func (t *tab) takeOver(memo Memo) {
	t.Monitor = t.simulation.hub.Watch(t.id, func(change Change) { t.changes = append(t.changes, change) })
	t.Recall(memo, t.terminal, true)
}

// lateHook is one whose sender, and perhaps its agent too, has gone before the daemon hears it.
func (t *tab) lateHook(ancestors []process.Info, event, payload string) {
	t.simulation.hub.Hook(t.id, "claude", event, []byte(payload), Sender{PID: -1, Ancestors: ancestors})
}

func (t *tab) chimes() (calls []api.Attention) {
	for _, change := range t.changes {
		if change.Announce != "" {
			calls = append(calls, change.Announce)
		}
	}
	return calls
}

func TestANewDaemonAfterEverySignalChangesNoCheckpoint(t *testing.T) {
	for _, version := range []string{"claude", "codex", "copilot", "gemini", "grok", "opencode", "pi", "pi-0.73", "qwen"} {
		provider, traces := loadTraces(t, version)
		for _, variant := range variants {
			for _, tr := range traces {
				if variant.applies(provider, tr) {
					t.Run(version+"/"+variant.name+"/"+tr.Situation, func(t *testing.T) { compareWithRestarts(t, provider, tr.without(variant.removes)) })
				}
			}
		}
	}
}

func compareWithRestarts(t *testing.T, provider *agent.Provider, tr trace) {
	undisturbed := replay(provider, tr)
	pl := &player{tab: newSimulation().open("replay"), provider: provider}
	start := pl.clock.Now()
	for _, r := range tr.Records {
		pl.clock.advance(start.Add(time.Duration(r.Seconds * float64(time.Second))).Sub(pl.clock.Now()))
		pl.play(r)
		if !isOutput(r) {
			pl.takeOver(pl.leave())
			pl.CatchUp()
		}
	}
	for i, c := range pl.checkpoints {
		if c.fault != "" && undisturbed.checkpoints[i].fault == "" {
			t.Errorf("%s: %s", c.name(), c.fault)
		}
	}
}

func TestHooksFromTheGapCountForTheAgentThatRanThem(t *testing.T) {
	inSandbox := func(info process.Info) process.Info {
		info.PID, info.Group = 2, 1
		return info
	}
	for name, c := range map[string]struct {
		ancestors func(agent process.Info) []process.Info
		exits     bool
		want      []api.Attention
	}{
		"alive":     {ancestors: func(a process.Info) []process.Info { return []process.Info{a} }, want: []api.Attention{api.AttentionFinished}},
		"exited":    {ancestors: func(a process.Info) []process.Info { return []process.Info{a} }, exits: true, want: []api.Attention{api.AttentionFinished}},
		"sandboxed": {ancestors: func(a process.Info) []process.Info { return []process.Info{inSandbox(a)} }, want: []api.Attention{api.AttentionFinished}},
		"nested": {ancestors: func(a process.Info) []process.Info {
			return []process.Info{{PID: 90, Group: a.Group, Birth: 90, Argv: []string{"claude", "-p"}}, a}
		}},
		"another with its pid": {ancestors: func(a process.Info) []process.Info {
			a.Birth++
			return []process.Info{a}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			tab := newSimulation().open("tab")
			pid := tab.launch("claude")
			tab.hook(pid, "claude", "UserPromptSubmit", []byte(`{"prompt":"go"}`))
			info := tab.processes.table[pid]
			memo := tab.leave()
			tab.clock.advance(time.Minute)
			if c.exits {
				tab.terminal.foreground = tab.terminal.shell
				tab.processes.end(pid)
			}
			tab.takeOver(memo)
			tab.lateHook(c.ancestors(info), "Stop", `{}`)
			tab.CatchUp()
			tab.clock.advance(5 * time.Second)
			if got := tab.chimes(); !slices.Equal(got, c.want) {
				t.Errorf("the user was called for %v, want %v: %+v", got, c.want, tab.Signals())
			}
		})
	}
}

func TestAnAgentThatDiedInTheGapHasFailed(t *testing.T) {
	tab := newSimulation().open("tab")
	pid := tab.launch("claude")
	tab.emit(vt.Status, "state=working")
	memo := tab.leave()
	tab.terminal.foreground = tab.terminal.shell
	tab.processes.table[pid] = process.Info{PID: pid, Group: pid, Argv: []string{"other"}, Birth: 99} // its pid is in use again
	tab.takeOver(memo)
	tab.CatchUp()
	tab.clock.advance(time.Second)
	if got := tab.chimes(); !slices.Equal(got, []api.Attention{api.AttentionFailed}) {
		t.Errorf("the user was called for %v", got)
	}
}

func TestACallThatDidNotGoOutIsMadeOnceByTheNextDaemon(t *testing.T) {
	tab := newSimulation().open("tab")
	kept := &lastMemo{monitor: tab.Monitor}
	tab.KeepMemo(kept)
	tab.launch("claude")
	tab.emit(vt.Status, "state=working")
	tab.emit(vt.Status, "state=blocked")
	tab.Close()
	tab.changes = nil

	var memo Memo
	if err := json.Unmarshal(kept.encoded, &memo); err != nil {
		t.Fatal(err)
	}
	for range 3 {
		tab.takeOver(memo)
		tab.CatchUp()
		memo = tab.leave()
	}
	if got := tab.chimes(); !slices.Equal(got, []api.Attention{api.AttentionNeedsInput}) || tab.Status().State != api.StateBlocked {
		t.Errorf("the user was called for %v, and the state is %s", got, tab.Status().State)
	}
}
