package review

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/sys/git"
	"heed/backend/sys/store"
)

// storedVersion is that of both kinds of file.
const storedVersion = 1

// place is a checkout, with the git folder that outlasts it.
type place struct {
	Root       string `json:"root"`
	Repository string `json:"repository"`
}

// turn is what is kept of one turn.
type turn struct {
	place

	StartedAt time.Time `json:"startedAt"`
	// EditsFrom is the earliest time at which the agent can have changed a file in this turn.
	EditsFrom time.Time `json:"editsFrom"`
	// EndedAt is zero while the turn runs. Outcome stays empty if Heed lost sight of it.
	EndedAt time.Time   `json:"endedAt,omitzero"`
	Outcome api.Outcome `json:"outcome,omitempty"`

	Start   git.Snapshot `json:"start,omitzero"`
	End     git.Snapshot `json:"end,omitzero"`
	Changes api.DiffStat `json:"changes,omitzero"`
	// Failure says why a snapshot is missing.
	Failure string `json:"failure,omitempty"`

	// Others are the titles of the terminals whose agents worked in the same checkout meanwhile.
	Others []string `json:"others,omitempty"`
	// Left is the checkout that the agent was in earlier in the turn, if it moved.
	Left string `json:"left,omitempty"`
	// Moved is the git command that brought in others' work, as git.ForeignMove names it.
	Moved string `json:"moved,omitempty"`
	// EndedUnseen is set if the turn ended while no daemon ran.
	EndedUnseen bool `json:"endedUnseen,omitempty"`
}

func (t *turn) exists() bool    { return !t.StartedAt.IsZero() }
func (t *turn) isRunning() bool { return t.exists() && t.EndedAt.IsZero() }

// mark is where the unreviewed changes of a checkout begin.
type mark struct {
	place

	Snapshot git.Snapshot `json:"snapshot"`
	// IsReviewed is set if the user put it there. Until then it is the start of the terminal's first turn in the checkout.
	IsReviewed bool `json:"isReviewed,omitempty"`
	// IsLost is set once git has been found to have pruned some of the snapshot.
	IsLost bool `json:"isLost,omitempty"`
}

// record is what is kept of an open terminal.
type record struct {
	Latest turn `json:"latest,omitzero"`
	// Previous is kept while Latest runs, which may turn out to be housekeeping.
	Previous turn `json:"previous,omitzero"`
	// Marks are by the checkout's root.
	Marks map[string]mark `json:"marks,omitempty"`
	// Viewed holds a viewedKey for each mark, oldest first.
	Viewed []string `json:"viewed,omitempty"`
}

func (r record) clone() record {
	r.Marks, r.Viewed = maps.Clone(r.Marks), slices.Clone(r.Viewed)
	r.Latest.Others = slices.Clone(r.Latest.Others)
	return r
}

func (r *record) setMark(m mark) {
	if r.Marks == nil {
		r.Marks = map[string]mark{}
	}
	r.Marks[m.Root] = m
}

// trees lists the snapshots that the record needs, of whichever repository.
func (r record) trees() []string {
	trees := []string{r.Latest.Start.Tree, r.Latest.End.Tree, r.Previous.Start.Tree, r.Previous.End.Tree}
	for _, m := range r.Marks {
		trees = append(trees, m.Snapshot.Tree)
	}
	return trees
}

// digest names some values in a way that is fit for a file or a route.
func digest(values ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", values))
	return hex.EncodeToString(sum[:12])
}

func (s *Service) terminalsFolder() string    { return filepath.Join(s.Folder, "terminals") }
func (s *Service) repositoriesFolder() string { return filepath.Join(s.Folder, "repositories") }

// turnFile is a past turn's file, whose name is its terminal's id and its start.
type turnFile struct {
	path, terminalID string
	startedAt        time.Time
}

func (r *repository) saveTurn(terminalID string, past turn) error {
	name := fmt.Sprintf("%s_%d.json", terminalID, past.StartedAt.UnixNano())
	return store.NewFile[turn](filepath.Join(r.turnsFolder(), name), storedVersion).Save(past)
}

func (f turnFile) load() (turn, error) { return store.NewFile[turn](f.path, storedVersion).Load() }

func (r *repository) turnFiles() (files []turnFile) {
	for _, name := range namesIn(r.turnsFolder()) {
		id, rest, _ := strings.Cut(name, "_")
		if nanoseconds, err := strconv.ParseInt(strings.TrimSuffix(rest, ".json"), 10, 64); err == nil {
			files = append(files, turnFile{path: filepath.Join(r.turnsFolder(), name), terminalID: id, startedAt: time.Unix(0, nanoseconds)})
		}
	}
	return files
}

// turnFiles lists those of all repositories, oldest first.
func (s *Service) turnFiles() (files []turnFile) {
	for _, r := range s.storedRepositories() {
		files = append(files, r.turnFiles()...)
	}
	slices.SortFunc(files, func(a, b turnFile) int { return a.startedAt.Compare(b.startedAt) })
	return files
}

// pastTurn finds the turn that started at a time, or with the zero time the terminal's last. It need not exist.
func (s *Service) pastTurn(terminalID string, startedAt time.Time) (turn, error) {
	for _, file := range slices.Backward(s.turnFiles()) {
		if file.terminalID == terminalID && (startedAt.IsZero() || isSameStart(file.startedAt, startedAt)) {
			return file.load()
		}
	}
	return turn{}, nil
}

// isSameStart allows for a client whose times have only milliseconds.
func isSameStart(exact, given time.Time) bool {
	return exact.Equal(given) || exact.Truncate(time.Millisecond).Equal(given)
}

func namesIn(folder string) (names []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
