//go:build race

package testkit

// buildFlags give the daemon under test the race detector too.
var buildFlags = []string{"-race"}
