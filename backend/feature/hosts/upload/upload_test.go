package upload

import (
	"bytes"
	"context"
	"encoding/base64"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"heed/backend/api"
	"heed/backend/testkit"
)

func linkTo(t *testing.T, far http.Handler) *http.Client {
	server := httptest.NewServer(far)
	t.Cleanup(server.Close)
	return &http.Client{Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("tcp", server.Listener.Addr().String())
	}}}
}

func fileWith(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	testkit.WriteFile(t, path, content)
	return path
}

func sparseFile(t *testing.T, name string, size int64) string {
	path := fileWith(t, name, "")
	testkit.Must(t, os.Truncate(path, size))
	return path
}

func isEmpty(folder string) bool {
	entries, _ := os.ReadDir(folder)
	return len(entries) == 0
}

func ignore(api.UploadStep) {}

func TestFilesKeepTheirNamesAndReplaceNothing(t *testing.T) {
	far := &Receiver{Folder: filepath.Join(t.TempDir(), "uploads")}
	large := make([]byte, 1<<20+1)
	_, _ = rand.NewChaCha8([32]byte{}).Read(large)
	names := []string{"same", "same", "-rf", "it's \"$HOME\" & 100%?#", "two\nlines", "한글.txt", "x" + partial, pictureName}
	contents := []string{"first", "second", "", string(large), "a", "b", "c", "\x89PNG"}
	request := api.Upload{Picture: base64.StdEncoding.EncodeToString([]byte("\x89PNG"))}
	for i, name := range names[:len(names)-1] {
		request.Paths = append(request.Paths, fileWith(t, name, contents[i]))
	}
	var total int64
	paths, err := Send(t.Context(), linkTo(t, far), "box", request, func(step api.UploadStep) { total = step.Total })
	testkit.Must(t, err)
	if len(paths) != len(names) || total != int64(len(strings.Join(contents, ""))) {
		t.Fatalf("got %q, of %d bytes", paths, total)
	}
	for i, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil || !bytes.Equal(content, []byte(contents[i])) || filepath.Base(path) != names[i] || !strings.HasPrefix(path, far.Folder) {
			t.Fatalf("%q arrived as %q with %d bytes (%v)", names[i], path, len(content), err)
		}
		for _, part := range []string{path, filepath.Dir(path), far.Folder} {
			if info, _ := os.Stat(part); info.Mode().Perm()&0o077 != 0 {
				t.Errorf("%q has the mode %v", part, info.Mode())
			}
		}
	}
}

func TestOneBadFileStopsAllBeforeAnyIsCopied(t *testing.T) {
	link := linkTo(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the host was asked") }))
	pipe := filepath.Join(t.TempDir(), "pipe")
	testkit.Must(t, syscall.Mkfifo(pipe, 0o600))
	for path, want := range map[string]string{
		sparseFile(t, "big", api.MaxUpload+1): `"big" is over the limit of 256 MiB`,
		t.TempDir():                           "it is a folder",
		pipe:                                  "not an ordinary file",
		pipe + "s":                            "no such file",
		"relative":                            "full path",
	} {
		_, err := Send(t.Context(), link, "box", api.Upload{Paths: []string{fileWith(t, "good", "x"), path}}, ignore)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "nothing was copied to box") {
			t.Errorf("%s gave %v", path, err)
		}
	}
}

func TestACopyThatIsCutOffLeavesNoFile(t *testing.T) {
	far := &Receiver{Folder: t.TempDir()}
	conn, _, err := websocket.Dial(t.Context(), "http://host/?name=a&size=10", &websocket.DialOptions{HTTPClient: linkTo(t, far)}) //nolint:bodyclose // the library owns it
	testkit.Must(t, err)
	testkit.Must(t, conn.Write(t.Context(), websocket.MessageBinary, []byte("half")))
	_, err = readReceipt(t.Context(), conn)
	if err != nil || isEmpty(far.Folder) {
		t.Fatalf("the copy has not begun: %v", err)
	}
	_ = conn.CloseNow()
	testkit.Eventually(t, "the partial file is gone", func() bool { return isEmpty(far.Folder) })
}

func TestTheFarEndTakesOnlyANameAndASizeWithinTheLimit(t *testing.T) {
	parent := t.TempDir()
	link := linkTo(t, &Receiver{Folder: filepath.Join(parent, "uploads")})
	for _, given := range [][2]string{{"../a", "0"}, {"..", "0"}, {".", "0"}, {"/", "0"}, {"", "0"}, {"a", "-1"}, {"a", ""}, {"a", "268435457"}} {
		query := url.Values{"name": {given[0]}, "size": {given[1]}}
		conn, _, err := websocket.Dial(t.Context(), "http://host/?"+query.Encode(), &websocket.DialOptions{HTTPClient: link}) //nolint:bodyclose // the library owns it
		testkit.Must(t, err)
		if _, err := readReceipt(t.Context(), conn); err == nil || !strings.Contains(err.Error(), "is not a") || !isEmpty(parent) {
			t.Errorf("%q gave %v", given, err)
		}
		_ = conn.CloseNow()
	}
}

