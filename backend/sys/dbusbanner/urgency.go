package dbusbanner

import (
	"context"
	"os/exec"
	"strings"
	"time"
)

const (
	normalUrgency   byte = 1
	criticalUrgency byte = 2

	// settingPatience is far more than gsettings needs.
	settingPatience = time.Second
)

// lastingUrgency is the lowest urgency at which a banner stays on screen. Most services obey a banner's timeout.
// GNOME's ignores it, and keeps only critical banners. Those also pass "Do Not Disturb", so then none is critical.
func (c *Client) lastingUrgency() byte {
	var name, vendor, version, specification string
	if c.call("GetServerInformation").Store(&name, &vendor, &version, &specification) != nil || name != "gnome-shell" {
		return normalUrgency
	}
	ctx, cancel := context.WithTimeout(context.Background(), settingPatience)
	defer cancel()
	said, _ := exec.CommandContext(ctx, "gsettings", "get", "org.gnome.desktop.notifications", "show-banners").Output()
	if strings.TrimSpace(string(said)) != "true" {
		return normalUrgency
	}
	return criticalUrgency
}
