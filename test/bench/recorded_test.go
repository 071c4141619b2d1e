//go:build bench

package bench

// recorded gives the results in docs/performance.md by the names of their measures. Each sets its row's floor.
// A row that meets its target only in some runs has a result here that misses it.
var recorded = map[string]float64{
	"flood, until painted":                      1.66,
	"flood, until its scrollback is copied too": 1.18,
	"flood, window minimised":                   0.96,
	"flood, no window":                          0.88,
	"agents' redraws":                           0.35,
	"key to echo, median":                       1.3,
	"key to echo, p99, another tab flooding":    2.7,
	"key until painted, median":                 2.63,
	"Ctrl-C in a flood, until painted":          25,

	"key until painted in a prompt, p95, nine agents busy": 4.6,
	"report until its dot is painted, p95":                 2.03,
	"heed hook":                                            2.79,
	"heed hook, beside a shell hook":                       0.53,

	"start until the prompt is painted":  1.69,
	"start with 50 restored full tabs":   2.77,
	"memory, 50 full terminals":          1.99,
	"CPU, 50 idle terminals":             0.19,
	"the idle daemon's wake-ups in 15 s": 0,
	"500 terminals: the daemon's memory": 5.0,
	"500 terminals: heed ls":             2.3,
	"500 terminals: report to event":     1.98,

	"restart with 50 full terminals, until a key echoes": 4.6,
	"the holder's memory with 50 terminals":              13.0,
	"the idle holder's wake-ups in 5 s":                  0,
	"key to echo, beside the release":                    1.11,
	"flood, beside the release":                          0.94,

	"written for 30 replayed agents":                          152,
	"written for a spinner on each screen":                    0,
	"the slowest notification with 60 agents and a slow disk": 48,
	"first answer with 300 saved full tabs":                   1.14,

	"heed read --lines 50 after 200,000 lines":               1.0,
	"heed read --lines 50 after 200,000 lines with repaints": 1.0,

	"snapshot of 50,000 files, a checkout's first": 2.1,
	"snapshot of 50,000 files, after 20 edits":     1.8,
	"snapshot of 50,000 files, with nothing new":   1.7,
	"20-file diff until painted":                   0.85,
	"20-file diff until painted, a window's first": 1.27,
	"diff of 2,000 files until painted":            0.26,
	"diff of 2,000 files, slowest page down":       79,
	"diff of 100,000 lines until painted":          0.32,
	"diff of 100,000 lines, slowest page down":     50.3,

	"searching 100,000 turns for a rare word":              0.56,
	"searching 100,000 turns for a common word":            0.78,
	"searching 100,000 turns for a word that is not ASCII": 1.6,

	"remote: key to echo, median":                        0.7,
	"remote: key to echo, p95, another tab flooding":     45,
	"remote: report to event, p95, another tab flooding": 44,
	"remote: a full tab until its screen is painted":     1.96,
	"remote: its screen is gone meanwhile":               0,
	"remote: traffic to catch up after a drop":           0.49,
	"remote: traffic for ten busy hidden agents":         0.65,
	"20 hosts: local memory":                             0.62,
	"20 hosts: report to event, less the network":        4.1,
}
