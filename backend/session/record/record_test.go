package record_test

import (
	"encoding/json"
	"strings"
	"testing"

	"heed/backend/session/record"
	"heed/backend/session/resume"
)

func TestHidingSecretsLeavesTheLiveTerminalsPartsAlone(t *testing.T) {
	const key = "made-up-value-1234"
	live := record.Terminal{
		Env:          map[string]string{"MY_API_KEY": key},
		Command:      &resume.Command{Line: "deploy " + key},
		Conversation: &resume.Conversation{Argv: []string{"claude", key}},
	}
	stored, err := json.Marshal(live.WithoutSecrets())
	if err != nil || strings.Contains(string(stored), key) {
		t.Errorf("stored %s (%v)", stored, err)
	}
	kept, err := json.Marshal(live)
	if err != nil || strings.Count(string(kept), key) != 3 {
		t.Errorf("the live terminal now has %s (%v)", kept, err)
	}
}
