package notify

import (
	"bufio"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"

	"heed/backend/api"
	"heed/backend/sys/dbusbanner"
	"heed/backend/sys/memo"
	"heed/backend/testkit"
)

func TestMain(m *testing.M) {
	if os.Args[len(os.Args)-1] == "courier" {
		Helper(os.Stdin, os.Stdout)
		return
	}
	m.Run()
}

// session is a real Notifier in a scratch login, whose PATH holds only what a test puts there.
type session struct {
	*Notifier
	t    *testing.T
	home string
	bus  atomic.Value
}

func newSession(t *testing.T, settings api.Settings) *session {
	t.Parallel()
	s := &session{t: t, home: t.TempDir()}
	s.bus.Store("")
	self, err := os.Executable()
	s.must(err)
	environ := func() []string {
		return []string{"HOME=" + s.home, "PATH=" + s.home, "GORACE=atexit_sleep_ms=0", fmt.Sprint("DBUS_SESSION_BUS_ADDRESS=", s.bus.Load())}
	}
	s.launch(Options{
		Helper: []string{self, "courier"}, Environ: environ, Login: environ, HolderPID: os.Getpid(), Memos: memo.InMemory(),
		Report: func(_ string, cause error) { t.Error(cause) },
	}, settings)
	return s
}

func (s *session) launch(options Options, settings api.Settings) {
	s.Notifier = New(options)
	s.t.Cleanup(s.Close)
	s.Configure(settings)
}

func (s *session) must(err error) {
	s.t.Helper()
	testkit.Must(s.t, err)
}

func (s *session) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(s.home, name))
	return string(content)
}

func (s *session) eventually(what string, holds func() bool) {
	s.t.Helper()
	testkit.Eventually(s.t, what, holds)
}

// installPlayer has a shell write the script: a file that this process had open could be "busy" in a parallel test's child.
func (s *session) installPlayer(script string) {
	s.must(exec.Command("/bin/sh", "-c", `printf '#!/bin/sh\n%s\n' "$1" > "$0" && /bin/chmod +x "$0"`, s.home+"/aplay", script).Run())
}

// logIn starts a private bus, and makes it the session's. Like a sandbox's, it lets no client monitor it.
func (s *session) logIn() string {
	// Not under the test's own folder, whose path may be too long for a socket.
	folder, err := os.MkdirTemp("", "bus")
	s.must(err)
	s.must(os.WriteFile(folder+"/conf", []byte(`<busconfig><listen>unix:path=`+folder+`/bus</listen><policy context="default">
		<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
		<deny send_destination="org.freedesktop.DBus" send_interface="org.freedesktop.DBus.Monitoring"/></policy></busconfig>`), 0o600))
	daemon := exec.Command("dbus-daemon", "--nofork", "--print-address", "--config-file", folder+"/conf")
	daemon.Env = []string{}
	output, err := daemon.StdoutPipe()
	s.must(errors.Join(err, daemon.Start()))
	s.t.Cleanup(func() { _, _, _ = daemon.Process.Kill(), daemon.Wait(), os.RemoveAll(folder) })
	address, err := bufio.NewReader(output).ReadString('\n')
	s.must(err)
	s.bus.Store(strings.TrimSpace(address))
	return strings.TrimSpace(address)
}

// server is a notification service that, like GNOME's, lets only a banner's sender close it.
type server struct {
	conn *dbus.Conn
	hung chan struct{}

	mu      sync.Mutex
	senders []dbus.Sender
	log     []string
}

func (s *session) serve(hung chan struct{}) *server {
	conn, err := dbus.Connect(s.logIn())
	s.must(err)
	s.t.Cleanup(func() { _ = conn.Close() })
	srv := &server{conn: conn, hung: hung}
	s.must(conn.Export(srv, dbusbanner.Path, dbusbanner.Service))
	_, err = conn.RequestName(dbusbanner.Service, 0)
	s.must(err)
	return srv
}

func (s *server) Notify(sender dbus.Sender, app string, _ uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	if s.hung != nil {
		<-s.hung
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.senders = append(s.senders, sender)
	s.log = append(s.log, app+"|"+title+"|"+body)
	return uint32(len(s.senders)), nil
}

func (s *server) CloseNotification(sender dbus.Sender, id uint32) *dbus.Error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.senders[id-1] == sender {
		s.log = append(s.log, fmt.Sprint("closed ", id))
	}
	return nil
}

func (s *server) saw(lines ...string) func() bool {
	return func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return strings.Join(s.log, "\n") == strings.Join(lines, "\n")
	}
}

func TestWithNoWindowABannerIsSentAsTextAndWithdrawnWhenSeen(t *testing.T) {
	s := newSession(t, api.Settings{Banners: true})
	const first, second = "Heed|a|&lt;a href=x&gt;R&amp;D\nTerminal finished", "Heed|b|Terminal needs input"
	for range 2 { // The daemon outlives logins.
		srv := s.serve(nil)
		marked := finished("a")
		marked.Detail = "<a href=x>R&D"
		s.Announce(marked, marked.Attention)
		s.eventually("the first banner", srv.saw(first))
		s.Announce(asking("b"), api.AttentionNeedsInput)
		s.eventually("the second banner", srv.saw(first, second))
		s.Observe(terminal("b", api.StateBlocked, api.AttentionNone))
		s.eventually("its withdrawal", srv.saw(first, second, "closed 2"))
		s.Closed("a")
		s.eventually("the other withdrawal", srv.saw(first, second, "closed 2", "closed 1"))
	}
}

