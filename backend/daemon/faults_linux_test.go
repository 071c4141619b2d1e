package daemon_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"heed/backend/api"
	"heed/backend/api/frame"
	"heed/backend/testkit"
)

// restrict lowers a limit of the running daemon, and returns what lifts it again.
func restrict(t *testing.T, pid, resource int, value uint64) (lift func()) {
	t.Helper()
	var before unix.Rlimit
	testkit.Must(t, unix.Prlimit(pid, resource, nil, &before))
	testkit.Must(t, unix.Prlimit(pid, resource, &unix.Rlimit{Cur: value, Max: before.Max}, nil))
	return func() { testkit.Must(t, unix.Prlimit(pid, resource, &before, nil)) }
}

func descriptors(pid int) int {
	open, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	return len(open)
}

func statusMegabytes(t *testing.T, pid int, field string) int {
	t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	testkit.Must(t, err)
	_, rest, _ := strings.Cut(string(status), field+":")
	kilobytes, err := strconv.Atoi(strings.Fields(rest)[0])
	testkit.Must(t, err)
	return kilobytes >> 10
}

func TestAKillAtAnyMomentLeavesAStateThatOpens(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	id := d.Open(api.NewTerminal{Name: "0"})
	testkit.AwaitStored(t, d.StatePath("tabs.json"), id)
	random, renames := rand.New(rand.NewPCG(1, 2)), 0
	for range 4 {
		d.Type(id, "while :; do echo line; sleep 0.01; done\r")
		for killAt := time.Now().Add(time.Duration(200+random.IntN(1000)) * time.Millisecond); time.Now().Before(killAt); {
			renames++
			_, err := d.Client.ChangeTerminal(t.Context(), id, api.TerminalChange{Name: new(strconv.Itoa(renames))})
			testkit.Must(t, err)
		}
		d.Kill()
		d.Launch()
		problems, err := d.Client.Problems(t.Context())
		if name, notANumber := strconv.Atoi(d.Terminal(id).Name); err != nil || len(problems) > 0 || notANumber != nil || name > renames {
			t.Fatalf("after %d renames the name is %q, with the problems %v (%v)", renames, d.Terminal(id).Name, problems, err)
		}
	}
}

func TestWritesThatFailAsOnAFullDiskKeepTheLastGoodState(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	id := d.Open(api.NewTerminal{Name: "before"})
	testkit.AwaitStored(t, d.StatePath("tabs.json"), "before")
	lift := restrict(t, d.DaemonPID(), unix.RLIMIT_FSIZE, 16)
	d.Run("rename", id, "after")
	d.Type(id, "echo still-$((1+1))\r")
	d.AwaitProblem("the tabs cannot be saved")
	d.AwaitProblem("scrollback cannot be saved")
	d.AwaitText(id, "still-2")
	testkit.AwaitStored(t, d.StatePath("tabs.json"), "before")
	lift()
	testkit.AwaitStored(t, d.StatePath("tabs.json"), "after")
	testkit.Eventually(t, "the problems go", func() bool { problems, err := d.Client.Problems(t.Context()); return err == nil && len(problems) == 0 })
}

func TestWithNoDescriptorsLeftANewTerminalIsRefusedAndTheRestGoOn(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	id, pid := d.OpenShell(), d.DaemonPID()
	lift := restrict(t, pid, unix.RLIMIT_NOFILE, uint64(descriptors(pid)+12))
	var refused error
	for opened := 0; refused == nil && opened < 50; opened++ {
		_, refused = d.Client.NewTerminal(t.Context(), api.NewTerminal{Command: []string{"cat"}})
	}
	if refused == nil || !strings.Contains(refused.Error(), "too many open files") {
		t.Errorf("the refusal is %v", refused)
	}
	d.Type(id, "echo still-$((1+1))\r")
	d.AwaitText(id, "still-2")
	lift()
	d.OpenShell()
}

