package git

import "time"

// FileTime is the earliest time that a file can be stamped with from now on.
func FileTime() time.Time { return time.Now() }
