package client

import (
	"context"
	"errors"
	"time"
)

const (
	// maxAttempts ends a request that is itself why the daemon hangs up.
	maxAttempts = 8
	// firstPause is short, since the socket stays open from one daemon to the next, and a connection simply waits there.
	firstPause = 2 * time.Millisecond
)

// cutOffError marks a request that a restart or a crash left without its answer. It may have been carried out.
type cutOffError struct{ error }

func (e cutOffError) Unwrap() error { return e.error }

func isCutOff(err error) bool {
	_, is := errors.AsType[cutOffError](err)
	return is
}

// repeat makes a request that changes nothing, and makes it again if it is cut off.
func repeat(ctx context.Context, request func() error) error {
	pause := firstPause
	for attempt := 1; ; attempt++ {
		err := request()
		if !isCutOff(err) || attempt == maxAttempts {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
			pause *= 2
		}
	}
}

// persist is repeat for a request that may last through any number of restarts.
func persist(ctx context.Context, request func() error) error {
	for {
		if err := repeat(ctx, request); !isCutOff(err) {
			return err
		}
	}
}
