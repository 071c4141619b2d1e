package app

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"heed/backend/sys/loginenv"
	"heed/backend/sys/process"
)

// openerPatience is how long an opener gets to fail. One that still runs has become the browser.
const openerPatience = 2 * time.Second

// openLink runs the desktop's opener itself, since Wails refuses ordinary addresses that hold ~ or ( ).
func openLink(address string, environ []string) error {
	if err := checkLink(address); err != nil {
		return err
	}
	program, err := loginenv.LookPath(environ, linkOpener)
	if err != nil {
		return fmt.Errorf("cannot open links without %s: %w", linkOpener, err)
	}
	opener := process.Detached(context.Background(), program, address)
	opener.Env = environ
	if err := opener.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- opener.Wait() }()
	select {
	case err = <-ended:
	case <-time.After(openerPatience):
	}
	if err != nil {
		return fmt.Errorf("%s could not open the link (%w): is a default browser set?", linkOpener, err)
	}
	return nil
}

func checkLink(address string) error {
	link, err := url.Parse(address)
	if err != nil {
		return fmt.Errorf("not a valid link: %w", err)
	}
	isWeb := link.Scheme == "http" || link.Scheme == "https"
	if (isWeb && link.Host != "") || link.Scheme == "mailto" {
		return nil
	}
	return errors.New("only http, https and mailto links are opened")
}
