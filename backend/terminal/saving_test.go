package terminal

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

// filed is a terminal with no pty, and its file.
type filed struct {
	*Terminal

	file []byte
	// written counts the bytes of all saves.
	written int
}

func openFiled(t *testing.T, options Options) *filed {
	t.Helper()
	options.Size = Size{Cols: 40, Rows: 8}
	opened, err := fromHistory(options)
	if err != nil {
		t.Fatal(err)
	}
	return &filed{Terminal: opened, file: slices.Clone(options.History)}
}

func (f *filed) print(output string) {
	for piece := range slices.Chunk([]byte(output), 4096) {
		f.takeRead(piece, nil)
	}
}

func (f *filed) save(occasion Occasion) (isWritten bool) {
	update := f.UnsavedHistory(len(f.file), occasion)
	if update == nil {
		return false
	}
	if update.IsWhole {
		f.file = nil
	}
	f.file = append(f.file, update.Data...)
	f.written += len(update.Data)
	f.MarkSaved(update)
	return true
}

// crash returns the terminal that the next daemon makes of the file.
func (f *filed) crash(t *testing.T) *filed {
	t.Helper()
	return openFiled(t, Options{History: f.file, Memo: new(f.Memo())})
}

func lines(first, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "\x1b[3%dmline %d\x1b[m\r\n", i%8, first+i)
	}
	return text.String()
}

func TestSavesRestartsAndCrashesInAnyOrderKeepTheText(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		steady, f := openFiled(t, Options{}), openFiled(t, Options{})
		both := func(output string) { steady.print(output); f.print(output) }
		for step := range 60 {
			switch random.IntN(9) {
			case 0, 1:
				both(lines(step*1000, random.IntN(1<<random.IntN(12))))
			case 2:
				both("$ prompt\r\nfooter\x1b[A")
			case 3:
				both("\x1b[?1049hfull\x1b[2;5r")
				if seed == 0 { // enough to be trimmed
					both(strings.Repeat("\x1b[m", 800_000))
				}
				f.save(AtEnd)
				both("\x1b[?2004h\x1b[?1049l")
			case 4:
				both("\x1b7\x1b[1;4r\x1b[4H\r\ninserted\x1b[r\x1b8")
			case 5:
				f.save(Occasion(random.IntN(4)))
			case 6:
				f.Terminal = takeOver(Options{Handover: Bytes(f.snapshot())})
			case 7:
				f.save(AtEnd)
				f = f.crash(t)
			case 8:
				f.loadHistory()
			}
			if got, want := f.Screen(), steady.Screen(); !slices.Equal(got.Lines, want.Lines) || f.Modes() != steady.Modes() {
				t.Fatalf("seed %d, step %d: the screen is %q, not %q", seed, step, got.Lines, want.Lines)
			}
		}
		f.save(AtEnd)
		if !slices.Equal(f.crash(t).Text(DefaultScrollback), steady.Text(DefaultScrollback)) {
			t.Errorf("seed %d: the history differs", seed)
		}
	}
}

func TestWritingIsInProportionToNewOutputAndTheFileIsBounded(t *testing.T) {
	f := openFiled(t, Options{})
	f.print(lines(0, DefaultScrollback))
	f.save(WhileBusy)
	whole := f.written
	for i := range 100 {
		f.print(lines(i, 1))
		f.save(WhileBusy)
	}
	if f.written > 2*whole {
		t.Errorf("100 lines cost %d bytes, and all before them %d", f.written-whole, whole)
	}
	for i := range 100 {
		f.print(lines(i, DefaultScrollback/2))
		if f.save(WhileBusy); len(f.file) > 10*whole {
			t.Fatalf("the file has grown from %d to %d bytes", whole, len(f.file))
		}
	}
}

func TestChangesWithinALineAreSavedOnlyOnceAtRestOrAfterAKey(t *testing.T) {
	f := openFiled(t, Options{})
	f.print("working\r\n.")
	f.save(AfterKeys)
	for i, step := range []struct {
		keys      uint64
		occasion  Occasion
		isWritten bool
	}{{0, WhileBusy, false}, {0, AtRest, true}, {0, AtRest, false}, {0, AfterKeys, false}, {1, AfterKeys, true}, {0, AtEnd, true}} {
		f.keys.Add(step.keys)
		if f.print(fmt.Sprint("\r", i)); f.save(step.occasion) != step.isWritten {
			t.Errorf("step %d: want written to be %v", i, step.isWritten)
		}
	}
}

