package history

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"heed/backend/api"
	"heed/backend/testkit"
)

// init makes the property test seeded. The flag -rapid.seed still overrides it.
func init() {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
}

type scratchStore struct {
	*Store

	t        testing.TB
	problems map[string]error
	numbers  []int
}

func newScratchStore(t testing.TB) *scratchStore {
	return (&scratchStore{t: t}).in(filepath.Join(t.TempDir(), "history"))
}

// in gives the store that the next daemon would have.
func (s *scratchStore) in(folder string) *scratchStore {
	s.problems = map[string]error{}
	s.Store = NewStore(folder, func(problem string, cause error) { s.problems[problem] = cause })
	return s
}

func (s *scratchStore) put(number int, prompt string) {
	s.t.Helper()
	turn := api.Turn{TerminalID: "t" + strconv.Itoa(number%2), Prompt: prompt, StartedAt: time.Unix(int64(number), 0)}
	testkit.Must(s.t, s.add([]entry{{turn: turn, isRevision: slices.Contains(s.numbers, number)}}))
	s.numbers = append(s.numbers, number)
}

func (s *scratchStore) prompts(query Query) (prompts []string) {
	s.t.Helper()
	testkit.Must(s.t, s.search(s.t.Context(), query, map[key]bool{}, func(data []byte) error {
		var turn api.Turn
		err := json.Unmarshal(data, &turn)
		prompts = append(prompts, strings.TrimSpace(turn.Prompt))
		return err
	}))
	return prompts
}

func (s *scratchStore) expect(query Query, want ...string) {
	s.t.Helper()
	if got := s.prompts(query); !slices.Equal(got, want) {
		s.t.Errorf("%+v found %q, want %q", query, got, want)
	}
}

func (s *scratchStore) expectProblem(problem string) {
	s.t.Helper()
	if s.problems[problem] == nil {
		s.t.Errorf("%s was not raised, only %v", problem, s.problems)
	}
}

func (s *scratchStore) edit(name string, change func([]byte) []byte) {
	s.t.Helper()
	path := filepath.Join(s.folder, name)
	data, _ := os.ReadFile(path)
	testkit.Must(s.t, os.WriteFile(path, change(data), 0o600))
}

func TestOnlyTheLastVersionOfATurnIsFound(t *testing.T) {
	s := newScratchStore(t)
	s.put(1, "draft")
	s.put(2, "draft")
	s.put(2, "second")
	s.in(s.folder).put(1, "another draft")
	s.put(1, "first")
	s.put(3, "third")
	s.expect(Query{}, "third", "first", "second")
	s.expect(Query{Text: "draft"})
	s.expect(Query{TerminalID: "t1"}, "third", "first")
	s.expect(Query{Text: "D", Skip: 1, Limit: 1}, "second")
}

func TestATornOrDamagedTurnCostsNoOtherAndIsReported(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"torn":    func(data []byte) []byte { return data[:len(data)-9] },
		"changed": func(data []byte) []byte { return bytes.Replace(data, []byte("lost"), []byte("l\x00\x00t"), 1) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newScratchStore(t)
			s.put(1, "before")
			s.put(2, "lost")
			s.edit("00000001.v1", damage)
			s.in(s.folder).put(3, "after")
			s.expect(Query{}, "after", "before")
			s.expectProblem(problemDamaged)
		})
	}
}

func TestANewerFormatIsLeftAloneAndReported(t *testing.T) {
	s := newScratchStore(t)
	s.put(1, "old")
	s.edit("00000002.v2", func([]byte) []byte { return []byte("from the future") })
	newer := filepath.Join(s.folder, "00000002.v2")
	testkit.Must(t, os.Chtimes(newer, time.Unix(1, 0), time.Unix(1, 0)))
	s.in(s.folder).setLimits(Limits{Age: time.Hour})
	s.put(2, "new")
	s.expect(Query{}, "new", "old")
	s.expectProblem(problemNewer)
	if data, _ := os.ReadFile(newer); string(data) != "from the future" {
		t.Errorf("the newer file holds %q", data)
	}
}

