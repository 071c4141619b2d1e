package attach

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"heed/backend/terminal/screen"
	"heed/backend/terminal/vt"
	"heed/backend/testkit"
)

func TestTheNoticeOfADroppedLinkLeavesTheScreenAsItWas(t *testing.T) {
	out, err := os.Create(filepath.Join(t.TempDir(), "shown"))
	testkit.Must(t, err)
	defer out.Close()
	size := vt.Size{Cols: 60, Rows: 4}
	look := func() (screen.Snapshot, vt.Modes) {
		data, err := os.ReadFile(out.Name())
		testkit.Must(t, err)
		shown, scanner := screen.New(size, 0), vt.NewScanner(size, vt.Discard{})
		shown.Write(data)
		scanner.Inject(data)
		return shown.Snapshot(), scanner.State().Modes
	}
	d := borrow(out)
	testkit.Must(t, d.write([]byte("above\r\n> a draft\x1b[5D\x1b[4h")))
	before, modes := look()

	d.showLink(false)
	if during, _ := look(); !strings.Contains(during.Lines[1], "keys are not sent") {
		t.Errorf("the screen shows %q", during.Lines)
	}
	d.showLink(true)
	after, modesAfter := look()
	if diff := cmp.Diff(before, after); diff != "" || modesAfter != modes {
		t.Errorf("the modes are %+v, and the screen differs (-before +after):\n%s", modesAfter, diff)
	}
}
