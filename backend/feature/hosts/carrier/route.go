package carrier

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/kballard/go-shellquote"

	"heed/backend/api"
	"heed/backend/sys/loginenv"
)

// shellLine reads the same in every login shell, and holds nothing that the user gave. The probe follows on standard input.
const shellLine = "exec /bin/sh"

// destinationForm leaves out all that a shell would act on, since ssh puts a destination's parts into ProxyCommand lines.
const destinationForm = `^[\pL\pN_\[][\pL\pN_.:@%+/\[\]-]*$`

// Route is the way to a host: ssh to Destination, or else the command Via.
type Route struct {
	Destination string `json:"destination,omitempty"`
	Via         string `json:"via,omitempty"`
}

// Check refuses a route that cannot work, or whose destination could pass for something else.
func (r Route) Check() error {
	if r.Via != "" {
		if r.Destination != "" {
			return errors.New("give a destination or a command to go by, not both: the command names its own destination")
		}
		_, err := r.viaWords()
		return err
	}
	if !regexp.MustCompile(destinationForm).MatchString(r.Destination) || strings.Contains(r.Destination, "@-") || strings.Contains(r.Destination, "/-") {
		return fmt.Errorf("%q is not a destination: give a name from ~/.ssh/config, user@host or ssh://user@host:port. "+
			"Options belong in ~/.ssh/config", r.Destination)
	}
	return nil
}

func (r Route) viaWords() ([]string, error) {
	words, err := shellquote.Split(r.Via)
	if err == nil && len(words) == 0 {
		err = errors.New("it is empty")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the command %q: %w", r.Via, err)
	}
	return words, nil
}

// argv starts with the path of the program.
func (r Route) argv(environ []string, mayAsk bool) ([]string, error) {
	if err := r.Check(); err != nil {
		return nil, Fail(api.HostError, "%v", err)
	}
	words, fix := r.sshWords(mayAsk), "Install the OpenSSH client (openssh-client on Debian and Ubuntu)"
	if r.Via != "" {
		words, _ = r.viaWords()
		fix = "Install it, or add the host again with the right command"
	}
	path, err := loginenv.LookPath(environ, loginenv.ExpandHome(environ, words[0]))
	if err != nil {
		return nil, Fail(api.HostError, "cannot run %s: %v. %s", words[0], err, fix)
	}
	return append(append([]string{path}, words[1:]...), shellLine), nil
}

// sshWords override only what the user's config may mean for their own logins, and what would break or outlive a link.
func (r Route) sshWords(mayAsk bool) []string {
	words := []string{
		"ssh", "-T", "-x",
		"-o", "RemoteCommand=none",
		"-o", "ClearAllForwardings=yes",
		"-o", "ControlMaster=no", // ending a master would end the user's other sessions; one of theirs is still used
		"-o", "LogLevel=INFO", // a quiet ssh does not say that a login was refused, which would then be repeated
	}
	if !mayAsk {
		words = append(words, "-o", "BatchMode=yes")
	}
	return append(words, "--", r.Destination)
}
