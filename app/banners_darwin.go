package app

import (
	"errors"
	"sync"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"heed/app/banner"
	"heed/backend/api"
)

// notificationCenter shows banners on macOS, which allows them only to a program in a bundle.
type notificationCenter struct {
	window  *window
	prepare func() error
}

func newBannerService(w *window) banner.Service {
	return notificationCenter{w, sync.OnceValue(func() error {
		runtime.OnNotificationResponse(w.toolkit(), func(result runtime.NotificationResult) {
			if result.Error == nil && result.Response.ActionIdentifier == "DEFAULT_ACTION" {
				w.bannerClicked(result.Response.ID, "")
			}
		})
		return runtime.InitializeNotifications(w.toolkit())
	})}
}

func (c notificationCenter) Show(notification api.Notification) error {
	if err := c.prepare(); err != nil {
		return err
	}
	// Only the first request asks the user.
	if allowed, err := runtime.RequestNotificationAuthorization(c.window.toolkit()); !allowed {
		return errors.Join(errors.New("notifications are not allowed in System Settings"), err)
	}
	return runtime.SendNotification(c.window.toolkit(), runtime.NotificationOptions{
		ID: notification.TerminalID, Title: notification.Title, Body: notification.Body,
	})
}

func (c notificationCenter) Withdraw(terminalID string) error {
	if err := c.prepare(); err != nil {
		return err
	}
	return runtime.RemoveDeliveredNotification(c.window.toolkit(), terminalID)
}