func TestTurnsAreKeptAgainAfterTheFolderIsDeleted(t *testing.T) {
	s := newScratchStore(t)
	s.put(1, "gone")
	testkit.Must(t, os.RemoveAll(s.folder))
	s.put(2, "kept")
	s.expect(Query{}, "kept")
	s.expectProblem(problemMissing)
}

func TestTheOldestTurnsGoPastTheSizeOrTheAge(t *testing.T) {
	s := newScratchStore(t)
	s.setLimits(Limits{Age: time.Hour, Bytes: 4.5 * fileSize})
	for number := range 6 {
		s.put(number, strconv.Itoa(number)+strings.Repeat(" ", fileSize))
	}
	s.expect(Query{}, "5", "4", "3")
	longAgo := time.Now().Add(-2 * time.Hour)
	testkit.Must(t, os.Chtimes(filepath.Join(s.folder, "00000004.v1"), longAgo, longAgo))
	s.expect(Query{}, "5", "4")
	if files, _ := os.ReadDir(s.folder); len(files) != 2 {
		t.Errorf("%d files are left", len(files))
	}
}

func TestVersionOneStillOpens(t *testing.T) {
	s := newScratchStore(t)
	testkit.Must(t, os.CopyFS(s.folder, os.DirFS("testdata/v1")))
	s.expect(Query{Text: "DONE"}, "fix the login")
	found, err := s.find(turnKey("0a1b2c3d", time.Unix(1_700_000_000, 0)))
	testkit.Must(t, err)
	if line := found.origin.Terminal.Conversation.Start.Line; line != "claude --resume abc" {
		t.Errorf("the line that resumes it is %q", line)
	}
}

// expectMatch compares the matcher with the standard library's regular expressions.
func expectMatch(fail func(string, ...any), prompt, reply, text string) {
	oneI := strings.NewReplacer("ı", "i", "İ", "i")
	oracle := regexp.MustCompile("(?i)" + regexp.QuoteMeta(oneI.Replace(text)))
	want := oracle.MatchString(oneI.Replace(prompt)) || oracle.MatchString(oneI.Replace(reply))
	stored := encode(api.Turn{Title: text, Cwd: text, Prompt: prompt, Reply: reply})
	if got := newMatcher(text, stored).matches(stored); got != want {
		fail("looking for %q in %q and %q gave %v", text, prompt, reply, got)
	}
}

func TestASearchFindsTextInAnyCaseAndNothingOfHowItIsStored(t *testing.T) {
	parts := []string{
		"n", "N", "u", "0", "1b", "\n", "\x1b", "\\", `"`, ",", ":", "<", "\u2028", "reply", `","reply":"`,
		"k", "K", "s", "ſ", "ß", "ẞ", "I", "ı", "İ", "σ", "ς", "Σ", "я", "Я", "語", "😀",
	}
	texts := func(most int) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(parts), 0, most), func(picked []string) string { return strings.Join(picked, "") })
	}
	rapid.Check(t, func(t *rapid.T) {
		prompt, reply := texts(30).Draw(t, "prompt"), texts(30).Draw(t, "reply")
		for _, text := range slices.Concat(parts, rapid.SliceOfN(texts(3), 10, 10).Draw(t, "texts"), []string{strings.ToUpper(prompt)}) {
			expectMatch(t.Fatalf, prompt, reply, text)
		}
	})
}

func FuzzMatching(f *testing.F) {
	f.Add("a\now", `C:\Temp "x"`, "now")
	f.Fuzz(func(t *testing.T, prompt, reply, text string) {
		expectMatch(t.Fatalf, strings.ToValidUTF8(prompt, ""), strings.ToValidUTF8(reply, ""), strings.ToValidUTF8(text, ""))
	})
}

func FuzzDamagedFile(f *testing.F) {
	sample, _ := os.ReadFile("testdata/v1/00000001.v1")
	f.Add(sample)
	f.Fuzz(func(t *testing.T, data []byte) {
		s := newScratchStore(t)
		s.put(1, "kept")
		s.edit("00000000.v1", func([]byte) []byte { return data })
		if got := s.prompts(Query{Text: "e"}); len(got) == 0 || got[0] != "kept" {
			t.Errorf("found %q", got)
		}
	})
}
