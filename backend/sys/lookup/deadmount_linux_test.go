package lookup_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime/pprof"
	"strconv"
	"sync"
	"testing"
	"time"

	"heed/backend/sys/lookup"
	"heed/backend/testkit"
)

func TestADeadMountCostsOneThreadAndOneWaitHoweverItIsReached(t *testing.T) {
	testkit.WithOwnMounts(t, func() {
		live, dead := t.TempDir(), t.TempDir()
		testkit.Must(t, os.Symlink("../"+filepath.Base(dead)+"/below", live+"/link"))
		testkit.WriteFile(t, live+"/script", "#! "+dead+"/python -u\n")
		revive := testkit.Hang(t, dead)

		threads := pprof.Lookup("threadcreate").Count()
		var asking sync.WaitGroup
		for i := range 200 {
			asking.Go(func() {
				if path := dead + "/" + strconv.Itoa(i); !lookup.Hangs(path) {
					t.Errorf("%s has answered", path)
				}
			})
		}
		asking.Wait()
		if more := pprof.Lookup("threadcreate").Count() - threads; more > 16 {
			t.Errorf("it took %d threads", more)
		}

		start := time.Now()
		_, asked := lookup.Ask("name", live+"/link/x", lookup.Patience, filepath.Base)
		for name, err := range map[string]error{
			"a folder":       lookup.Folder(dead, lookup.Patience),
			"a link":         lookup.Folder(live+"/link", lookup.Patience),
			"an interpreter": lookup.Program(live+"/script", lookup.Patience),
			"a question":     asked,
		} {
			if !errors.Is(err, lookup.ErrHangs) {
				t.Errorf("%s gave %v", name, err)
			}
		}
		if waited := time.Since(start); waited > 2*lookup.Patience {
			t.Errorf("the mount was waited for again, for %v", waited)
		}
		testkit.Must(t, lookup.Folder(live, lookup.LongPatience))

		revive()
		testkit.Eventually(t, "the folder answers again", func() bool { return lookup.Folder(dead, lookup.Patience) == nil })
	})
}

func TestWhatAnswersIsJudgedAsTheSystemWould(t *testing.T) {
	folder := t.TempDir()
	testkit.WriteFile(t, folder+"/program", "#!/no/such/interpreter")
	testkit.Must(t, os.WriteFile(folder+"/text", nil, 0o600))
	testkit.Must(t, os.Symlink("loop", folder+"/loop"))
	for name, want := range map[string][2]bool{".": {true, false}, "program": {false, true}, "text": {}, "loop": {}, "missing": {}} {
		asFolder, asProgram := lookup.Folder(folder+"/"+name, lookup.LongPatience), lookup.Program(folder+"/"+name, lookup.LongPatience)
		if got := [2]bool{asFolder == nil, asProgram == nil}; got != want || errors.Is(asFolder, lookup.ErrHangs) {
			t.Errorf("%s: as a folder %v, as a program %v", name, asFolder, asProgram)
		}
	}
}
