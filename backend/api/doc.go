// Package api holds the wire types that the daemon, the window and the command
// line share. It does no I/O, and the frontend's types are generated from it.
package api

// Version is the protocol's version. It rises only when a client needs
// something that an older daemon lacks; fields and routes are never removed.
const Version = 1

// Limits past which the daemon refuses a request.
const (
	MaxTerminals      = 1000
	MaxCols           = 1000
	MaxRows           = 500
	MaxScrollback     = 200000
	MaxHookPayload    = 8388608  // 8 MiB
	MaxInput          = 16777216 // 16 MiB, for a paste or a message
	MaxParkedMessages = 1000
)

// MinViewCols is the least width that a view gets. Each row takes memory, and a history cut into shorter ones would take too much.
const MinViewCols = 10

// Failure is the body of every response with a status of 400 or above.
type Failure struct {
	Error string `json:"error"`
}

// DaemonInfo describes the running daemon.
type DaemonInfo struct {
	APIVersion int    `json:"apiVersion"`
	Version    string `json:"version"`
	PID        int    `json:"pid"`
	Socket     string `json:"socket"`
	URL        string `json:"url"`
	ConfigPath string `json:"configPath"`
	// Home is the user's home folder, so that clients can shorten paths to ~.
	Home      string `json:"home"`
	Terminals int    `json:"terminals"`
	Windows   int    `json:"windows"`
	// HolderPID is the process that keeps the programs alive from one daemon to the next.
	// It is 0 for a daemon from before there was a holder, whose restart ends them.
	HolderPID int `json:"holderPid"`
}

// RestartRequest asks for the daemon to be replaced while every program runs on.
type RestartRequest struct {
	// Program is the absolute path of the heed that takes over.
	Program string `json:"program"`
}

// The ids of the problems that tell of a crash of the daemon, and of a build that could not take over.
const (
	ProblemRestart       = "restart"
	ProblemRestartFailed = "restart-failed"
)

// ProblemNeedsFreshStart is the id of a problem that no restart of the daemon mends, but only stopping it and every terminal.
const ProblemNeedsFreshStart = "needs-fresh-start"

// PageAccessRequest asks for a token that a page can use on the loopback port.
type PageAccessRequest struct {
	// DesktopEnv holds the window's DISPLAY and the like, for the terminals that the page opens.
	DesktopEnv map[string]string `json:"desktopEnv,omitempty"`
}

// PageAccess tells a page where the daemon listens.
type PageAccess struct {
	URL        string `json:"url"`
	Token      string `json:"token"`
	APIVersion int    `json:"apiVersion"`
}

// Problem is a fault that the user should hear of, such as a broken config.toml.
type Problem struct {
	ID      string `json:"id"`
	Message string `json:"message"`
}

//go:generate go run ./gentypes . ../../frontend/src/model/types.ts
