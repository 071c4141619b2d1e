package tracker

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"heed/backend/sys/lazyregexp"
)

func TestTypingDoesNotHaveTheScreenReadAtEachKey(t *testing.T) {
	r := newRig()
	r.apply(script)
	looks := map[time.Time]bool{}
	r.onResult = func(Result) { looks[r.tracker.lookedAt] = true }
	for range 100 {
		r.play(t, []step{types("x"), Output{}, 8 * time.Millisecond})
	}
	if most := int(time.Second/lookInterval) + 2; len(looks) > most {
		t.Errorf("the screen was read %d times in a second, want at most %d", len(looks), most)
	}
}

func TestGuesses(t *testing.T) {
	tool := Front{PID: scriptPID, Name: "aider", Kind: Command}
	line := types("fix it\r")
	streams := animates(3*time.Second, func(n int) string { return fmt.Sprintf("line %d\nline %d\nline %d", n, n+1, n+2) })
	afterWork := func(ornament func(n int) string) []step {
		return []step{tool, line, streams, animates(5*time.Second, ornament), is("idle finished guess", finished)}
	}
	playAll(t, map[string][]step{
		"sustained output after a line, then quiet": {tool, line, 10 * time.Second, streams, is("working none guess"), guessQuiet + lookInterval, is("idle finished guess", finished)},
		"output that ends in an error":              {tool, line, streams, shows("Error: 400\n> "), time.Minute, is("idle failed guess", failed), detail("Error: 400")},
		"and with a bell":                           {tool, line, streams, shows("Error: 400\n> "), Alert{}, time.Minute, is("idle failed guess", failed)},
		"an error after an interrupt":               {tool, line, streams, ctrlC, shows("Error: aborted\n> "), time.Minute, is("idle none guess")},
		"output with no line submitted":             {line, tool, streams, is("unknown none none")},
		"a quick answer":                            {tool, line, shows("42"), time.Minute, is("unknown none none")},
		"an error that the agent's own rule does not know": {
			agentWith(Rules{FailureLine: lazyregexp.New("! (.+)|• ")}), line, streams, shows("• Looking\nError: 400\n> "), time.Minute,
			is("idle failed guess", failed), detail("Error: 400"),
		},
		"housekeeping comes to rest sooner": {
			agentWith(Rules{}), types("/compact\r"), streams, is("working none guess"), stepGap + lookInterval, is("idle none guess"),
		},
		"a refusal that takes Esc and then Enter": {
			tool, line, streams, shows("Run it? enter confirm"), time.Second, escape, shows("Why not? enter confirm"), time.Second, enter,
			animates(1500*time.Millisecond, func(n int) string { return fmt.Sprint(n, " esc interrupt") }), shows("> "), time.Minute,
			is("idle none guess", needsInput),
		},
		"typing is not work": {
			tool, line, func(r *rig) {
				for n := range 30 {
					r.apply(types("a"))
					shows(strings.Repeat("a", n))(r)
				}
			}, is("unknown none none"),
		},
		"a clock decays":            afterWork(func(n int) string { return fmt.Sprintf("> \n12:00:%02d", n) }),
		"a blinking cursor decays":  afterWork(func(n int) string { return "> " + []string{"█", " "}[n/3%2] }),
		"a repainted box decays":    afterWork(func(int) string { return "╭───╮ ▐\n│ > │ ▐\n╰───╯ █" }),
		"an endless spinner decays": {tool, line, spins(time.Minute), is("working none guess"), spins(maxSpinning), is("idle none guess")},
		"a timer beside an offer to interrupt is work": {
			tool, line, animates(time.Minute, func(n int) string { return fmt.Sprintf("Working (%ds, esc to interrupt)", n/8) }),
			is("working none guess"), hintedQuiet + time.Second, is("idle finished guess", finished),
		},
		"two changes beside an offer to interrupt are a turn": {
			tool, line, shows("Reading\nesc to interrupt"), lookInterval, shows("Writing\nesc to interrupt"), lookInterval, is("working none guess"),
			shows("Done"), guessQuiet + lookInterval, is("idle finished guess", finished),
		},
		"typing before the work has shown does not hide it": {
			agentWith(Rules{}), line, types("and"), animates(time.Second, func(n int) string { return fmt.Sprint(n, " esc to interrupt") }), is("working none guess"),
		},
		"after an answer, an offer to interrupt and one change are work": {
			tool, line, shows("Sure? [y/n]"), time.Second, types("y"), shows("Reading\nesc to interrupt"), lookInterval, is("unknown none none", needsInput),
			shows("Writing\nesc to interrupt"), lookInterval, is("working none guess", needsInput),
		},
		"a slow redraw finishes nothing": {
			tool, line, shows("a"), time.Second, shows("b"), time.Second, shows("c"), time.Minute, is("idle none guess"),
		},
		"typing ahead does not hide work that offers an interrupt": {
			tool, line, shows("esc to interrupt"), time.Millisecond, types("a"), streams, is("working none guess"),
		},
		"an interrupt is silent": {tool, line, streams, ctrlC, shows(">"), 1800 * time.Millisecond, is("idle none guess")},
		"work after a pause rings no second time": {
			tool, line, streams, time.Minute, streams, is("working none guess", finished), time.Minute, is("idle finished guess", finished),
		},
		"a question blocks until it is answered": {
			tool, line, streams, shows("Apply? [y/N]"), time.Minute, is("blocked needs_input guess", needsInput), detail("Apply? [y/N]"),
			types("y\r"), streams, time.Minute, is("idle finished guess", needsInput, finished),
		},
		"a question that is repainted is asked once": {
			tool, shows("Apply? [y/N]"), time.Minute, shows(""), repaint / 2, shows("Apply? [y/N]"), time.Minute, is("blocked needs_input guess", needsInput),
			shows("Timed out"), 2 * repaint, is("unknown none none", needsInput),
		},
		"a password starts no guessed turn": {
			script, func(r *rig) { r.screen.Secret = true }, shows("Password:"), time.Second, is("blocked needs_input guess", needsInput),
			types("x\r"), func(r *rig) { r.screen.Secret = false }, streams, is("unknown none none", needsInput),
		},
		"a bell ends the turn, once":                 {tool, line, streams, Alert{}, time.Second, is("idle finished guess", finished), Alert{}, time.Minute, is("idle finished guess", finished)},
		"a bell before a question":                   {tool, line, streams, Alert{}, shows("Add? (Y)es/(N)o [Yes]:"), time.Minute, is("blocked needs_input guess", needsInput)},
		"a bell at a wrong key":                      {types("\t"), Alert{}, time.Minute, is("unknown none none")},
		"also when the next command was typed ahead": {types("\x15aider\r"), tool, Alert{}, time.Minute, is("unknown none none")},
		"a notification has a text":                  {line, Alert{Text: "Built"}, time.Second, is("idle finished guess", finished), detail("Built")},
		"an editor shows nothing": {
			Front{PID: scriptPID, Kind: Viewer}, line, streams, shows("Save? [y/n]"), time.Minute, Alert{}, time.Minute,
			Exit{scriptPID}, prompt, time.Second, is("unknown none none"),
		},
		"a report drops guesses": {
			tool, line, streams, saidBy(scriptPID, "idle"), line, streams, Alert{}, shows("Sure? [y/n]"), time.Minute, is("idle none program"),
		},
	})
}

