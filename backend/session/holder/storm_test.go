package holder_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/sys/process"
	"heed/backend/testkit"
	"heed/backend/testkit/fakeagent"
)

// counter prints numbered lines for ever, and pauses inside an escape sequence and inside a character.
const counter = `while :; do printf '\e[3'; read -t .02; printf '1m\xe2\x82'; read -t .02; printf '\xac%d\e[m\n' $((++n)); done`

const (
	stormRounds = 4
	// Each round has so many ends of the daemon that are mostly kills, and then so many planned restarts.
	endsPerHalf = 25
	// After a crash, messages wait for the agent to redraw, so now and then a daemon has to live for that long.
	endsPerPause = 5
	// deliveryTime is about how long a message takes from being sent to its Enter.
	deliveryTime = 60 * time.Millisecond
)

// latestNumber waits for a whole line from after now, and returns its number.
func latestNumber(t *testing.T, d *testkit.Daemon, id string) int {
	t.Helper()
	var seen []int
	testkit.Eventually(t, "the counter goes on", func() bool {
		lines := strings.Split(d.Screen(id), "\n")
		for _, line := range slices.Backward(lines) {
			if number, err := strconv.Atoi(strings.TrimPrefix(line, "€")); err == nil {
				seen = slices.Compact(append(seen, number))
				break
			}
		}
		return len(seen) >= 3
	})
	return seen[len(seen)-1]
}

// checkUnbroken compares a counter's history with what it has printed between two numbers.
func checkUnbroken(t *testing.T, d *testkit.Daemon, id string, from, to int) {
	t.Helper()
	lines, err := d.Client.Text(t.Context(), id, 10_000)
	testkit.Must(t, err)
	var want strings.Builder
	for number := from; number <= to; number++ {
		fmt.Fprintf(&want, "€%d\n", number)
	}
	if got := strings.Join(lines, "\n") + "\n"; !strings.Contains(got, want.String()) {
		t.Fatalf("%s does not count from %d to %d:\n%s", id, from, to, got)
	}
}

// tend does what a user would for an agent, and reports whether it is ready for a message.
func tend(t *testing.T, d *testkit.Daemon, agent *fakeagent.Agent) bool {
	t.Helper()
	messages, err := d.Client.Messages(t.Context(), agent.ID)
	testkit.Must(t, err)
	for _, message := range messages {
		if message.Receipt == api.ReceiptFailed && !message.Dismissed {
			d.Type(agent.ID, "\x15") // its text may be in the prompt box
			testkit.Must(t, d.Client.DismissMessage(t.Context(), message.ID))
		}
	}
	terminal := d.Terminal(agent.ID)
	if terminal.State == api.StateWorking {
		agent.Do(fakeagent.Finish, "")
	}
	return terminal.State != api.StateWorking && !slices.ContainsFunc(messages, func(message api.Message) bool {
		return message.Receipt == api.ReceiptParked || message.Receipt == api.ReceiptDelivered
	})
}

// checkReceipts wants many messages to have arrived, none twice, and among them each that Heed calls accepted.
func checkReceipts(t *testing.T, d *testkit.Daemon, agent *fakeagent.Agent) {
	t.Helper()
	testkit.Eventually(t, "no message waits", func() bool { return tend(t, d, agent) })
	messages, err := d.Client.Messages(t.Context(), agent.ID)
	testkit.Must(t, err)
	prompts := slices.Sorted(strings.SplitAfterSeq(strings.Join(agent.Got(fakeagent.Prompt), ""), "."))
	if len(prompts) < 2*stormRounds || len(slices.Compact(slices.Clone(prompts))) != len(prompts) {
		t.Errorf("an agent was given %q", prompts)
	}
	for _, message := range messages {
		if message.Receipt == api.ReceiptAccepted && !slices.Contains(prompts, message.Text) {
			t.Errorf("the agent never got %+v", message)
		}
	}
}

func TestTwoHundredRestartsAndKillsLoseNothing(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(13, 1))
	d, ctx := testkit.Start(t, testkit.AtFullSpeed(), testkit.WithConfig("sound = false\nbanners = false\nstandbyAfterSeconds = 1")), t.Context()
	var counters []string
	for range 20 {
		counters = append(counters, d.Open(api.NewTerminal{Command: []string{"bash", "-c", counter}, Cols: 20, Rows: 5}))
	}
	typist := d.Open(api.NewTerminal{Command: []string{"sh", "-c", "exec cat > typed"}, Cols: 20, Rows: 5})
	sleeper, agents := fakeagent.Start(t, d), []*fakeagent.Agent{fakeagent.Start(t, d), fakeagent.Start(t, d)}
	d.Await(sleeper.ID, "it is paused", func(got api.Terminal) bool { return got.Standby })
	before, err := d.Client.Terminals(ctx)
	testkit.Must(t, err)

	var typed strings.Builder
	step := 0
	work := func() {
		step++
		agent := agents[random.IntN(len(agents))]
		if step%endsPerPause == 0 {
			testkit.Eventually(t, "the agent is ready", func() bool { return tend(t, d, agent) })
		}
		if delay := random.Int64N(int64(deliveryTime)); tend(t, d, agent) {
			message := api.NewMessage{Text: fmt.Sprintf("message %d.", step)}
			go func() { _, _ = d.Client.Send(ctx, agent.ID, message) }()
			time.Sleep(time.Duration(delay)) // so that the daemon ends at any point of its delivery
		}
		line := fmt.Sprintln("line", step)
		d.Type(typist, line)
		typed.WriteString(line)
	}
	for range stormRounds {
		for range endsPerHalf {
			if work(); random.IntN(5) == 0 {
				d.Restart()
			} else {
				d.Crash()
			}
		}
		var from []int
		for _, id := range counters {
			from = append(from, latestNumber(t, d, id))
		}
		for range endsPerHalf {
			work()
			d.Restart()
		}
		for i, id := range counters {
			checkUnbroken(t, d, id, from[i], latestNumber(t, d, id))
		}
	}

	if got, _ := os.ReadFile(filepath.Join(d.Home, "typed")); string(got) != typed.String() {
		t.Errorf("the keys that arrived:\n%s", got)
	}
	for _, agent := range agents {
		checkReceipts(t, d, agent)
	}
	_, err = d.Client.ChangeSettings(ctx, map[string]any{"standbyAfterSeconds": 0})
	testkit.Must(t, err)
	for _, was := range before {
		if now := d.Terminal(was.ID); now.PID != was.PID || now.Exited || now.Agent != was.Agent {
			t.Errorf("%+v has become %+v", was, now)
		}
	}
	for _, held := range process.Descendants(info(t, d).HolderPID) {
		testkit.Eventually(t, fmt.Sprint(held.Argv, " is not stopped"), func() bool {
			now, _ := process.Inspect(held.PID)
			return !now.Stopped
		})
	}
}
