// Package hosts tests remote hosts as a user meets them: through the heed program, the real ssh and
// a real sshd. A mock far end plays the hosts that misbehave. The window's part is in test/window.
package hosts