func TestFloodsAndDeafClientsNeitherSwellTheDaemonNorHoldUpOtherTabs(t *testing.T) {
	t.Parallel()
	d := testkit.Start(t)
	quiet, pid := d.OpenShell(), d.DaemonPID()
	deafToEvents, err := d.Client.Events(t.Context())
	testkit.Must(t, err)
	defer deafToEvents.Close()
	// The race detector multiplies every allocation, so the bound is on growth, and generous.
	const allowedGrowth = 200
	before := statusMegabytes(t, pid, "VmHWM")

	// In parts, so that no single wait is for all of the work, which takes long on a busy machine.
	const parts = "a b c d e"
	changes := `for part in ` + parts + `; do yes "$(printf '\033]7770;state=busy\007\033]7770;state=idle\007')" | head -n 20000; echo $part >>parts; done`
	flooder := d.Open(api.NewTerminal{Command: []string{"sh", "-c", "read go; " + changes + `; printf '\033]0;'; head -c 8000000 /dev/zero | tr '\0' x; printf '\007over\n'; read x`}})
	deafToOutput, err := d.Client.Attach(t.Context(), flooder)
	testkit.Must(t, err)
	defer deafToOutput.Close()
	testkit.Must(t, deafToOutput.Write(t.Context(), frame.Visible(true)))
	d.Type(flooder, "\r")
	d.Type(quiet, "echo still-$((1+1))\r")
	d.AwaitText(quiet, "still-2")
	for part := range strings.FieldsSeq(parts) {
		testkit.AwaitStored(t, filepath.Join(d.Home, "parts"), part)
	}
	d.AwaitText(flooder, "over")
	d.AwaitStatus(flooder, api.StateIdle, api.AttentionFinished)
	if grown := statusMegabytes(t, pid, "VmHWM") - before; grown > allowedGrowth {
		t.Errorf("the daemon grew by %d MB", grown)
	}
}

// goroutinesAtCrash counts the daemon's goroutines, from the dump that SIGQUIT leaves in its log.
func goroutinesAtCrash(t *testing.T, d *testkit.Daemon) int {
	t.Helper()
	count := func() int {
		logged, _ := os.ReadFile(d.Paths().Log)
		return strings.Count(string(logged), "\ngoroutine ")
	}
	before, pid := count(), d.DaemonPID()
	testkit.Must(t, unix.Kill(pid, unix.SIGQUIT))
	testkit.Eventually(t, "the next daemon runs", func() bool { return d.DaemonPID() != pid })
	return count() - before
}

func TestTheLimitOfTerminalsHoldsAndClosingThemLeaksNothing(t *testing.T) {
	d := testkit.Prepare(t, testkit.WithConfig("saveScrollback = false"))
	ctx := t.Context()
	testkit.Must(t, d.Command("daemon", "start").Run()) // which keeps the dumps out of the test's output
	cat := api.NewTerminal{Command: []string{"cat"}, Cols: 20, Rows: 2}
	d.Open(cat)
	goroutines := goroutinesAtCrash(t, d)
	info, err := d.Client.Daemon(ctx)
	testkit.Must(t, err)
	open := descriptors(info.PID) + descriptors(info.HolderPID)

	var ids []string
	for range api.MaxTerminals - 1 {
		ids = append(ids, d.Open(cat))
	}
	if _, err := d.Client.NewTerminal(ctx, cat); err == nil || !strings.Contains(err.Error(), "1000 terminals are open") {
		t.Errorf("one more gave %v", err)
	}
	terminals, err := d.Client.Terminals(ctx)
	testkit.Must(t, err)
	for _, id := range ids {
		testkit.Must(t, d.Client.CloseTerminal(ctx, id))
	}
	for _, terminal := range terminals[1:] {
		testkit.Eventually(t, "each child is reaped", func() bool { return unix.Kill(terminal.PID, 0) != nil })
	}
	testkit.Eventually(t, "the descriptors are closed", func() bool { return descriptors(info.PID)+descriptors(info.HolderPID) <= open })
	const timersUnderWay = 20
	if now := goroutinesAtCrash(t, d); goroutines == 0 || now > goroutines+timersUnderWay {
		t.Errorf("the daemon had %d goroutines, and now has %d", goroutines, now)
	}
}

func TestTheLogIsBoundedAndHoldsNoSecrets(t *testing.T) {
	t.Parallel()
	d := testkit.Prepare(t, testkit.WithFile("bin/claude", strings.ReplaceAll(testkit.FakeClaude, `\"go\"`, `\"secret prompt\"`)), testkit.WithConfig(`secret setting`))
	testkit.WriteFile(t, d.Paths().Log, strings.Repeat("old\n", 1<<20))
	d.Launch()
	access := pageAccess(t, d)
	_, environ := environOf(t, d, api.NewTerminal{})
	id := d.Open(api.NewTerminal{Run: "echo secret output; claude"})
	d.AwaitText(id, "started in")
	d.Type(id, testkit.ConversationID+"\r")
	d.Await(id, "it names its conversation", func(terminal api.Terminal) bool { return terminal.ConversationID != "" })
	request(t, access.URL, "GET /api/terminals", "", "Authorization", "Bearer secret token")
	d.Stop()
	log, err := os.ReadFile(d.Paths().Log)
	if err != nil || !strings.Contains(string(log), "listens on") || len(log) > 1<<20 {
		t.Fatalf("the log has %d bytes (%v)", len(log), err)
	}
	for _, secret := range []string{"secret", access.Token, environ["HEED_ACTIVITY_TOKEN"]} {
		if strings.Contains(string(log), secret) {
			t.Errorf("the log holds %q:\n%s", secret, log)
		}
	}
}
