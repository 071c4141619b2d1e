package notify

import (
	"testing"

	"heed/backend/api"
)

func TestABannerLeadsWithTheRequestAndNamesTheRepository(t *testing.T) {
	terminal := api.Terminal{Title: "fix login", AgentName: "Claude Code", Repository: "shop", Brief: "Which colour?"}
	terminal.Detail = "answer: Which colour?"
	got := compose(terminal, api.AttentionNeedsInput, false)
	if got.banner.Title != "fix login · shop" || got.banner.Body != "Which colour?\nClaude Code needs input" {
		t.Errorf("the banner is %q, %q", got.banner.Title, got.banner.Body)
	}
	if got.Title != "fix login" || got.Body != "Claude Code needs input: Which colour?" || got.Repository != "shop" {
		t.Errorf("a script gets %+v", got.Notification)
	}
}
