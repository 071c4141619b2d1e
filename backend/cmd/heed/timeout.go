package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"heed/backend/api/client"
)

// timeout is a flag that takes a duration, or a bare number of seconds as timeout(1) does.
type timeout struct{ time.Duration }

func timeoutFlag(command *cobra.Command) *timeout {
	value := &timeout{}
	command.Flags().Var(value, "timeout", "give up with exit code 124 after this long, such as 90s or 10m")
	return value
}

func (*timeout) Type() string { return "duration" }

func (t *timeout) Set(text string) (err error) {
	if _, notANumber := strconv.ParseFloat(text, 64); notANumber == nil {
		text += "s"
	}
	if t.Duration, err = time.ParseDuration(text); err != nil || t.Duration < 0 {
		return errors.New("give a length of time, such as 90s or 10m")
	}
	return nil
}

// bound makes a verb give up at the time-out, if one was given.
func (t *timeout) bound(run verb) verb {
	return func(ctx context.Context, daemon *client.Client, args []string) error {
		if t.Duration > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, t.Duration)
			defer cancel()
		}
		err := run(ctx, daemon, args)
		if errors.Is(err, context.DeadlineExceeded) {
			fmt.Fprintf(os.Stderr, "heed: timed out after %v\n", t.Duration)
			return exitTimedOut
		}
		return err
	}
}
