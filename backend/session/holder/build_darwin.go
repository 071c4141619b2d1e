package holder

import "os"

// pathOf gives the path of an open build. macOS cannot run one whose file has been replaced.
func pathOf(build *os.File) string { return build.Name() }
