package testkit

// ConversationID is one that an agent could have.
const ConversationID = "3c1f6f0e-8f0b-4d55-9d0a-2f7f3f6a9b11"

// FakeClaude is a script that reports the conversation id that each line names, and fails if ~/broken exists.
const FakeClaude = `#!/bin/sh
[ ! -e "$HOME/broken" ] || { echo "No conversation found"; exit 1; }
echo "started in ${PWD##*/} with: $*"
printf '\033]7501;state=idle:app=claude-code\007'
while read -r id; do
	for event in SessionStart UserPromptSubmit Stop; do echo "{\"session_id\":\"$id\",\"source\":\"clear\",\"prompt\":\"go\"}" | heed hook claude $event; done
done
`
