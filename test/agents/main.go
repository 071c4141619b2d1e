package agents

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// stageVariable tells a test binary how far into the namespace it is.
const stageVariable = "HEED_TEST_STAGE"

const (
	stageEntering = "entering"
	stageInside   = "inside"
)

// Main is the TestMain of a package whose tests run the given agents. It
// installs those that AGENT selects, the newest releases if LATEST is 1, and
// runs the tests again in a network namespace that has only loopback. It
// returns only in there.
func Main(m *testing.M, agents ...Agent) {
	var code int
	var err error
	switch os.Getenv(stageVariable) {
	case stageInside:
		if err = checkOnlyLoopback(); err == nil {
			m.Run()
			return
		}
	case stageEntering:
		err = finishEntering()
	default:
		if err = prepare(agents); err == nil {
			code, err = runIsolated()
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func checkOnlyLoopback() error {
	interfaces, err := net.Interfaces()
	for _, found := range interfaces {
		if found.Flags&net.FlagUp != 0 && found.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("real agents must not have a network, and %s is up", found.Name)
		}
	}
	return err
}

// prepare does all that needs the network.
func prepare(agents []Agent) error {
	var ids []string
	for _, agent := range All() {
		ids = append(ids, agent.ID)
	}
	if err := CheckList("AGENT", ids); err != nil {
		return err
	}
	// Listing the packages downloads the modules that building heed needs.
	if output, err := exec.CommandContext(context.Background(), "go", "list", "-deps", "heed/backend/cmd/heed").CombinedOutput(); err != nil {
		return fmt.Errorf("fetching heed's modules: %w\n%s", err, output)
	}
	wanted := []Agent{node()}
	for _, agent := range agents {
		if agent.Selected() {
			wanted = append(wanted, agent.withCompanion()...)
		}
	}
	for _, agent := range wanted {
		if err := agent.install(); err != nil {
			return err
		}
	}
	return nil
}

// CheckList refuses a variable for Listed that names something unknown, which would otherwise pass by running nothing.
func CheckList(variable string, known []string) error {
	for name := range strings.FieldsFuncSeq(os.Getenv(variable), func(r rune) bool { return r == ',' }) {
		if !slices.Contains(known, name) {
			return fmt.Errorf("%s names %q, which is none of: %s", variable, name, strings.Join(known, ", "))
		}
	}
	return nil
}
