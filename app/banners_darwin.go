package app

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"heed/app/banner"
	"heed/app/cocoa"
	"heed/backend/api"
	"heed/backend/sys/macos"
)

// notificationCenter shows banners on macOS, which allows them only to a program in a bundle.
type notificationCenter struct {
	window *window
}

// centerSetUp is shared, since Wails forgets the requests under way each time that it is set up.
var centerSetUp struct {
	sync.Once
	err error
}

func newBannerService(w *window) banner.Service {
	if macos.WindowSender(macos.OwnProgram()) == macos.Script {
		return scriptBanners{}
	}
	return notificationCenter{w}
}

func (c notificationCenter) prepare() error {
	centerSetUp.Do(func() {
		runtime.OnNotificationResponse(c.window.toolkit(), func(result runtime.NotificationResult) {
			if result.Error == nil && result.Response.ActionIdentifier == "DEFAULT_ACTION" {
				_, terminalID, _ := strings.Cut(result.Response.ID, " ")
				c.window.bannerClicked(terminalID, "")
			}
		})
		centerSetUp.err = runtime.InitializeNotifications(c.window.toolkit())
	})
	return centerSetUp.err
}

func (c notificationCenter) Show(notification api.Notification) error {
	if err := c.prepare(); err != nil {
		return err
	}
	// Only the first request asks the user.
	if allowed, err := runtime.RequestNotificationAuthorization(c.window.toolkit()); !allowed {
		return errors.Join(errors.New("macOS does not allow Heed's banners. Turn them on in System Settings, under Notifications"), err)
	}
	cocoa.ShowBanner(c.bannerID(notification.TerminalID), notification.Title, notification.Body)
	return nil
}

func (c notificationCenter) Withdraw(terminalID string) error {
	if err := c.prepare(); err != nil {
		return err
	}
	return runtime.RemoveDeliveredNotification(c.window.toolkit(), c.bannerID(terminalID))
}

// bannerID differs between windows. They share the bundle's banners, and one must not withdraw what another has just put up.
func (c notificationCenter) bannerID(terminalID string) string {
	return fmt.Sprintf("%d %s", c.window.group.Own, terminalID)
}

// listenForClicks is for a window that has shown no banner yet. macOS may give it the click on another window's.
func listenForClicks(w *window) {
	if center, isCenter := newBannerService(w).(notificationCenter); isCenter {
		_ = center.prepare() // the first banner reports a failure
	}
}

// scriptBanners serves a window outside a bundle, such as build/bin's.
type scriptBanners struct{}

func (scriptBanners) Show(notification api.Notification) error {
	return macos.ShowByScript(notification.Title, notification.Body)
}

func (scriptBanners) Withdraw(string) error { return nil }
