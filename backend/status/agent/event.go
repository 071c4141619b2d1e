package agent

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"heed/backend/api"
	"heed/backend/status/hooks"
	"heed/backend/status/tracker"
	"heed/backend/sys/lazyregexp"
)

// hookTimeout, in seconds, is well above the 500 ms in which heed hook gives up, and within Codex's cap.
const hookTimeout = 3

// Event is a hook event in Heed's terms.
type Event struct {
	tracker.Event
	// Conversation is the id that resumes the conversation, and Folder where it runs. Either may be empty.
	Conversation, Folder string
	// OwnFolder is where the agent works, if its process in front may be elsewhere, as npm's launcher of Kilo is.
	OwnFolder string
	// Fresh, on an Open, says that the conversation begins here.
	Fresh bool
	// At is when the event happened, for an agent whose hooks can overtake each other. It is zero for any other.
	At time.Time
}

// eventTable maps an agent's hook events to steps. Strings that stand for a
// payload's values are gjson paths; where spaces separate several, the first
// that has text counts.
type eventTable struct {
	// child is set in a subagent's events, to its id.
	conversation, child, turn string
	// isChild is needed where the main agent's events have an id in that place too.
	isChild condition
	// time is the event's own time, in RFC 3339.
	time string
	// A request is paired with its answer by its own id, or else by its tool's name.
	request, tool string
	// ownFolder gives Event.OwnFolder.
	ownFolder string
	// tasks is the list of background tasks in a Finish.
	tasks string
	// fresh tells a new conversation from a resumed one.
	fresh condition
	// promptMarkup matches what the agent adds to a prompt for its model, and the user never wrote.
	promptMarkup lazyregexp.Pattern
	// saved is set where a shared server's events hold no prompt, and reads what the server has saved instead.
	saved func(environ []string, conversation string) (Saved, bool)
	// rules are tried in order. Only the events that they name are installed.
	rules []eventRule
}

type eventRule struct {
	event string
	when  condition
	step  tracker.Step
	text  string
}

// A nil condition always holds.
type condition func(payload gjson.Result) bool

// is holds when a value is one of several words.
func is(path, words string) condition {
	return func(payload gjson.Result) bool { return listed(words, payload.Get(path).String()) }
}

// begins holds when a value starts with one of several texts.
func begins(path string, prefixes ...string) condition {
	return func(payload gjson.Result) bool {
		value := payload.Get(path).String()
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(value, prefix) })
	}
}

// firstText copies the text, so that a large payload is not kept alive by it.
func firstText(payload gjson.Result, paths string) string {
	for path := range strings.FieldsSeq(paths) {
		if value := payload.Get(path); value.Type == gjson.String && value.Str != "" {
			return strings.Clone(value.Str)
		}
	}
	return ""
}

// ReadEvent reports what a hook event means, if anything. Without a payload of
// valid JSON, only the event's name counts.
func (p *Provider) ReadEvent(name string, data []byte) (Event, bool) {
	var payload gjson.Result
	if json.Valid(data) {
		payload = gjson.ParseBytes(data)
	}
	table := p.events
	at := slices.IndexFunc(table.rules, func(rule eventRule) bool {
		return rule.event == name && (rule.when == nil || rule.when(payload))
	})
	if at < 0 || table.rules[at].step == ignored {
		return Event{}, false
	}
	rule := table.rules[at]
	event := Event{
		Event: tracker.Event{
			Step: rule.step, Text: firstText(payload, rule.text), Subject: firstText(payload, table.request),
			Child: firstText(payload, table.child), Turn: firstText(payload, table.turn),
		},
		Folder: firstText(payload, "cwd"), OwnFolder: firstText(payload, table.ownFolder),
		Fresh: rule.step == tracker.Open && table.fresh(payload),
	}
	if rule.step == tracker.Submit && table.promptMarkup != nil {
		event.Text = table.promptMarkup().ReplaceAllString(event.Text, "")
	}
	if table.isChild != nil && !table.isChild(payload) {
		event.Child = ""
	}
	event.At, _ = time.Parse(time.RFC3339, firstText(payload, table.time))
	if id := firstText(payload, table.conversation); ValidConversationID(id) {
		event.Conversation = id
	}
	if tool := firstText(payload, table.tool); tool != "" {
		event.Subject = cmp.Or(event.Subject, event.Child+"/"+tool)
		event.Text = describeTool(rule.step, tool, event.Text)
	}
	if rule.step == tracker.Finish && table.tasks != "" {
		event.Children = runningSubagents(payload.Get(table.tasks))
	}
	return event, true
}

// Saved is what a shared server has saved of a conversation that a terminal shows.
type Saved struct {
	// Text is the conversation's latest message.
	Text   string
	Folder string
}

// ReadsSaved reports whether only ReadSaved can tell which terminal a shared server's event is for.
func (p *Provider) ReadsSaved() bool { return p.events.saved != nil }

// ReadSaved looks a conversation up in the files of the shared server that has the given environment.
func (p *Provider) ReadSaved(environ []string, conversation string) (Saved, bool) {
	if !p.ReadsSaved() || !ValidConversationID(conversation) {
		return Saved{}, false
	}
	return p.events.saved(environ, conversation)
}

// ignored is the step of a rule that only keeps later rules from applying.
const ignored tracker.Step = 0

func describeTool(step tracker.Step, tool, text string) string {
	switch {
	case step != tracker.Ask && step != tracker.Work, strings.HasSuffix(text, "?"):
		return text
	case text == "":
		return tool
	}
	return tool + ": " + text
}

// runningSubagents leaves out background shells, which alone keep no tab working.
func runningSubagents(tasks gjson.Result) []string {
	if !tasks.IsArray() {
		return nil
	}
	ids := []string{}
	for _, task := range tasks.Array() {
		isSubagent := task.Get("type").String() == "subagent" || task.Get("agent_type").Exists()
		if isSubagent && task.Get("status").String() == "running" {
			ids = append(ids, firstText(task, "id"))
		}
	}
	return ids
}

// PlainState is an event in the three words of OSC 7770, for a hook that cannot reach the socket.
func (p *Provider) PlainState(name string, payload []byte) (api.PlainState, bool) {
	event, ok := p.ReadEvent(name, payload)
	switch step := event.Step; {
	case !ok:
	case step == tracker.Ask || step == tracker.Remind:
		return api.PlainAwaiting, true
	case step == tracker.Answered:
		return api.PlainBusy, true
	case event.Child != "" || len(event.Children) > 0:
	case step == tracker.Submit || step == tracker.Work:
		return api.PlainBusy, true
	case step == tracker.Finish || step == tracker.Fail || step == tracker.Interrupt || step == tracker.Rest:
		return api.PlainIdle, true
	}
	return "", false
}

// entries returns one hook for each event that the table uses, with a template's other fields.
func (table eventTable) entries(agentID string, template hooks.Entry) []hooks.Entry {
	var entries []hooks.Entry
	for _, rule := range table.rules {
		if !slices.ContainsFunc(entries, func(entry hooks.Entry) bool { return entry.Event == rule.event }) {
			template.Event, template.Command = rule.event, hooks.Command(agentID, rule.event)
			entries = append(entries, template)
		}
	}
	return entries
}

// toolInput finds the most telling part of a tool call, in the payloads that follow Claude Code's.
const toolInput = "tool_input.questions.0.question tool_input.command tool_input.file_path tool_input.url tool_input.description"
