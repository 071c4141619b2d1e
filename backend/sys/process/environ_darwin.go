package process

import (
	"strings"

	"golang.org/x/sys/unix"
)

// All lists the id of every process.
func All() []int {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	pids := make([]int, len(all))
	for i := range all {
		pids[i] = int(all[i].Proc.P_pid)
	}
	return pids
}

// Environ returns the environment that a process started with, or nothing for another user's.
// The system gives it behind the arguments, which come along.
func Environ(pid int) []string {
	data, _ := unix.SysctlRaw("kern.procargs2", pid)
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == 0 })
}