func TestLongCommands(t *testing.T) {
	ends := Exit{PID: scriptPID}
	playAll(t, map[string][]step{
		"with no code it has ended":      {script, time.Minute, is("unknown none none"), ends, prompt, time.Second, is("idle finished process", finished), detail("make ended after 1m0s")},
		"the shell's code tells success": {script, time.Minute, ends, prompt, CommandEnd{0}, time.Second, is("idle finished process", finished), detail("make finished after 1m0s")},
		"and failure":                    {script, time.Minute, ends, prompt, CommandEnd{2}, time.Second, is("idle failed process", failed), detail("make failed with code 2 after 1m0s")},
		"as does the terminal's own":     {script, time.Minute, Hangup{Code: 1}, is("idle failed process", failed)},
		"a line counts as a whole": {
			script, 20 * time.Second, ends, prompt, Front{PID: 9, Name: "go", Kind: Command}, 20 * time.Second, Exit{9}, prompt, time.Second, is("idle finished process", finished),
		},
		"a short one is silent":       {script, 29 * time.Second, ends, prompt, CommandEnd{1}, time.Minute, is("unknown none none")},
		"a watched one is silent":     {Focus(true), script, time.Minute, ends, prompt, time.Second, is("idle none process")},
		"a cancelled one is silent":   {script, time.Minute, ctrlC, 3 * time.Second, ends, prompt, CommandEnd{130}, is("unknown none none")},
		"the setting can turn it off": {func(r *rig) { r.tracker.LongCommand = 0 }, script, time.Hour, ends, prompt, time.Second, is("unknown none none")},
	})
}

// Seen only at every other frame, such a pulse looks like a blink.
func TestAPulseIsWorkWithinASecond(t *testing.T) {
	frames := []rune("○◎◉●●◉◎")
	table := map[string][]step{}
	for first := range frames {
		pulse := animates(900*time.Millisecond, func(n int) string { return string(frames[(first+n)%len(frames)]) + " Compacting" })
		table[fmt.Sprint("from frame ", first)] = []step{agentWith(Rules{}), types("/compact\r"), pulse, is("working none guess")}
	}
	playAll(t, table)
}
