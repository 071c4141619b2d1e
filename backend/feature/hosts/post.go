package hosts

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"heed/backend/api/apierr"
)

// Post calls a route of a host's daemon that has a small answer. Its failures name the host.
func (s *Service) Post(ctx context.Context, name, route string, body, result any) error {
	_, link, err := s.linkTo(name)
	if err != nil {
		return err
	}
	data, err := json.Marshal(body)
	if err != nil {
		return err
	}
	err = link.send(ctx, http.MethodPost, route, bytes.NewReader(data), result)
	switch {
	case err == nil, apierr.Status(err) == http.StatusBadGateway:
		return err
	case strings.HasPrefix(err.Error(), "this daemon has no route"):
		return apierr.New(http.StatusNotImplemented, "Heed on %s is too old for that. Update it with `heed host update %s`", name, name)
	}
	return fmt.Errorf("%s: %w", name, err)
}
