package fakeagent

import (
	"bufio"
	"bytes"
	"os"
	"strings"
	"time"
)

// A slow fake agent reads at most slowChunk bytes in each slowPause.
const slowChunk, slowPause = 1024, 2 * time.Millisecond

// Read is the terminal's input, at the fake agent's pace.
func (p *player) Read(buffer []byte) (int, error) {
	p.mu.Lock()
	slow := p.slow
	p.mu.Unlock()
	if slow {
		time.Sleep(slowPause)
		buffer = buffer[:min(len(buffer), slowChunk)]
	}
	return os.Stdin.Read(buffer)
}

func (p *player) readKeys() {
	for input := bufio.NewReader(p); ; {
		key, _, err := input.ReadRune()
		switch {
		case err != nil:
			os.Exit(0)
		case key != '\x1b':
			p.step(func() { p.press(key) })
		default:
			p.takeSequence(input)
		}
	}
}

func (p *player) takeSequence(input *bufio.Reader) {
	var sequence []byte
	for len(sequence) < 2 || sequence[len(sequence)-1] < '@' {
		next, err := input.ReadByte()
		if err != nil {
			return
		}
		sequence = append(sequence, next)
	}
	switch {
	case string(sequence) == "[200~":
		p.mu.Lock()
		p.obey(order{Verb: p.onPaste})
		p.onPaste = ""
		p.mu.Unlock()
		text := readPaste(input)
		p.step(func() { p.tell(Paste, ""); p.insert(text) })
	case bytes.HasSuffix(sequence, []byte("R")):
		p.mu.Lock()
		defer p.mu.Unlock()
		next := p.afterReply[0]
		p.afterReply = p.afterReply[1:]
		next()
	}
}

func readPaste(input *bufio.Reader) string {
	const end = "\x1b[201~"
	var text []byte
	for !bytes.HasSuffix(text, []byte(end)) {
		more, err := input.ReadBytes('~')
		if text = append(text, more...); err != nil {
			break
		}
	}
	return strings.TrimSuffix(string(text), end)
}

func (p *player) insert(text string) {
	if p.dialog != "" {
		p.tell(InDialog, text)
	} else {
		p.draft += text
	}
}

func (p *player) press(key rune) {
	switch {
	case key == '\r' && p.dialog != "":
		p.tell(InDialog, "\r")
		if p.dialog = ""; p.state == "blocked" {
			p.report("working", "")
		}
	case key == '\r':
		p.submit()
	case key == '\x7f':
		p.draft = p.draft[:max(0, len(p.draft)-1)]
	case key == '\x15':
		p.draft = ""
	default:
		p.insert(string(key))
	}
}
