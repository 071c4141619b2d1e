package typing

import (
	"testing"

	"heed/backend/session/facts"
	"heed/backend/session/prompt"
	"heed/backend/status/monitor"
)

func TestOnlyAPromptAfterTheKeysEndsARequest(t *testing.T) {
	slot := NewSlot(&facts.Terminal{})
	atPrompt := prompt.Step{Returned: true}
	request := slot.Begin(nil)
	if slot.FollowShell(atPrompt) || !slot.IsWaiting() {
		t.Fatal("the prompt that it waits for ended it")
	}
	request.stage = writing
	if slot.FollowShell(atPrompt) || slot.IsWaiting() {
		t.Fatal("a prompt that came ahead of its keys ended it")
	}
	slot.FollowOwnKeys()
	if !slot.FollowShell(atPrompt) || slot.IsBusy() {
		t.Error("it outlasted its line")
	}
}

func TestARefusalNamesTheHostOfAnAgentThatHasNoRelay(t *testing.T) {
	slot := NewSlot(&facts.Terminal{Status: monitor.Status{Remote: true, Within: "vim"}})
	if err := slot.Refusal(false); err == nil || err.Error() != "vim has the terminal" {
		t.Errorf("got %v", err)
	}
}

func TestDroppingAnOldRequestLeavesTheNewOne(t *testing.T) {
	slot := NewSlot(&facts.Terminal{})
	old := slot.Begin(nil)
	next := slot.Begin(nil)
	slot.Drop(old)
	if !slot.Holds(next) {
		t.Error("the new request is gone")
	}
}
