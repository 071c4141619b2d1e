package git

import (
	"time"

	"golang.org/x/sys/unix"
)

// FileTime is the earliest time that a file can be stamped with from now on.
// Linux stamps files by a clock that moves only every few milliseconds.
func FileTime() time.Time {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_REALTIME_COARSE, &now) // every kernel that Go runs on has this clock
	return time.Unix(now.Unix())
}
