//go:build bench

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"heed/backend/sys/process"
	"heed/backend/testkit"
)

// loadWindow is long enough for the kernel's ticks to show a tenth of a core.
const loadWindow = 500 * time.Millisecond

func readText(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	testkit.Must(t, err)
	return string(content)
}

// labelled returns the value after a label in a file of /proc.
func labelled(t *testing.T, path, label string) string {
	if match := regexp.MustCompile(`(?m)^` + label + `\s*:\s*(.*)$`).FindStringSubmatch(readText(t, path)); match != nil {
		return match[1]
	}
	return "unknown " + label
}

func number(t *testing.T, text string) float64 {
	t.Helper()
	value, err := strconv.ParseFloat(text, 64)
	testkit.Must(t, err)
	return value
}

func processorName(t *testing.T) string { return labelled(t, "/proc/cpuinfo", "model name") }

// backgroundLoad is how many cores are busy while the benchmark runs nothing.
func backgroundLoad(t *testing.T) float64 {
	ticks := func() (idle, all float64) {
		// The fields are user, nice, system, idle, iowait, irq, softirq and steal.
		for i, field := range strings.Fields(readText(t, "/proc/stat"))[1:9] {
			if all += number(t, field); i == 3 || i == 4 {
				idle += number(t, field)
			}
		}
		return idle, all
	}
	idleBefore, allBefore := ticks()
	time.Sleep(loadWindow)
	idle, all := ticks()
	return (1 - (idle-idleBefore)/(all-allBefore)) * float64(runtime.NumCPU())
}

// windowProcesses are a window's own process and WebKit's.
func windowProcesses(pid int) []int {
	pids := []int{pid}
	for _, info := range process.Descendants(pid) {
		pids = append(pids, info.PID)
	}
	return pids
}

// daemonProcesses are the daemon and then, if its build has one, the holder.
func daemonProcesses(t *testing.T, d *testkit.Daemon) []int {
	info, err := d.Client.Daemon(t.Context())
	testkit.Must(t, err)
	if info.HolderPID == 0 {
		return []int{info.PID}
	}
	return []int{info.PID, info.HolderPID}
}

// bytesWritten is what the processes have given the disk, which counts in whole pages.
func bytesWritten(t *testing.T, pids ...int) (total float64) {
	for _, pid := range pids {
		total += number(t, labelled(t, fmt.Sprintf("/proc/%d/io", pid), "write_bytes"))
	}
	return total
}

func wakeUpsIn(t *testing.T, span time.Duration, pids ...int) float64 {
	before := usageOf(t, pids...)
	time.Sleep(span)
	_, count := usageOf(t, pids...).since(before)
	return count
}

// megabytesHeld is the processes' proportional set size.
func megabytesHeld(t *testing.T, pids ...int) (total float64) {
	for _, pid := range pids {
		kilobytes := labelled(t, fmt.Sprintf("/proc/%d/smaps_rollup", pid), "Pss")
		total += number(t, strings.TrimSuffix(kilobytes, " kB")) * 1024 / 1e6
	}
	return total
}

// usage is what the scheduler has given to each thread.
type usage map[string]struct{ nanoseconds, wakeUps float64 }

func usageOf(t *testing.T, pids ...int) usage {
	used := usage{}
	for _, pid := range pids {
		threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
		testkit.Must(t, err)
		for _, path := range threads {
			content, _ := os.ReadFile(path) // the thread may have ended
			if fields := strings.Fields(string(content)); len(fields) == 3 {
				used[path] = struct{ nanoseconds, wakeUps float64 }{number(t, fields[0]), number(t, fields[2])}
			}
		}
	}
	if len(used) == 0 {
		t.Fatal("this kernel keeps no /proc/PID/task/TID/schedstat")
	}
	return used
}

func (u usage) since(before usage) (busy time.Duration, wakeUps float64) {
	for thread, now := range u {
		busy += time.Duration(now.nanoseconds - before[thread].nanoseconds)
		wakeUps += now.wakeUps - before[thread].wakeUps
	}
	return busy, wakeUps
}