func TestATornSaveCostsOnlyItself(t *testing.T) {
	f := openFiled(t, Options{})
	f.print("first\r\n")
	f.save(AtEnd)
	sound := len(f.file)
	f.print("second\r\n")
	f.save(AtEnd)
	for cut := sound + 1; cut < len(f.file); cut += 7 {
		for _, torn := range [][]byte{f.file[:cut], append(slices.Clone(f.file[:cut]), make([]byte, len(f.file))...)} {
			next := openFiled(t, Options{History: torn, Memo: &Memo{}})
			next.print("third\r\n")
			next.save(AtEnd)
			if got := slices.DeleteFunc(next.crash(t).Text(100), func(line string) bool { return line == "second" }); !slices.Equal(got, []string{"first", "third"}) {
				t.Fatalf("cut at %d: %q", cut, got)
			}
		}
	}
}

func TestSavedHistoryIsReadOnlyWhenItIsNeeded(t *testing.T) {
	old := openFiled(t, Options{})
	old.print(lines(0, 5000))
	old.save(AtEnd)
	f := openFiled(t, Options{History: old.file, Divider: "ended"})
	f.keys.Add(1)
	f.print("new shell")
	f.save(AtEnd)
	f.Terminal = takeOver(Options{Handover: Bytes(f.snapshot())})
	if shown := f.Text(0); f.unloaded == nil || !slices.Contains(shown, "line 4999") {
		t.Errorf("the history was read, or the screen is wrong: %q", shown)
	}
	f.print(strings.Repeat("\r\x1b[K\x1b[m\x1b[m\x1b[m\x1b[m\x1b[m\x1b[m\x1b[mspinner", 125_000))
	if got := f.Text(DefaultScrollback); len(got) != 5002 || got[0] != "line 0" {
		t.Errorf("after the front was trimmed there are %d lines", len(got))
	}
}

func TestARestoredTerminalAddsNothingToItsFileUntilAKey(t *testing.T) {
	first, err := os.ReadFile("testdata/history-v1")
	if err != nil {
		t.Fatal(err)
	}
	f := openFiled(t, Options{History: first, Divider: "ended"})
	f.print("prompt")
	if f.save(AtEnd); !strings.HasPrefix(string(f.file), "heed-history 2\n") {
		t.Error("the file was not upgraded")
	}
	f.Terminal = takeOver(Options{Handover: Bytes(f.snapshot())})
	f.print("more")
	if f.save(AtEnd) || slices.Contains(openFiled(t, Options{History: f.file}).Text(100), "── ended ──") {
		t.Error("the divider was saved")
	}
	f.keys.Add(1)
	if f.save(AfterKeys); !slices.Equal(f.crash(t).Text(100), f.Text(100)) {
		t.Errorf("after a key the file has %q", f.crash(t).Text(100))
	}
	adopted := f.crash(t)
	if adopted.print("\r\nits program goes on"); !adopted.save(WhileBusy) {
		t.Error("a program that outlived a crash is not saved")
	}
}

func TestACrashLeavesARestoredShellBelowTheDivider(t *testing.T) {
	old := openFiled(t, Options{})
	old.print("> draft\r\nfooter\x1b[A")
	old.save(AtEnd)
	f := openFiled(t, Options{History: old.file, Divider: "ended"})
	for range 2 {
		f = f.crash(t)
		f.print("\rprompt")
		if got := f.Text(100); !slices.Equal(got, []string{"> draft", "footer", "── ended ──", "prompt"}) {
			t.Fatalf("it shows %q", got)
		}
		f.save(AtEnd)
	}
}

func TestAFileOfManySmallSavesIsBounded(t *testing.T) {
	f := openFiled(t, Options{})
	f.recordSize(Size{Cols: 200, Rows: 50})
	random := rand.New(rand.NewPCG(1, 0))
	for range 50 * 200 / 16 {
		f.print(fmt.Sprintf("%016x", random.Uint64()))
	}
	for i := range 300 {
		f.keys.Add(1)
		f.print(fmt.Sprint("\r", i))
		if f.save(AfterKeys); len(f.file) > minAddedBytes*5/4 {
			t.Fatalf("the file has %d bytes after %d saves", len(f.file), i)
		}
	}
}
