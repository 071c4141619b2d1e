// Package apierr marks errors that are the caller's to mend, with the HTTP status that says so.
package apierr

import (
	"errors"
	"fmt"
	"net/http"
)

// ErrRestarting refuses a request that the next daemon will take.
var ErrRestarting = New(http.StatusServiceUnavailable, "the daemon is restarting")

type refusal struct {
	error
	status int
}

func (r refusal) Unwrap() error { return r.error }

// New refuses with any status.
func New(status int, format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), status}
}

// Invalid refuses a request that is wrong in itself.
func Invalid(format string, args ...any) error { return New(http.StatusBadRequest, format, args...) }

// NotFound refuses a request for something that does not exist.
func NotFound(format string, args ...any) error { return New(http.StatusNotFound, format, args...) }

// Conflict refuses a request that the present state rules out.
func Conflict(format string, args ...any) error { return New(http.StatusConflict, format, args...) }

// Status is the HTTP status for err: 500 unless it is a refusal.
func Status(err error) int {
	if r, ok := errors.AsType[refusal](err); ok {
		return r.status
	}
	return http.StatusInternalServerError
}
