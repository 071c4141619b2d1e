package client

import (
	"context"
	"errors"
	"net/http"

	"heed/backend/api"
)

// HandOver replaces the daemon with the program at heedPath, an absolute path, while every terminal's programs run on.
// It returns once the next daemon answers. It needs a daemon with a HolderPID; Restart works with any.
func (c *Client) HandOver(ctx context.Context, heedPath string) error {
	if err := c.call(ctx, http.MethodPost, "/api/daemon/restart", api.RestartRequest{Program: heedPath}, nil); err != nil {
		return err
	}
	problems, err := c.Problems(ctx)
	for _, problem := range problems {
		if problem.ID == api.ProblemRestartFailed {
			return errors.New(problem.Message)
		}
	}
	return err
}
