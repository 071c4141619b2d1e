// Package bench measures the real window and daemon, as built in build/bin, beside
// Alacritty, a VTE terminal, tmux and a bare Wails window. It treats them alike: keys
// go in through the X server, and "painted" means pixels on its screen. Wrong
// output fails, and so does a result that is clearly worse than its record in recorded_test.go,
// or that misses a target which its record meets. Run it with `make bench`.
package bench
