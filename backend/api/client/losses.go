package client

import (
	"errors"
	"net/http"
	"net/url"
)

// IsChanged reports whether an action was refused because its account is no longer the confirmed one.
func IsChanged(err error) bool {
	refused, ok := errors.AsType[*Error](err)
	return ok && refused.Status == http.StatusPreconditionFailed
}

// confirmed is the query that ties an action to an account.
func confirmed(token string) string { return "?confirmed=" + url.QueryEscape(token) }
