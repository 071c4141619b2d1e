package autotitle

import (
	"context"

	"heed/backend/api"
)

// ModelFor returns the model that the settings name. It calls environ, which may be slow, only for a request.
func ModelFor(settings api.Settings, environ func() []string) Model {
	return func(ctx context.Context, text string) (string, error) {
		if settings.TitleProvider == "openai" {
			return askEndpoint(ctx, environ(), settings, text)
		}
		return askClaude(ctx, environ(), settings.TitleModel, text)
	}
}
