package client

import (
	"context"
	"net/http"

	"heed/backend/api"
)

// ImportTheme makes a Ghostty theme the dark or the light palette. A config that names two themes sets both.
func (c *Client) ImportTheme(ctx context.Context, request api.ThemeImport) ([]api.ImportedTheme, error) {
	return fetch[[]api.ImportedTheme](ctx, c, http.MethodPost, "/api/themes/import", request)
}
