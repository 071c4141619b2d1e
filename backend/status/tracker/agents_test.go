package tracker_test

import (
	"heed/backend/status/agent"
	"heed/backend/status/tracker"
)

func init() {
	for _, provider := range agent.All() {
		tracker.AgentRules[provider.ID] = provider.Rules
	}
}
