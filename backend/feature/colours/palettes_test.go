package colours

import (
	"testing"

	"heed/backend/api"
)

func TestTextStaysLegibleOnABackgroundOfTheOtherKind(t *testing.T) {
	before := api.Settings{Theme: api.ThemeDark}
	now := api.Settings{Theme: api.ThemeDark, DarkColors: map[string]string{Background: "#ffffff"}}
	if look := Follow(api.Appearance{}, before, now); look.Background != "#ffffff" || !IsDark(look.Foreground) {
		t.Errorf("programs are told of %s on %s", look.Foreground, look.Background)
	}
}
