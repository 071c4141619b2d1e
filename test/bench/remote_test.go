//go:build bench

package bench

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"

	"heed/backend/api"
	"heed/backend/api/client"
	codec "heed/backend/api/frame"
	"heed/backend/sys/process"
	"heed/backend/testkit"
	"heed/backend/testkit/sshtest"
)

const (
	// roundTrip is in milliseconds, and linkRate in bits a second.
	roundTrip = 100
	linkRate  = 10_000_000

	remoteKeys, floodedKeys = 41, 21
	// floodStart lets a flood fill whatever it can on the way.
	floodStart = time.Second

	showRuns, historyRuns = 5, 2
	// historyTime is well above what a full scrollback takes to follow its screen.
	historyTime = 3 * time.Second
	// fallAsleep covers the moment for which the page keeps a hidden terminal attached.
	fallAsleep = 2 * time.Second

	hiddenAgents = 10
	missedLines  = 500

	manyHosts = 20
)

// remote is a host that a daemon reaches through a real sshd.
type remote struct {
	*sshtest.Host
	t     *testing.T
	local *testkit.Daemon
	name  string
}

// addHost installs Heed at full speed, and then slows the network.
func addHost(t *testing.T, local *testkit.Daemon, name string) *remote {
	h := &remote{sshtest.Start(t, sshtest.Far(withProfile(t))), t, local, name}
	h.Introduce(local, name)
	if _, stderr, code := local.Run("host", "add", name, "--yes"); code != 0 {
		t.Fatalf("heed host add: %s", stderr)
	}
	h.Network.Shape(roundTrip*time.Millisecond, linkRate)
	return h
}

// attachAsPage is the page's view of a terminal on the host.
func (h *remote) attachAsPage(id string) client.Frames {
	view := dialAsPage(h.t, h.local, "/api/hosts/"+h.name+"/api/terminals/"+id+"/attach?from=&screenFirst=1")
	view.Conn.SetReadLimit(-1)
	return view
}

// ssh is the same ssh as Heed's, to the same host.
func (h *remote) ssh(option string, words ...string) []string {
	return []string{sshtest.SSH(h.local), option, h.name, `"` + strings.Join(words, `" "`) + `"`}
}

func (h *remote) traffic() float64 {
	up, down := h.Network.Bytes()
	return float64(up + down)
}

// reportTimer returns what times one report of a watched terminal, until a client of the local daemon has its event.
func (h *remote) reportTimer() func() float64 {
	id, reports := openReporter(h.t, h.Far)
	return reportTimer(h.t, h.local.Client.OnHost(h.name), id, reports)
}

func reportTimer(t *testing.T, daemon *client.Client, id string, reports io.Writer) func() float64 {
	events, err := daemon.Events(t.Context())
	testkit.Must(t, err)
	t.Cleanup(events.Close)
	testkit.Must(t, events.Present(t.Context(), api.Presence{Focused: id}))
	sequence, nextSequence := reportIdle, reportBusy
	return func() float64 {
		ctx, cancel := context.WithTimeout(t.Context(), testkit.Patience)
		defer cancel()
		sequence, nextSequence = nextSequence, sequence
		time.Sleep(keyGap)
		start := time.Now()
		write(t, reports, sequence)
		for {
			event, err := events.Next(ctx)
			testkit.Must(t, err)
			isOwn := event.Type == api.EventActivity && event.TerminalID == id
			if isOwn && (event.Activity.State == api.StateWorking) == (sequence == reportBusy) {
				return millisecondsSince(start)
			}
		}
	}
}

// noise is repaints of random characters, which can be neither skipped nor much compressed.
func noise() string {
	const screens = 500
	random := rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	for range screens {
		text.WriteString("\x1b[H")
		for range columns*lines - 1 {
			text.WriteByte(byte('!' + random.IntN('~'-'!')))
		}
	}
	return text.String()
}

// flood shows a file over and over in a view that keeps up. The function that it returns times Ctrl-C until the prompt has come.
func (h *remote) flood(text string) (interrupt func() float64) {
	const prompt = "~stopped~"
	testkit.WriteFile(h.t, filepath.Join(h.Far.Home, "flood"), text)
	// The recordings hold queries, whose answers must neither be echoed nor fill the pty.
	// Ctrl-C may cut an escape sequence short, which would eat the prompt's start unless CAN ends it.
	id := h.Far.Open(shellRunning(`stty -echo -icanon; cat <&0 >/dev/null & trap 'printf "\030` + prompt + `"; exec sleep 99' INT; while :; do cat flood; done`))
	view := h.attachAsPage(id)
	stopped := make(chan error, 1)
	go func() {
		for {
			encoded, err := view.Read(h.t.Context())
			received, _ := codec.DecodeFromDaemon(encoded)
			if err != nil || strings.Contains(string(received.Output), prompt) {
				stopped <- err
				return
			}
			_ = view.Write(h.t.Context(), codec.Ack(received.Owed())) // the next read fails too
		}
	}()
	time.Sleep(floodStart)
	return func() float64 {
		defer func() { testkit.Must(h.t, h.Far.Client.CloseTerminal(h.t.Context(), id)) }()
		defer view.Close()
		defer time.AfterFunc(testkit.Patience, view.Close).Stop()
		start := time.Now()
		testkit.Must(h.t, view.Write(h.t.Context(), codec.Input([]byte{'\x03'})))
		testkit.Must(h.t, <-stopped)
		return millisecondsSince(start)
	}
}

