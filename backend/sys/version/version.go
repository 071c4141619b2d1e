// Package version names this build. It imports nothing, so that every program can.
package version

// Version is what git called the source. The Makefile sets it at link time.
var Version = "dev"
