package carrier

import (
	"bufio"
	"cmp"
	_ "embed"
	"errors"
	"io"
	"strings"

	"heed/backend/api"
	"heed/backend/sys/text"
)

//go:embed probe.sh
var probeScript string

var errEndless = errors.New("too much came before the fence")

// Probe is what a host says of itself. Its text is plain.
type Probe struct {
	// System is as from `uname -sm`.
	System string
	// Copy is where Install puts heed.
	Copy string
	// IsUsable is set if the host has a heed that can be the far end of a link, with these capabilities.
	IsUsable     bool
	Capabilities []api.Capability
	// OldVersion is that of a heed that cannot, if there is one.
	OldVersion string
}

// Probe waits for the login, and looks at the host. Install or Link follows.
func (c *Carrier) Probe() (probe Probe, err error) {
	c.send("fence=" + c.fence + "\n" + probeScript)
	const maxAnswers = 16
	for range maxAnswers {
		word, rest, err := c.nextAnswer()
		if err != nil {
			return probe, err
		}
		switch word {
		case "system":
			probe.System = rest
		case "copy":
			probe.Copy = rest
		case "old":
			probe.OldVersion = strings.TrimPrefix(rest, "heed version ")
		case "usable":
			probe.IsUsable = true
			for capability := range strings.FieldsSeq(rest) {
				probe.Capabilities = append(probe.Capabilities, api.Capability(capability))
			}
		case "probed":
			return probe, nil
		}
	}
	return probe, c.unexpected()
}

// Link starts the relay, which starts the host's daemon if none runs.
func (c *Carrier) Link() error {
	c.send("link\n")
	word, _, err := c.nextAnswer()
	switch {
	case err != nil && c.life.Err() == nil:
		return Fail(api.HostConnecting, "Heed did not start on %s%s", c.options.Name, quote(c.options.Name, c.stderr.last()))
	case err != nil:
		return err
	case word != "linked":
		return c.unexpected()
	}
	c.change(func() { c.isLinked = true })
	return nil
}

// send leaves a failure to the next read, which can tell why.
func (c *Carrier) send(lines string) { _, _ = c.in.WriteString(lines) }

func (c *Carrier) nextAnswer() (word, rest string, err error) {
	word, rest, err = readFenced(c.out, c.fence, func(line string) { c.lastSkipped = cmp.Or(text.Line(line, lineLength), c.lastSkipped) })
	switch {
	case errors.Is(err, errEndless):
		return "", "", endless(c.options.Name)
	case err != nil:
		return "", "", c.ended()
	}
	c.progressed()
	return word, rest, nil
}

func (c *Carrier) unexpected() error {
	return Fail(api.HostError, "%s sent data that is not Heed's, and was cut off. Check what its shell's start-up files print", c.options.Name)
}

// readFenced skips to the next line that starts with the fence, and reads nothing after that line.
func readFenced(reader *bufio.Reader, fence string, skip func(line string)) (word, rest string, err error) {
	for skipped := 0; skipped < maxNoise; {
		line, err := reader.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return "", "", io.ErrUnexpectedEOF
		}
		if answer, isFenced := strings.CutPrefix(string(line), fence+" "); isFenced {
			word, rest, _ = strings.Cut(text.Line(answer, lineLength), " ")
			return word, rest, nil
		}
		skip(string(line))
		skipped += len(line)
	}
	return "", "", errEndless
}
