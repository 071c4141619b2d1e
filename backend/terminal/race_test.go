//go:build race

package terminal_test

// noiseBytes just overfills the journal, since the race detector slows vt10x more than tenfold.
const noiseBytes = 3 << 20
