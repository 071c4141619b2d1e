package api

// A view attaches to a terminal over a WebSocket of binary frames. A frame's
// first byte is its kind, and numbers are big-endian. Package frame encodes and decodes them.

// Frames from the daemon, to be applied in order.
const (
	// FrameOutput carries terminal bytes.
	FrameOutput = 0
	// FrameSize carries the columns and rows (uint16 each) that the bytes after it assume.
	FrameSize = 1
	// FrameReset empties the view, history included. A replay follows.
	FrameReset = 2
	// FrameLive ends a replay. Until then the view sends nothing that output provoked.
	FrameLive = 3
	// FrameTaken carries how many input frames (uint32) were taken from the view's previous connection, so that it can send
	// the rest again. A view names each connection in the query, as connection=NAME, and the previous one as after=NAME.
	// This frame then comes first, unless the count is not known, as after a crash. In that case nothing may be sent again.
	FrameTaken = 4
	// FrameOutputAt takes the place of FrameOutput for a view at the end of a slow link, which is one with from= in its query.
	// It carries a position and then terminal bytes, if any. A view that attaches with from=POSITION, in hex, gets FrameLive and
	// what follows that position. It gets a replay if from is empty, if the position is too old, or if it is all zeros,
	// which means that the view lacks something. Such a view starts visible, and ends the connection that it names in after=.
	FrameOutputAt = 5
	// FrameHistory comes only to a view with screenFirst=1 in its query. A long replay is then cut down to the screen,
	// and the whole of it follows beside the live output, each frame wrapped in one of these. From the wrapped FrameReset
	// on, the view keeps these frames, and also the others, which it applies as ever. At the wrapped FrameLive it applies the
	// replay and then those others again. It acknowledges wrapped output when it keeps it.
	// A FrameHistory with nothing in it, or a FrameReset, says to forget what was kept.
	// Such a view starts visible. Unless it has from=, it gets only bells and clipboard writes while it is hidden.
	FrameHistory = 6
)

// PositionBytes is the length of a position, which means nothing to a view.
const PositionBytes = 16

// MaxHistory bounds the bytes of a replay that is sent in FrameHistory. A longer one comes in the ordinary way.
const MaxHistory = 25165824 // 24 MiB

// Frames from the view.
const (
	// FrameInput carries keys, pastes, and mouse and focus reports.
	FrameInput = 0
	// FrameResize asks for columns and rows (uint16 each). The view resizes on FrameSize.
	FrameResize = 1
	// FrameAck carries how many more output bytes (uint32) the view has parsed.
	FrameAck = 2
	// FrameVisible carries 1 or 0. A view starts hidden unless said otherwise above, and only a visible one can hold a program back.
	// With VisibleAside in place of 1, it is visible too.
	FrameVisible = 3
	// FrameCursor carries the cursor's zero-based column and row (uint16 each).
	// The view sends one right after applying each FrameSize that follows FrameLive.
	// A position outside the screen means that the view cannot tell.
	FrameCursor = 4
)

// VisibleAside is for a view in a window that lacks the keyboard. The size that it asks for displaces no other visible view's.
const VisibleAside = 2

// CloseHostRestart closes a view of a host's terminal when that host's daemon restarts, and the link stays up.
// It stands for 1012, which WebKitGTK reports to a page as a broken connection.
const CloseHostRestart = 4012

// WebSocket subprotocols. A page offers both; the second, with its token
// appended, stands in for the Authorization header.
const (
	Subprotocol      = "heed.v1"
	TokenSubprotocol = "heed.token."
)