func measureRemoteKeys(t *testing.T, r *report) {
	h := addHost(t, testkit.Start(t, withProfile(t), sshtest.Client(t)), "box")
	id := h.Far.Open(shellRunning(echoProgram))
	h.Far.AwaitText(id, "<>")
	own := keyboardOf(t, h.attachAsPage(id))
	peer := keyboardOfTmux(t, h.Far, startOnPty(t, command(h.local, h.ssh("-tt", tmux(t, h.Far, "new-session", echoProgram)...)...)))
	middle := medians(interleave(remoteKeys, map[string]func() float64{heed: own.timeEcho, "tmux": peer.timeEcho}))
	echo := middle.takeOwn()
	r.add("remote: key to echo, median", echo, "ms", atMost(echo-middle["tmux"], 5, "ms more"), middle)

	timeReport := h.reportTimer()
	quietReport := collect(floodedKeys, timeReport).median()
	echoes, reports, interrupts := figures{}, figures{}, figures{}
	for name, text := range map[string]string{"lines": floodText(), "redraws": loopedCasts(t), "noise": noise()} {
		interrupt := h.flood(text)
		taken := interleave(floodedKeys, map[string]func() float64{"echo": offBeat(own.timeEcho), "report": offBeat(timeReport)})
		echoes[name], reports[name] = taken["echo"].quantile(0.95), taken["report"].quantile(0.95)
		interrupts[name] = interrupt()
	}
	addWorst := func(measure string, flooded figures, quiet float64) {
		_, worst := flooded.extremes()
		beside := maps.Clone(flooded)
		beside["quiet"] = quiet
		r.add(measure, worst, "ms", atMost(worst-quiet, roundTrip, "ms more"), beside)
	}
	addWorst("remote: key to echo, p95, another tab flooding", echoes, echo)
	addWorst("remote: report to event, p95, another tab flooding", reports, quietReport)
	_, slowest := interrupts.extremes()
	r.add("remote: Ctrl-C in a flood", slowest, "ms", verdict{}, interrupts)
}

// offBeat keeps samples from falling in step with a flood's acknowledgements.
func offBeat(measure func() float64) func() float64 {
	return func() float64 {
		time.Sleep(rand.N(roundTrip * time.Millisecond))
		return measure()
	}
}

// remoteStage has a window that shows a local tab with no bar, and a host with no tabs.
func remoteStage(t *testing.T) (*window, *remote) {
	w, _ := newStage(t, sshtest.Client(t)).openHeed()
	w.enter("hold")
	w.awaitNoBar()
	h := addHost(t, w.Daemon, "box")
	writeHistory(t, h.Far)
	return w, h
}

// openFull opens a shell with a full scrollback.
func (h *remote) openFull() string {
	id := h.Far.Open(shellRunning("cat history; exec bash -l"))
	h.Far.AwaitText(id, "ready$")
	return id
}

// showTab counts from one, and returns the milliseconds to the bar.
func (w *window) showTab(number int) float64 { return w.timeKeys(keyAlt, xproto.Keysym('0'+number)) }

func (w *window) showLocalTab() {
	w.press(keyAlt, '1')
	w.awaitNoBar()
	time.Sleep(settling)
}

func measureRemoteShow(t *testing.T, r *report) {
	w, h := remoteStage(t)
	for range showRuns + historyRuns {
		h.openFull()
	}
	time.Sleep(floodStart)
	tab, blanks := 1, 0.0
	screen := collect(showRuns, func() float64 {
		defer w.showLocalTab()
		tab++
		delay := w.showTab(tab)
		for end := time.Now().Add(historyTime); time.Now().Before(end); time.Sleep(glanceEvery) {
			if !w.showsBar() {
				blanks++
			}
		}
		w.clearClipboard()
		w.awaitScrollback()
		return delay
	}).median()
	history := collect(historyRuns, func() float64 {
		defer w.showLocalTab()
		tab++
		w.clearClipboard()
		start := time.Now()
		w.showTab(tab)
		w.awaitScrollback()
		return millisecondsSince(start)
	}).median()
	r.add("remote: a full tab until its screen is painted", screen, "ms", atMost(screen/roundTrip, 2, "round trips"), nil)
	r.add("remote: until its scrollback is copied too", history, "ms", verdict{}, nil)
	r.add("remote: its screen is gone meanwhile", blanks, "ms", atMost(blanks, 0, "ms"), nil)
}

