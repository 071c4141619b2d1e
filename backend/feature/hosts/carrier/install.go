package carrier

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"heed/backend/api"
)

// copyChunk is how much is sent between two reports of progress.
const copyChunk = 256 << 10

// The names that uname has for the systems and processors that Heed is built for.
var (
	systems    = map[string]string{"Linux": "linux", "Darwin": "darwin"}
	processors = map[string]string{"x86_64": "amd64", "amd64": "amd64", "aarch64": "arm64", "arm64": "arm64"}
)

// ProgramFor finds the heed for a host's system: own itself, or one that was installed with it.
func (c *Carrier) ProgramFor(probe Probe, own string) (string, error) {
	system, processor, _ := strings.Cut(probe.System, " ")
	goos, goarch := systems[system], processors[processor]
	if goos == runtime.GOOS && goarch == runtime.GOARCH {
		return own, nil
	}
	if goos == "darwin" {
		return "", Fail(api.HostError, "%s is a Mac, for which this Heed carries no program. Install Heed there, and connect again", c.options.Name)
	}
	if goos == "" || goarch == "" {
		return "", Fail(api.HostError, "%s runs %q, which is not supported. A host needs Linux on amd64 or arm64", c.options.Name, probe.System)
	}
	name := "heed-" + goos + "-" + goarch
	for _, folder := range []string{".", "../lib/heed"} {
		path := filepath.Join(filepath.Dir(own), folder, name)
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
	}
	return "", Fail(api.HostError, "%s needs the program %s, which is not beside %s. Install Heed from a package, or run `make host-programs` in its source",
		c.options.Name, name, own)
}

// Install copies a program under a temporary name, checks it there, and renames it to the probe's Copy.
func (c *Carrier) Install(probe Probe, program string, progress func(done, total int64)) error {
	content, err := os.ReadFile(program)
	if err != nil {
		return Fail(api.HostError, "cannot read the heed for %s: %v. Install Heed again", c.options.Name, err)
	}
	c.send(fmt.Sprintf("install %d %x\n", len(content), sha256.Sum256(content)))
	if err := c.expect("send", probe); err != nil {
		return err
	}
	// A host whose disk fills up says so before it has taken everything.
	go func() {
		done := 0
		for chunk := range slices.Chunk(content, copyChunk) {
			progress(int64(done), int64(len(content)))
			if _, err := c.in.Write(chunk); err != nil {
				return
			}
			done += len(chunk)
			c.progressed()
		}
	}()
	return c.expect("installed", probe)
}

func (c *Carrier) expect(wanted string, probe Probe) error {
	word, problem, err := c.nextAnswer()
	if err != nil || word == wanted {
		return err
	}
	name, folder := c.options.Name, filepath.Dir(probe.Copy)
	const elsewhere = "or set XDG_DATA_HOME there to another place"
	said := quote(name, []string{problem})
	switch word {
	case "unwritable":
		return Fail(api.HostError, "cannot write to %s on %s: the disk is full or may not be written. Make room, %s%s", folder, name, elsewhere, said)
	case "unrunnable":
		return Fail(api.HostError, "programs cannot run from %s on %s, as on a disk that is mounted noexec. Install Heed on its PATH, %s%s",
			folder, name, elsewhere, said)
	case "unchecked":
		return Fail(api.HostError, "the copy of heed on %s cannot be checked. Install sha256sum or shasum there", name)
	case "damaged":
		return Fail(api.HostError, "heed did not arrive whole on %s, and was not installed. Check that %s passes every byte on, with no terminal between", name, c.program)
	}
	return c.unexpected()
}
