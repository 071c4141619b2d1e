//go:build race

package terminal_test

// noiseBytes is smaller here, since the race detector slows vt10x more than tenfold.
const noiseBytes = 2 << 20
