// Package reattach tests that a view which attaches late shows what one that
// never left does, by playing both on the real xterm.js (@xterm/headless).
// It needs node, and `npm ci` in this folder. That package and the page's @xterm/xterm number their betas
// apart, so pin the one whose package.json names the same commit. HEED_TEST_STREAMS sets how many random
// streams each test of them tries. The casts in testdata are agents'
// raw output against a scripted model, at 120x36.
package reattach
