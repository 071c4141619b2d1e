//go:build bench

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"text/tabwriter"

	"heed/test/desktop"
)

// rows are named for `make bench RUN=`.
var rows = []struct {
	name    string
	measure func(*testing.T, *report)
}{
	{"flood", measureFlood},
	{"unseen", measureUnseenFlood},
	{"redraws", measureRedraws},
	{"echo", measureEcho},
	{"typing", measureTyping},
	{"prompt", measurePrompt},
	{"interrupt", measureInterrupt},
	{"switch", measureSwitch},
	{"afterswitch", measureAfterSwitch},
	{"busy", measureBusy},
	{"opencode", measureOpenCode},
	{"background", measureBackground},
	{"dot", measureDot},
	{"hook", measureHook},
	{"start", measureStart},
	{"fifty", measureFifty},
	{"longrun", measureLongRun},
	{"scale", measureScale},
	{"restart", measureRestart},
	{"release", measureAgainstRelease},
	{"disk", measureDisk},
	{"notify", measureNotification},
	{"saved", measureSavedTabs},
	{"read", measureRead},
	{"snapshot", measureSnapshot},
	{"diff", measureDiff},
	{"largediff", measureLargeDiffs},
	{"history", measureHistory},
	{"remotekeys", measureRemoteKeys},
	{"remoteshow", measureRemoteShow},
	{"remotetraffic", measureRemoteTraffic},
	{"remotemany", measureManyHosts},
}

func TestMain(m *testing.M) {
	switch filepath.Base(os.Args[0]) {
	case standInAgent:
		playAgent(os.Args[1])
		return
	case castPlayer:
		playCast(os.Args[1])
		return
	}
	os.Setenv("HEED_TEST_CLI", desktop.Built("heed"))
	os.Exit(m.Run())
}

func TestTargets(t *testing.T) {
	var results report
	var loads samples
	for _, row := range rows {
		t.Run(row.name, func(t *testing.T) {
			loads = append(loads, backgroundLoad(t))
			row.measure(t, &results)
		})
	}
	loads = append(loads, backgroundLoad(t))

	fmt.Printf("\n%s, %d cores. Between rows, other programs used %.2f cores (median) and %.2f at most.\n\n",
		processorName(t), runtime.NumCPU(), loads.median(), loads.quantile(1))
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "MEASURE\tHEED\tRESULT\tTARGET\t\tBESIDE")
	for _, line := range results.lines {
		fmt.Fprintln(table, line)
	}
	table.Flush()
	fmt.Println()
	for _, failure := range results.failures {
		t.Error(failure)
	}
}
