package process

import (
	"os"
	"strings"
)

// statNice is the position of the nice value in /proc/PID/stat.
const statNice = 16

// Confinement describes what a launcher can restrict without staying as a process: namespaces,
// root folder, user, privileges, filters and priority. It is only good for comparing with
// another's, and is empty where the system does not tell. ControlGroups is the rest of the picture.
func Confinement(pid int) string {
	fields, statErr := readStat(pid)
	status, err := os.ReadFile(procPath(pid, "status"))
	if statErr != nil || err != nil {
		return ""
	}
	facts := []string{fields[statNice]}
	for name := range strings.FieldsSeq("root ns/mnt ns/net ns/pid ns/user ns/ipc ns/uts") {
		target, err := os.Readlink(procPath(pid, name))
		if err != nil {
			return ""
		}
		facts = append(facts, target)
	}
	label, _ := os.ReadFile(procPath(pid, "attr/current"))
	facts = append(facts, string(label))
	for line := range strings.Lines(string(status)) {
		switch name, _, _ := strings.Cut(line, ":"); name {
		case "Uid", "Gid", "Groups", "CapEff", "CapBnd", "NoNewPrivs", "Seccomp", "Seccomp_filters", "Cpus_allowed":
			facts = append(facts, line)
		}
	}
	return strings.Join(facts, "\n")
}

// ControlGroups has a line for each group that a process is in, such as "0::/user.slice". It is empty for one that is gone.
func ControlGroups(pid int) string {
	content, _ := os.ReadFile(procPath(pid, "cgroup"))
	return string(content)
}
