// Package bench measures the real window and daemon, as built in build/bin, beside
// Alacritty, a VTE terminal, tmux and a bare Wails window. It treats them alike: keys
// go in through the X server, and "painted" means pixels on its screen. Wrong
// output fails, and so does a missed target that target.go does not list as known.
// Run it with `make bench`.
package bench
