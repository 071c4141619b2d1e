package reattach

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"heed/backend/terminal"
	"heed/backend/terminal/vt"
)

// pieces is a vt.Host that keeps what views are sent.
type pieces struct {
	vt.Discard

	steps []step
}

func (p *pieces) Show(piece vt.Piece) {
	p.steps = append(p.steps, step{Data: slices.Clone(piece.Data)})
}

// scanned returns what a view gets of a program's writes.
func scanned(size terminal.Size, writes ...string) []step {
	var host pieces
	scanner := vt.NewScanner(size, &host)
	for _, data := range writes {
		scanner.Scan([]byte(data), nil)
	}
	return host.steps
}

// parameters stands for a control sequence's numbers.
const parameters = "\x00#"

// family is the forms of one sequence, such as the setting and the resetting of a mode.
type family []string

// everySequence lists all that the grammar allows, with modes and commands of up to four digits.
func everySequence() (all []family) {
	for code := range rune(' ') {
		all = append(all, family{string(code)})
	}
	for _, intermediate := range append([]string{""}, strings.Split(` !"#$%&'()*+,-./`, "")...) {
		var escapes family
		for final := '0'; final <= '~'; final++ {
			if escape := "\x1b" + intermediate + string(final); intermediate == "" {
				all = append(all, family{escape})
			} else {
				escapes = append(escapes, escape)
			}
		}
		all = append(all, escapes)
		for _, prefix := range []string{"", "<", "=", ">", "?"} {
			for final := '@'; final <= '~'; final++ {
				all = append(all, family{"\x1b[" + prefix + parameters + intermediate + string(final)})
			}
		}
	}
	for number := range 10_000 {
		forms := func(templates ...string) (f family) {
			for _, template := range templates {
				f = append(f, fmt.Sprintf(template, number))
			}
			return f
		}
		all = append(all, forms("\x1b[%dh", "\x1b[%dl"), forms("\x1b[?%dh", "\x1b[?%dl"),
			forms("\x1b]%d;#123456\a", "\x1b]%d;1;#123456\x1b\\", "\x1b]%d;?\a", "\x1b]%d;;\a"))
	}
	return append(all, family{"\x1bP$qm\x1b\\", "\x1bP+q544e\x1b\\", "\x1b_Ga=q\x1b\\"})
}

// vocabulary is what reaches a view. It is found by asking the scanner, so no new sequence can be forgotten.
var vocabulary = sync.OnceValue(func() (passed []family) {
	isDropped := func(form string) bool {
		var tries []string
		for _, numbers := range []string{"", "1", "4;2"} {
			tries = append(tries, strings.Replace(form, parameters, numbers, 1))
		}
		return len(scanned(terminal.Size{Cols: 80, Rows: 24}, slices.Compact(tries)...)) == 0
	}
	for _, f := range everySequence() {
		if f = slices.DeleteFunc(f, isDropped); len(f) > 0 {
			passed = append(passed, f)
		}
	}
	return passed
})

func oneOf[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

func (f family) random(random *rand.Rand) string {
	number := func() string {
		return oneOf(random, []string{"", "0", "1", "1", "1", "2", "2", "2", "3", "3", "4", "5", "7", "11", "22", "222", "99999"})
	}
	numbers := []string{number()}
	for random.IntN(2) == 0 {
		numbers = append(numbers, oneOf(random, []string{";", ";", ";", ";", ":"}), number())
	}
	return strings.Replace(oneOf(random, f), parameters, strings.Join(numbers, ""), 1)
}

// samples has text of every width, and each part of a cluster by itself.
var samples = []string{
	"a", "text", "longer than a row", "  ", "lqk#@[\\]^_`{|}~", "─│é", "世", "世界世界世界", "\r\n", "\r\n",
	"e\u0301", "⚠\ufe0f", "🪄", "👍🏽", "👩\u200d💻", "🇩🇪", "1\ufe0f\u20e3", "क्षि", "\u1112\u1161\u11ab",
	"\u0301", "\ufe0f", "\u200d", "\u200b", "⚠", "🏽", "🇩", "\u093f", "\u00ad", "\ufeff", "\uffff", "\U0010eeee", "\xff",
}

// randomStream uses only a few sequences, so that they meet each other often.
func randomStream(random *rand.Rand) (parts []string) {
	// Most others matter only with the cursor or the margins somewhere.
	chosen := []family{{"\x1b[" + parameters + "H"}, {"\x1b[" + parameters + "r"}}[:random.IntN(3)]
	for range 2 + random.IntN(24) {
		chosen = append(chosen, oneOf(random, vocabulary()))
	}
	for range 10 + random.IntN(90) {
		if random.IntN(3) == 0 {
			parts = append(parts, oneOf(random, samples))
		} else {
			parts = append(parts, oneOf(random, chosen).random(random))
		}
	}
	return parts
}
