package attach

import (
	"context"
	"testing"
	"time"

	daemon "heed/backend/api/client"
	"heed/backend/testkit"
)

type droppingConn struct {
	FrameConn

	isDown bool
	typed  string
}

func (c *droppingConn) Write(_ context.Context, encoded []byte) error {
	if c.isDown {
		return daemon.ErrLinkDown
	}
	c.typed += string(encoded[1:])
	return nil
}

func TestTheRestOfALineIsNotSentWithoutTheKeysThatADropTook(t *testing.T) {
	conn := &droppingConn{}
	c, now := &client{conn: conn}, time.Now()
	press := func(keys string, after time.Duration, isDown bool) {
		now, conn.isDown = now.Add(after), isDown
		testkit.Must(t, c.sendInput(t.Context(), []byte(keys), now))
	}
	press("rm -r ", 0, false)
	press("build", typingPause/2, true)
	press("/*", typingPause/2, false)
	press("\r", typingPause/2, false)
	press("\x03", typingPause, false)
	press("pwd\r", 0, true)
	press("ls\r", 0, false)
	if want := "rm -r \x03ls\r"; conn.typed != want {
		t.Errorf("the program got %q, not %q", conn.typed, want)
	}
}