func TestAHostsAnswerIsNotTrusted(t *testing.T) {
	for _, c := range []struct {
		last any
		want string
	}{
		{receipt{Folder: "/a\nrm -rf ~\n"}, "not safe to type"},
		{receipt{Folder: "/a\x1b[201~"}, "not safe to type"},
		{receipt{Folder: "/a\u009b"}, "not safe to type"},
		{receipt{Folder: "-a"}, "not safe to type"},
		{receipt{Folder: strings.Repeat("/a", maxFolder)}, "not safe to type"},
		{receipt{Error: "disk\x1b\nfull"}, `cannot copy "a" to box: disk full`},
		{[]int{1}, "makes no sense"},
		{receipt{Error: strings.Repeat("a", 1<<16)}, "the link dropped"},
	} {
		link := linkTo(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			conn, _ := websocket.Accept(w, r, nil)
			defer func() { _ = conn.CloseNow() }()
			_ = wsjson.Write(r.Context(), conn, receipt{})
			_ = wsjson.Write(r.Context(), conn, c.last)
			_, _, _ = conn.Read(r.Context())
		}))
		if paths, err := Send(t.Context(), link, "box", api.Upload{Paths: []string{fileWith(t, "a", "")}}, ignore); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40v gave %q, %v", c.last, paths, err)
		}
	}
}

func FuzzFolder(f *testing.F) {
	f.Add("/home/me/한 글")
	f.Add("/a\r")
	f.Fuzz(func(t *testing.T, answer string) {
		if isFolder(answer) && (answer[0] != '/' || strings.ContainsFunc(answer, unicode.IsControl)) {
			t.Errorf("%q would be typed", answer)
		}
	})
}

func TestOnlyOldFilesAreTidied(t *testing.T) {
	far := &Receiver{Folder: t.TempDir()}
	whole, half := filepath.Join(far.Folder, "a", "file"), filepath.Join(far.Folder, "b"+partial, "file")
	testkit.WriteFile(t, whole, "")
	testkit.WriteFile(t, half, "")
	expect := func(after time.Duration, wantWhole, wantHalf bool) {
		t.Helper()
		far.Tidy(time.Now().Add(after))
		if hasWhole, hasHalf := !isEmpty(filepath.Dir(whole)), !isEmpty(filepath.Dir(half)); hasWhole != wantWhole || hasHalf != wantHalf {
			t.Errorf("after %v, the whole file is there: %v, and the partial one: %v", after, hasWhole, hasHalf)
		}
	}
	expect(0, true, true)
	expect(2*abandonedAfter, true, false)
	testkit.Must(t, os.Chtimes(whole, time.Time{}, time.Now().Add(keepFor)))
	expect(keepFor+time.Hour, true, false)
	expect(2*keepFor+time.Hour, false, false)
}

func TestACopyFillsTheLinkAndNotItsQueue(t *testing.T) {
	for _, link := range []struct {
		roundTrip      time.Duration
		bytesPerSecond int
	}{{100 * time.Millisecond, 10e6 / 8}, {20 * time.Millisecond, 5e6 / 8}, {300 * time.Millisecond, 20e6 / 8}} {
		const length = time.Minute
		type flight struct {
			size             int
			sentAt, answered time.Duration
		}
		var onTheWay []flight
		var now, linkFreeAt, longestWait time.Duration
		w, unanswered, done := newWindow(), 0, 0
		for now < length {
			for unanswered < w.size {
				longestWait = max(longestWait, linkFreeAt-now)
				linkFreeAt = max(linkFreeAt, now) + time.Duration(w.piece())*time.Second/time.Duration(link.bytesPerSecond)
				onTheWay = append(onTheWay, flight{w.piece(), now, linkFreeAt + link.roundTrip})
				unanswered += w.piece()
			}
			oldest := onTheWay[0]
			onTheWay, now = onTheWay[1:], oldest.answered
			unanswered -= oldest.size
			done += oldest.size
			w.note(oldest.size, now-oldest.sentAt)
		}
		if share := float64(done) / length.Seconds() / float64(link.bytesPerSecond); share < 0.7 || longestWait > 3*allowedQueue {
			t.Errorf("%+v: it used %.2f of the link, and a key waited up to %v", link, share, longestWait)
		}
	}
}
