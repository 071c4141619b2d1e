package process

import (
	"os"
	"strings"
)

// statNice is the position of the nice value in /proc/PID/stat.
const statNice = 16

// Confinement describes what a launcher can restrict without staying as a process: namespaces,
// root folder, user, privileges, filters, control group and priority. It is only good for
// comparing with another's, and is empty where the system does not tell.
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
	for _, name := range []string{"cgroup", "attr/current"} {
		content, _ := os.ReadFile(procPath(pid, name))
		facts = append(facts, string(content))
	}
	for line := range strings.Lines(string(status)) {
		switch name, _, _ := strings.Cut(line, ":"); name {
		case "Uid", "Gid", "Groups", "CapEff", "CapBnd", "NoNewPrivs", "Seccomp", "Seccomp_filters", "Cpus_allowed":
			facts = append(facts, line)
		}
	}
	return strings.Join(facts, "\n")
}