func TestTheHelperEndsWhenItsBannerExpires(t *testing.T) {
	s := newSession(t, api.Settings{Banners: true})
	srv := s.serve(nil)
	s.Announce(finished("a"), api.AttentionFinished)
	s.eventually("the banner", srv.saw("Heed|a|Terminal finished"))
	s.must(srv.conn.Emit(dbusbanner.Path, dbusbanner.Service+".NotificationClosed", uint32(1), uint32(1)))
	s.eventually("the helper to end", func() bool { return len(s.dispatch.bannerSlots) == 0 })
}

// A daemon from before an update starts the new program, and sends it these very bytes.
func TestTheHelperServesTheFirstReleasesDaemon(t *testing.T) {
	s := newSession(t, api.Settings{})
	srv := s.serve(nil)
	options := s.dispatch.options
	helper := child(t.Context(), options.Environ(), options.Helper...)
	helper.Stdin = strings.NewReader(`{"title":"api","body":"Codex finished"}` + "\n")
	if answer, err := helper.Output(); string(answer) != "\n" || err != nil {
		t.Errorf("it answered %q, %v", answer, err)
	}
	s.eventually("the banner and its withdrawal", srv.saw("Heed|api|Codex finished", "closed 1"))
}

func TestEachKindPlaysItsOwnChime(t *testing.T) {
	s := newSession(t, api.Settings{})
	s.installPlayer("/bin/cat >> ~/sound")
	heard := map[[32]byte]bool{}
	for _, kind := range []api.Attention{api.AttentionFinished, api.AttentionNeedsInput, api.AttentionFailed} {
		s.must(s.dispatch.out.chime(t.Context(), (*exec.Cmd).Start, kind))
		sound := s.read("sound")
		if !strings.HasPrefix(sound, "RIFF") || heard[sha256.Sum256([]byte(sound))] {
			t.Errorf("%s is no sound of its own", kind)
		}
		heard[sha256.Sum256([]byte(sound))] = true
		s.must(os.Remove(s.home + "/sound"))
	}
}

func wantCheck(t *testing.T, check api.Check, ok bool, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if check.OK != ok || !strings.Contains(check.Detail, part) {
			t.Errorf("got %+v, want ok=%v and %q", check, ok, part)
		}
	}
}

func TestTheTestSaysWhatIsMissingAndHowToGetIt(t *testing.T) {
	s := newSession(t, api.Settings{Banners: true, NotifyCommand: "echo no such topic >&2; exit 3"})
	checks := s.Test(t.Context())
	wantCheck(t, checks[0], false, "no D-Bus session", "dunst")
	wantCheck(t, checks[1], false, "no sound player", "alsa-utils")
	wantCheck(t, checks[2], false, "exit status 3", "no such topic")

	s.logIn()
	s.installPlayer("exit 1")
	checks = s.Test(t.Context())
	wantCheck(t, checks[0], false, dbusbanner.Service, "dunst")
	wantCheck(t, checks[1], false, "sound device")

	srv := s.serve(nil)
	s.installPlayer("/bin/cat >/dev/null")
	checks = s.Test(t.Context())
	wantCheck(t, checks[0], true, "accepted a banner")
	wantCheck(t, checks[1], true, "turned off")
	s.eventually("the banner", srv.saw("Heed|Heed|This is a test notification"))
}

const hang = "echo $$ > ~/pid; exec /bin/sleep 600"

func (s *session) wantHangEnded() {
	pid, err := strconv.Atoi(strings.TrimSpace(s.read("pid")))
	s.must(err)
	s.eventually("the hung program to end", func() bool {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
	})
}

func TestAHungServiceAndPlayerAreGivenUpOn(t *testing.T) {
	s := newSession(t, usual())
	hung := make(chan struct{})
	defer close(hung)
	s.serve(hung)
	s.installPlayer(hang)
	for _, check := range s.Test(t.Context()) {
		wantCheck(t, check, false, "no answer")
	}
	s.wantHangEnded()
}

func TestClosingEndsAHungPlayer(t *testing.T) {
	s := newSession(t, api.Settings{Sound: true})
	s.installPlayer(hang)
	s.Announce(finished("a"), api.AttentionFinished)
	s.eventually("the player", func() bool { return s.read("pid") != "" })
	s.Close()
	s.wantHangEnded()
}

func TestTheUsersCommandReadsTheEventAndASlowOneDelaysNoOther(t *testing.T) {
	s := newSession(t, api.Settings{NotifyCommand: `read -r event; case $event in *slow*) ` + hang + `;; esac; printf '%s\n' "$event" > ~/event`})
	s.Announce(finished("slow"), api.AttentionFinished)
	s.eventually("the slow command", func() bool { return s.read("pid") != "" })
	s.Announce(finished("$(exit) <'a'>"), api.AttentionFinished)
	var got api.Notification
	s.eventually("the event", func() bool { return json.Unmarshal([]byte(s.read("event")), &got) == nil })
	if got.Title != "$(exit) <'a'>" || got.Kind != api.AttentionFinished || got.Body != "Terminal finished" {
		t.Errorf("got %+v", got)
	}
	s.Close()
	s.wantHangEnded()
}
