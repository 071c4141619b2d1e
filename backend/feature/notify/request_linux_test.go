package notify

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"heed/backend/api"
	"heed/backend/sys/appicon"
	"heed/backend/sys/dbusbanner"
	"heed/backend/testkit"
)

// namedServer is a notification service that says who it is, and passes on how each banner is to be shown.
type namedServer struct {
	name  string
	shown chan manner
}

type manner struct {
	icon    string
	urgency string
	timeout int32
}

func (s namedServer) GetServerInformation() (name, vendor, version, specification string, _ *dbus.Error) {
	return s.name, "", "", "1.2", nil
}

func (s namedServer) Notify(_ string, _ uint32, icon, _, _ string, _ []string, hints map[string]dbus.Variant, timeout int32) (uint32, *dbus.Error) {
	s.shown <- manner{icon, fmt.Sprint(hints["urgency"].Value()), timeout}
	return 1, nil
}

func (s *session) serveAs(name string) (namedServer, *dbus.Conn) {
	conn, err := dbus.Connect(s.logIn())
	s.must(err)
	s.t.Cleanup(func() { _ = conn.Close() })
	server := namedServer{name, make(chan manner, 10)}
	s.must(conn.Export(server, dbusbanner.Path, dbusbanner.Service))
	_, err = conn.RequestName(dbusbanner.Service, 0)
	s.must(err)
	return server, conn
}

func TestOnlyARequestsBannerStaysAndNonePassesDoNotDisturb(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		service, showBanners string
		terminal             api.Terminal
		want                 manner
	}{
		"a finish":              {"gnome-shell", "true", finished("a"), manner{"heed", "<nil>", 5000}},
		"a request":             {"Plasma", "true", asking("a"), manner{"heed", "1", 0}},
		"GNOME":                 {"gnome-shell", "true", asking("a"), manner{"heed", "2", 0}},
		"GNOME, do not disturb": {"gnome-shell", "false", asking("a"), manner{"heed", "1", 0}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t, api.Settings{Banners: true})
			s.installPlayer("echo " + c.showBanners)
			s.must(os.Rename(s.home+"/aplay", s.home+"/gsettings"))
			server, _ := s.serveAs(c.service)
			s.Announce(c.terminal, c.terminal.Attention)
			s.eventually("the banner", func() bool { return len(server.shown) > 0 })
			if got := <-server.shown; got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
		})
	}
}

func TestABannerHasTheIconThoughHeedIsNotInstalled(t *testing.T) {
	s := newSession(t, api.Settings{})
	server, _ := s.serveAs("dunst")
	ask(s.realDaemon("sound = false"), "a")
	s.eventually("the banner", func() bool { return len(server.shown) > 0 })
	if icon, err := os.ReadFile((<-server.shown).icon); !bytes.Equal(icon, appicon.PNG) {
		t.Errorf("the icon is not Heed's: %v", err)
	}
}

func TestAClickStartsTheWindowAtThatTerminal(t *testing.T) {
	s := newSession(t, api.Settings{Banners: true})
	s.installPlayer(`echo "$* $XDG_ACTIVATION_TOKEN" > ~/opened`)
	s.must(os.Rename(s.home+"/aplay", s.home+"/heed-desktop"))
	_, conn := s.serveAs("dunst")
	wait, err := s.dispatch.out.banner(t.Context(), (*exec.Cmd).Start, api.Notification{TerminalID: "a", Kind: api.AttentionNeedsInput})
	s.must(err)
	s.must(conn.Emit(dbusbanner.Path, dbusbanner.Service+".ActivationToken", uint32(1), "permit"))
	s.must(conn.Emit(dbusbanner.Path, dbusbanner.Service+".ActionInvoked", uint32(1), "default"))
	s.must(conn.Emit(dbusbanner.Path, dbusbanner.Service+".NotificationClosed", uint32(1), uint32(2)))
	wait()
	s.eventually("the window's program starts", func() bool { return s.read("opened") == "--show a permit\n" })
}

func TestABannerThatHasBeenUpForLongIsStillWithdrawn(t *testing.T) {
	s := newSession(t, api.Settings{Banners: true})
	const banner = "Heed|a|Terminal needs input"
	srv := s.serve(nil)
	s.Announce(asking("a"), api.AttentionNeedsInput)
	s.eventually("the banner", srv.saw(banner))
	shown := time.Now()
	s.eventually("the time for the helper's input is over", func() bool { return time.Since(shown) > inputTimeout })
	s.Closed("a")
	s.eventually("its withdrawal", srv.saw(banner, "closed 1"))
}

// The next service would give its id to another program's banner.
func TestARequestsHelperEndsWithTheService(t *testing.T) {
	s := newSession(t, api.Settings{Banners: true})
	server, conn := s.serveAs("dunst")
	s.Announce(asking("a"), api.AttentionNeedsInput)
	s.eventually("the banner", func() bool { return len(server.shown) > 0 })
	_, err := conn.ReleaseName(dbusbanner.Service)
	s.must(err)
	testkit.Eventually(t, "the helper ends", func() bool { return len(s.dispatch.bannerSlots) == 0 })
}
