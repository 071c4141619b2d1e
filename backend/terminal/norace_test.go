//go:build !race

package terminal_test

const noiseBytes = 100 << 20
