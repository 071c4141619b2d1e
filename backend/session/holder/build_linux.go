package holder

import (
	"fmt"
	"os"
	"strings"
)

// pathOf gives a path that runs an open build, even if its file has since been replaced or deleted.
func pathOf(build *os.File) string {
	if info, err := build.Stat(); err == nil && isAt(build.Name(), info) && !strings.HasPrefix(build.Name(), "/proc/") {
		return build.Name()
	}
	return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), build.Fd())
}
