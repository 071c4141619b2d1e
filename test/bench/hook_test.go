//go:build bench

package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/test/desktop"
)

const (
	// standInAgent is the name under which this program plays an agent: the daemon drops a hook that none has run.
	standInAgent = "claude"
	// agentStart is how long an agent runs before its first turn.
	agentStart  = 1500 * time.Millisecond
	hookRuns    = 200
	hookPayload = `{"session_id":"3f0c7a52-1b7e-4c55-9a3d-6f1e2d4b8c90","cwd":"/","prompt":"go on","last_assistant_message":"Done."}`

	emptyProgram = "empty Go program"
	shellHook    = "shell hook with ps"
)

func measureHook(t *testing.T, r *report) {
	d := testkit.Start(t, withProfile(t))
	self, err := os.Executable()
	testkit.Must(t, err)
	agent := filepath.Join(d.Home, standInAgent)
	testkit.WriteFile(t, agent, readText(t, self))
	id := d.OpenShell()
	events, err := d.Client.Events(context.Background())
	testkit.Must(t, err)
	defer events.Close()
	// A turn that the user watches ends with no chime, whose process would compete with the next sample.
	testkit.Must(t, events.Present(context.Background(), api.Presence{Focused: id}))

	done := pipe(t, d.Home, "done")
	d.Type(id, fmt.Sprintf("%s %s 2>results; echo >done\r", agent, desktop.Built("bench-empty")))
	awaitByte(t, done)
	var times figures
	if results := readText(t, filepath.Join(d.Home, "results")); json.Unmarshal([]byte(results), &times) != nil {
		t.Fatalf("the stand-in agent said: %s", results)
	}
	time.Sleep(settling)
	if turns := d.Terminal(id).Turn; turns != hookRuns/2 {
		t.Errorf("the daemon counted %d turns of %d", turns, hookRuns/2)
	}
	own := times.takeOwn()
	r.add("heed hook", own, "ms", atMost(own/times[emptyProgram], 3, "×"), figures{emptyProgram: times[emptyProgram]})
	r.add("heed hook, beside a shell hook", own, "ms", atMost(own/times[shellHook], 1, "×"), figures{shellHook: times[shellHook]})
}

// playAgent runs inside a terminal. It begins and ends turns, and prints what each kind of hook took.
func playAgent(empty string) {
	timeRun := func(argv ...string) float64 {
		time.Sleep(keyGap)
		hook := exec.CommandContext(context.Background(), argv[0], argv[1:]...)
		hook.Stdin = strings.NewReader(hookPayload)
		start := time.Now()
		if err := hook.Run(); err != nil {
			log.Fatalf("%q: %v", argv, err)
		}
		return millisecondsSince(start)
	}
	time.Sleep(agentStart)
	event, next := "Stop", "UserPromptSubmit"
	times := interleave(hookRuns, map[string]func() float64{
		heed: func() float64 {
			event, next = next, event
			return timeRun(os.Getenv("HEED_HOOK_CLI"), "hook", standInAgent, event)
		},
		emptyProgram: func() float64 { return timeRun(empty) },
		shellHook:    func() float64 { return timeRun("/bin/sh", "-c", "terminal=$(ps -o tty= -p $PPID)") },
	})
	if err := json.NewEncoder(os.Stderr).Encode(medians(times)); err != nil {
		log.Fatal(err)
	}
}