func measureRemoteTraffic(t *testing.T, r *report) {
	w, h := remoteStage(t)
	id := h.openFull()
	time.Sleep(floodStart)
	w.showTab(2)
	w.awaitScrollback()
	w.Output("xdotool", "mousemove", "--window", strings.TrimSpace(w.Output("xdotool", "getactivewindow")), "600", "300", "click", "1")

	// A login and a snapshot cost the same whatever was missed.
	dropAnd := func(line string) float64 {
		h.Far.Type(id, "hold; "+line+"\r")
		w.awaitNoBar()
		h.Network.Refuse()
		before := h.traffic()
		h.Far.Type(id, "\r")
		h.Far.AwaitText(id, "ready$")
		h.Network.Restore()
		w.awaitBar()
		time.Sleep(historyTime)
		return (h.traffic() - before) / 1000
	}
	nothing := dropAnd(":")
	caughtUp := dropAnd(fmt.Sprintf("tail -n %d history", missedLines)) - nothing
	missed := float64(len(floodTail(missedLines))) / 1000
	r.add("remote: traffic to catch up after a drop", caughtUp, "kB", atMost(caughtUp/missed, 1, "×"),
		figures{"missed": missed, "connecting again": nothing, "the scrollback": float64(len(floodTail(scrollback))) / 1000})

	// Each agent's tab is shown once, so that the page has had a view of it.
	replayAgents(t, h.Far, hiddenAgents)
	for range hiddenAgents {
		w.press(keyControl, keyPageDown)
		time.Sleep(2 * settling)
	}
	w.showLocalTab()
	time.Sleep(fallAsleep)
	before := h.traffic()
	time.Sleep(diskWindow)
	rate := (h.traffic() - before) / 1000 / diskWindow.Seconds()
	r.add("remote: traffic for ten busy hidden agents", rate, "kB/s", atMost(rate, 2, "kB/s"), nil)
}

// lineTimer returns what times a line from the host through the same ssh, which is the network's part of any delay.
func (h *remote) lineTimer() func() float64 {
	far := pipe(h.t, h.Far.Home, "lines")
	ssh := command(h.local, h.ssh("-T", "cat", far.Name())...)
	near, out, err := os.Pipe()
	testkit.Must(h.t, err)
	ssh.Stdout = out
	testkit.Must(h.t, ssh.Start())
	out.Close()
	h.t.Cleanup(func() {
		_ = ssh.Process.Kill()
		_ = ssh.Wait()
		near.Close()
	})
	reader := bufio.NewReader(near)
	return func() float64 {
		time.Sleep(keyGap)
		start := time.Now()
		write(h.t, far, "\n")
		_, err := reader.ReadByte()
		testkit.Must(h.t, err)
		return millisecondsSince(start)
	}
}

func measureManyHosts(t *testing.T, r *report) {
	const runs = 101
	single := testkit.Start(t, withProfile(t))
	id, reports := openReporter(t, single)
	for range manyTerminals - 1 {
		single.OpenShell()
	}
	time.Sleep(comeToRest / 5)
	localMemory := megabytesHeld(t, daemonProcesses(t, single)...)
	timeLocal := reportTimer(t, single.Client, id, reports)
	localEvent := collect(runs, timeLocal).median()
	// A report over the link finds every process long asleep, which by itself takes time.
	rested := collect(runs, offBeat(timeLocal)).median()
	single.Stop()

	viewer := testkit.Start(t, withProfile(t), sshtest.Client(t))
	var h *remote
	for i := range manyHosts {
		h = addHost(t, viewer, fmt.Sprint("box", i))
		for range manyTerminals/manyHosts - 1 {
			h.Far.OpenShell()
		}
		if i+1 < manyHosts {
			h.Far.OpenShell()
			events, err := viewer.Client.OnHost(h.name).Events(t.Context()) // as a window has
			testkit.Must(t, err)
			t.Cleanup(events.Close)
		}
	}
	timeReport := h.reportTimer()
	time.Sleep(comeToRest / 5)
	own := daemonProcesses(t, viewer)
	var carriers []int
	for _, info := range process.Descendants(own[len(own)-1]) {
		if !slices.Contains(own, info.PID) {
			carriers = append(carriers, info.PID)
		}
	}
	if len(carriers) < manyHosts {
		t.Fatalf("found only %d processes of ssh", len(carriers))
	}
	inSSH := megabytesHeld(t, carriers...)
	memory := megabytesHeld(t, own...) + inSSH
	const withLocal = "500 local terminals"
	r.add("20 hosts: local memory", memory, "MB", atMost(memory/localMemory, 2, "×"), figures{withLocal: localMemory, "of which ssh": inSSH})

	const line = "a line through ssh"
	middle := medians(interleave(runs, map[string]func() float64{heed: timeReport, line: h.lineTimer()}))
	event := middle.takeOwn() - middle[line]
	middle[withLocal], middle["the same after a rest"] = localEvent, rested
	r.add("20 hosts: report to event, less the network", event, "ms", atMost(event/localEvent, 2, "×"), middle)
}
