package process

import (
	"os"
	"strings"
)

// All lists the id of every process.
func All() []int { return numberedEntries("/proc") }

// Environ returns the environment that a process started with, or nothing for another user's.
func Environ(pid int) []string {
	data, _ := os.ReadFile(procPath(pid, "environ"))
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == 0 })
}
