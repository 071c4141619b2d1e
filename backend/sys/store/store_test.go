package store

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// childJob makes the test binary a writer that a test can kill or starve of disk space.
const childJob = "STORE_TEST_JOB"

func TestMain(m *testing.M) {
	job, path, _ := strings.Cut(os.Getenv(childJob), ":")
	file := NewFile[string](path, 1)
	switch job {
	case "churn":
		for i := 0; file.Save(strings.Repeat(string(rune('a'+i%26)), 1<<18)) == nil; i++ {
			fmt.Println("saved")
		}
	case "overflow":
		// A write past this limit fails part-way, as on a full disk.
		_ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 100, Max: 100})
		fmt.Print(file.Save(strings.Repeat("x", 1000)))
	default:
		m.Run()
	}
}

func child(job, path string) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env = []string{childJob + "=" + job + ":" + path, "GORACE=atexit_sleep_ms=0"}
	return cmd
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want one with %q", err, part)
	}
}

func wantFile(t *testing.T, path, content string, mode fs.FileMode) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	info, err := os.Stat(path)
	must(t, err)
	if string(data) != content || info.Mode() != mode {
		t.Errorf("%s holds %q with mode %v, want %q with %v", path, data, info.Mode(), content, mode)
	}
}

func environment(values map[string]string) func(string) string {
	return func(key string) string { return values[key] }
}

func TestFilesFollowHeedHomeThenXDGThenHome(t *testing.T) {
	for _, c := range []struct {
		env           map[string]string
		config, state string
	}{
		{map[string]string{"HOME": "/u", "XDG_CONFIG_HOME": "/c", "HEED_HOME": "/h/"}, "/h", "/h/state"},
		{map[string]string{"HOME": "/u", "XDG_CONFIG_HOME": "/c", "XDG_STATE_HOME": "/s"}, "/c/heed", "/s/heed"},
		{map[string]string{"HOME": "/u", "XDG_STATE_HOME": "relative"}, "/u/" + defaultConfigFolder, "/u/" + defaultStateFolder},
	} {
		paths, err := Locate(environment(c.env))
		if err != nil || paths.Config != c.config+"/config.toml" || paths.State != c.state || filepath.Dir(paths.Socket) != c.state {
			t.Errorf("%v gave %+v, %v", c.env, paths, err)
		}
	}
	_, err := Locate(environment(nil))
	wantError(t, err, "set HOME or HEED_HOME")
}

func TestALongHomeStillGetsASocketOfItsOwn(t *testing.T) {
	home := filepath.Join(t.TempDir(), strings.Repeat("long", 40))
	paths, err := Locate(environment(map[string]string{"HEED_HOME": home}))
	must(t, err)
	must(t, paths.Create())
	listener, err := net.Listen("unix", paths.Socket)
	must(t, err)
	must(t, listener.Close())
	if other, _ := Locate(environment(map[string]string{"HEED_HOME": home + "2"})); other.Socket == paths.Socket {
		t.Error("two homes share a socket")
	}
}

func TestASocketFolderThatOthersCanEnterIsRefused(t *testing.T) {
	home, open := t.TempDir(), t.TempDir()
	must(t, os.Chmod(open, 0o755))
	wantError(t, Paths{Config: home + "/config.toml", State: home, Socket: open + "/heed.sock"}.Create(), "not a private folder")
}

func TestCreateMakesStatePrivateAndClearsOldDrafts(t *testing.T) {
	paths, err := Locate(environment(map[string]string{"HEED_HOME": t.TempDir()}))
	must(t, err)
	must(t, os.Mkdir(paths.State, 0o755))
	old, fresh := paths.State+"/.1"+draftSuffix, paths.State+"/.2"+draftSuffix
	must(t, errors.Join(WriteAtomic(old, nil), WriteAtomic(fresh, nil), os.Chtimes(old, time.Time{}, time.Now().Add(-time.Hour))))
	must(t, paths.Create())
	if info, _ := os.Stat(paths.State); info.Mode().Perm() != 0o700 {
		t.Errorf("mode is %v", info.Mode())
	}
	if left, _ := filepath.Glob(paths.State + "/.*"); len(left) != 1 || left[0] != fresh {
		t.Errorf("left %q", left)
	}
}

func TestAValueIsStoredWithItsVersionForItsOwnerOnly(t *testing.T) {
	path := t.TempDir() + "/new/value.json"
	if value, err := NewFile[int](path, 2).Load(); value != 0 || err != nil {
		t.Errorf("a missing file gave %v, %v", value, err)
	}
	must(t, NewFile[int](path, 2).Save(7))
	wantFile(t, path, "{\n  \"version\": 2,\n  \"data\": 7\n}\n", 0o600)
	if value, err := NewFile[int](path, 3).Load(); value != 7 || err != nil {
		t.Errorf("a later version read %v, %v", value, err)
	}
}

func TestEachDamagedFileIsSetAsideWhole(t *testing.T) {
	path := t.TempDir() + "/value.json"
	for i, damage := range []string{"", `{"version": 1, "da`, `{"version": 1, "data": [1, "two"]}`, `{"data": []}`, `{"version": 1}`} {
		must(t, WriteAtomic(path, []byte(damage)))
		file := NewFile[[]int](path, 1)
		value, err := file.Load()
		aside := fmt.Sprintf("%s.damaged-%d", path, i+1)
		if wantError(t, err, aside); value != nil {
			t.Errorf("%q gave %v", damage, value)
		}
		must(t, file.Save([]int{1}))
		wantFile(t, aside, damage, 0o600)
	}
}

func TestAFileFromANewerVersionIsLeftUntouched(t *testing.T) {
	path, newer := t.TempDir()+"/value.json", `{"version": 2, "data": {"another": "shape"}}`
	must(t, WriteAtomic(path, []byte(newer)))
	loaded := NewFile[int](path, 1)
	_, loadErr := loaded.Load()
	for _, err := range []error{loadErr, loaded.Save(1), NewFile[int](path, 1).Save(1)} {
		if !errors.Is(err, ErrNewer) {
			t.Errorf("got %v", err)
		}
	}
	wantFile(t, path, newer, 0o600)
}

func TestAFailedWriteLeavesTheLastGoodState(t *testing.T) {
	folder := t.TempDir()
	file := NewFile[string](folder+"/value.json", 1)
	must(t, file.Save("good"))
	if output, _ := child("overflow", file.path).Output(); string(output) != "cannot write "+file.path+": file too large" {
		t.Errorf("the writer said %q", output)
	}
	value, err := file.Load()
	if entries, _ := os.ReadDir(folder); value != "good" || err != nil || len(entries) != 1 {
		t.Errorf("left %q, %v, %v", value, err, entries)
	}
}

func TestAKillAtAnyMomentLeavesAWholeState(t *testing.T) {
	file := NewFile[string](t.TempDir()+"/value.json", 1)
	for round := range 12 {
		cmd := child("churn", file.path)
		saves, err := cmd.StdoutPipe()
		must(t, errors.Join(err, cmd.Start()))
		_, err = saves.Read(make([]byte, 1))
		time.Sleep(time.Duration(round) * 700 * time.Microsecond) // to vary the moment
		must(t, errors.Join(err, cmd.Process.Kill()))
		_ = cmd.Wait()
		if value, err := file.Load(); err != nil || len(value) != 1<<18 || strings.Trim(value, value[:1]) != "" {
			t.Fatalf("round %d left %d bytes, %v", round, len(value), err)
		}
	}
}
