package review

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"heed/backend/api/apierr"
	"heed/backend/sys/git"
)

// requestPatience is how long a client waits for git. The work goes on, so asking again may succeed.
const requestPatience = 30 * time.Second

func within(ctx context.Context, patience time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, patience,
		apierr.Conflict("git has not finished after %v: the checkout is very large, or a folder in it does not answer", patience))
}

// patientContext is for work that nobody waits for.
func (s *Service) patientContext() (context.Context, context.CancelFunc) {
	return within(s.life, gitPatience)
}

// refuse puts a failure in the user's terms, and gives it a status if it has none.
func refuse(err error) error {
	if tooMany, is := errors.AsType[git.TooManyFilesError](err); is {
		return apierr.New(http.StatusUnprocessableEntity, "the diff has %d files, which is over the limit of %d", tooMany.Files, git.MaxDiffFiles)
	}
	if err != nil && apierr.Status(err) == http.StatusInternalServerError {
		return apierr.Conflict("%w", err)
	}
	return err
}

func cannotTake(root string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot take a snapshot of %s: %w", root, refuse(err))
}

// cannotCompare also has the snapshotters start afresh if an object is missing, since their indexes may name it.
func (s *Service) cannotCompare(err error) error {
	if !git.IsLost(err) {
		return refuse(err)
	}
	s.startAfresh()
	return apierr.New(http.StatusGone, "part of this diff is no longer in the repository, as after `git gc` has pruned rewritten commits (%w)", err)
}
