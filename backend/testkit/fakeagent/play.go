package fakeagent

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/term"
)

const (
	// longText is shown as a label, as agents do.
	longText = 100
	// maxTranscript leaves room for the prompt box on any test's screen.
	maxTranscript = 8
	// modelTime is the least that lies between the start of a turn and its first dialog.
	modelTime = 100 * time.Millisecond
)

// player is the fake agent in its terminal. Its lock makes one step of each key, order and random act.
type player struct {
	mu         sync.Mutex
	notes      *json.Encoder
	state      string
	turn       int
	dialog     string
	draft      string
	transcript []string
	onPaste    Verb
	slow       bool
	random     *rand.Rand
	// afterReply holds what waits for the answers to cursor queries.
	afterReply []func()
	leave      func()
}

func play(socket string) int {
	conn, err := new(net.Dialer).DialContext(context.Background(), "unix", socket)
	if err != nil {
		return 1
	}
	cooked, err := term.MakeRaw(0)
	if err != nil {
		return 1
	}
	p := &player{notes: json.NewEncoder(conn), leave: func() {
		fmt.Print("\x1b[?1049l\x1b[?2004l\x1b[?1004l\x1b[?25h")
		_ = term.Restore(0, cooked)
		os.Exit(0)
	}}
	fmt.Print("\x1b[?1049h\x1b[?2004h\x1b[?1004h\x1b[?25l")
	p.step(func() {})
	go p.readKeys()
	go p.redrawOnResize()
	for orders, next := json.NewDecoder(conn), (order{}); orders.Decode(&next) == nil; {
		output := runTool(next)
		p.step(func() { p.obey(next) })
		p.mu.Lock()
		p.onceRead(func() { p.tell(done, output) })
		p.mu.Unlock()
	}
	return 0
}

func (p *player) redrawOnResize() {
	resizes := make(chan os.Signal, 1)
	signal.Notify(resizes, syscall.SIGWINCH)
	for range resizes {
		p.step(func() {})
	}
}

func runTool(next order) string {
	tool := exec.CommandContext(context.Background(), "/bin/sh", "-c", next.Text)
	if next.Verb == Run {
		output, _ := tool.CombinedOutput()
		return string(output)
	}
	if next.Verb == Spawn && tool.Start() == nil {
		go func() { _ = tool.Wait() }()
	}
	return ""
}

func (p *player) obey(next order) {
	switch next.Verb {
	case Rest:
		p.report("idle", "")
	case Work:
		p.report("working", "")
	case Ask:
		p.report("blocked", "May I?")
		p.dialog = "Do you want to proceed?"
		p.tell(Dialog, "")
	case Menu:
		p.dialog = "Select a model"
	case Finish:
		if next.Text == "" {
			p.report("done", "ok")
			return
		}
		p.transcript = append(p.transcript, "● "+strings.ReplaceAll(next.Text, "\n", "\r\n  "), "", "✻ Worked for 1s")
		p.report("done", "")
	case Fail:
		p.report("error", next.Text)
	case Exit:
		p.leave()
	case ReadSlowly:
		p.slow = true
	case OnPaste:
		p.onPaste = Verb(next.Text)
	case ActAtRandom:
		seed, _ := strconv.ParseUint(next.Text, 10, 64)
		p.random = rand.New(rand.NewPCG(seed, seed))
	}
}

func (p *player) tell(kind Kind, text string) { _ = p.notes.Encode(note{kind, text}) }

func (p *player) report(state, message string) {
	p.state = state
	p.dialog = ""
	p.turn++
	fmt.Printf("\x1b]7501;state=%s:app=claude-code:msg=%s\a", state, base64.StdEncoding.EncodeToString([]byte(message)))
}

// onceRead calls next when the terminal has dealt with all output so far. That takes two queries,
// since the terminal may answer one before it acts on what came with it.
func (p *player) onceRead(next func()) {
	ask := func(next func()) {
		p.afterReply = append(p.afterReply, next)
		fmt.Print("\x1b[6n")
	}
	ask(func() { ask(next) })
}

func (p *player) step(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	p.transcript = p.transcript[max(0, len(p.transcript)-maxTranscript):]
	screen := "\x1b[H\x1b[2J" + strings.Join(p.transcript, "\r\n") + "\r\n"
	if p.dialog != "" {
		fmt.Print(screen + p.dialog + "\r\n \x1b7❯ 1. Yes\r\n   2. No\x1b8")
		return
	}
	rule, placeholder := strings.Repeat("─", 60), ""
	if p.draft == "" {
		placeholder = "Type your message"
	}
	fmt.Print(screen + rule + "\r\n❯ " + shown(p.draft) + "\x1b7" + placeholder + "\r\n" + rule + "\r\n? for shortcuts\x1b8")
}

func shown(text string) string {
	if len(text) > longText {
		return "[Pasted text #1]"
	}
	return strings.ReplaceAll(text, "\n", "\r\n  ")
}

func (p *player) submit() {
	p.tell(Prompt, p.draft)
	if p.state == "working" {
		p.tell(Queued, p.draft)
	}
	p.transcript, p.draft = append(p.transcript, "❯ "+shown(p.draft), ""), ""
	p.report("working", "")
	if p.random != nil {
		p.goOn()
	}
}

// later acts after a delay, unless the state has changed by then.
func (p *player) later(delay time.Duration, act func()) {
	turn := p.turn
	time.AfterFunc(delay, func() {
		p.step(func() {
			if p.turn == turn {
				act()
			}
		})
	})
}

func (p *player) randomDelay() time.Duration {
	return time.Duration(p.random.IntN(8000)) * time.Microsecond
}

// goOn takes a turn to its end, now and then through a dialog that goes by itself.
func (p *player) goOn() {
	if p.random.IntN(25) > 0 {
		p.later(p.randomDelay(), p.end)
		return
	}
	p.onceRead(func() {
		p.later(modelTime, func() {
			p.obey(order{Verb: Ask})
			p.later(5*p.randomDelay(), func() { p.report("working", ""); p.goOn() })
		})
	})
}

// end finishes a turn, and now and then begins another unasked, as the end of a background task does.
func (p *player) end() {
	p.report("done", "ok")
	if p.random.IntN(10) == 0 {
		p.later(p.randomDelay(), func() { p.report("working", ""); p.goOn() })
	}
}
