// Package reattach tests that a view which attaches late shows what one that
// never left does, by playing both on the real xterm.js (@xterm/headless).
// It needs node, and `npm ci` in this folder. The casts in testdata are agents'
// raw output against a scripted model, at 120x36.
package reattach
