package loss

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/sys/process"
	"heed/backend/sys/shell"
	"heed/backend/sys/text"
)

// maxCommandShown is enough to tell one command from another.
const maxCommandShown = 80

// programsOf names what runs in a terminal: what is in front, then each suspended or background job.
func programsOf(terminal Terminal, caller int) []Item {
	shown := terminal.Info()
	if shown.Exited {
		return nil
	}
	// A shell's wrapper is no more the user's work than the shell itself.
	jobs := jobsBelow(cmp.Or(terminal.WrappedShell().PID, shown.PID))
	// The group is read last, so that a listed job is either in front, in the background, or over.
	group := cmp.Or(terminal.WrappedShell().FrontGroup, terminal.ForegroundGroup())
	front := inFront(jobs, group, shown.Running)
	var items []Item
	hasWorkInFront := shown.Running
	if front != nil {
		hasWorkInFront = front.leader.PID != caller
	}
	if hasWorkInFront {
		// A loop has another process in front at each turn, and is still the same thing to the user.
		line := terminal.ShellLine()
		identity := shown.ID + " " + shown.Agent + " " + line
		if shown.Agent != "" && (shown.State == api.StateWorking || shown.State == api.StateBlocked) {
			identity += " in a turn"
		}
		items = append(items, program(describeFront(shown, front, line), identity))
	}
	for inner := front; inner != nil; inner = inner.startedFrom {
		jobs = slices.DeleteFunc(jobs, func(j *job) bool { return j == inner })
	}
	for _, j := range jobs {
		if j.hasEnded() { // a loop's last command, which was still in front when the jobs were listed
			continue
		}
		how := "in the background"
		if j.leader.Stopped {
			how = "suspended"
		}
		text := fmt.Sprintf("%s in “%s”, %s%s", commandOf(j.leader), shown.Title, how, helpersOf(j))
		items = append(items, program(text, identityOf(j.leader)))
	}
	return items
}

func identityOf(info process.Info) string { return fmt.Sprint(info.PID, info.Started.UnixMilli()) }

func program(text, identity string) Item {
	return Item{Loss: api.Loss{Kind: api.LossProgram, Text: text}, Identity: identity}
}

func describeFront(shown api.Terminal, front *job, line string) string {
	text := cmp.Or(shown.AgentName, text.Line(line, maxCommandShown))
	if text == "" && front != nil {
		text = commandOf(front.leader)
	}
	text = cmp.Or(text, shown.Program)
	if shown.Title != cmp.Or(shown.AgentName, shown.Program) {
		text += " in “" + shown.Title + "”"
	}
	text += map[api.State]string{api.StateWorking: ", working", api.StateBlocked: ", waiting for you"}[shown.State]
	if front != nil {
		text += helpersOf(front)
	}
	if provider := agent.ByID(shown.Agent); provider != nil && shown.State == api.StateWorking && worksInServer(provider) {
		text += ". Its turn may go on in its shared server, unless you interrupt it first"
	}
	return text
}

// worksInServer looks for a server where only some of an agent's releases have one.
func worksInServer(provider *agent.Provider) bool {
	return provider.WorksInServer || provider.MayUseServer && len(provider.RunningServers()) > 0
}

// commandOf gives an agent's name, or else the start of the command.
func commandOf(info process.Info) string {
	if launch, isAgent := agent.Identify(info.Argv, info.Executable); isAgent {
		return launch.Provider.Name
	}
	words := []string{nameOf(info)}
	if at := agent.ProgramIndex(info.Argv); at >= 0 && !agent.IsInteractiveShell(info.Argv) {
		words = append(words, info.Argv[at+1:]...)
	}
	return text.Line(strings.Join(words, " "), maxCommandShown)
}

func nameOf(info process.Info) string {
	if at := agent.ProgramIndex(info.Argv); at >= 0 {
		return agent.ProgramName(info.Argv[at])
	}
	return fmt.Sprint("process ", info.PID)
}

// helpersOf names what a job has started, such as an agent's development server.
func helpersOf(j *job) string {
	var names []string
	for _, member := range j.members {
		if name := nameOf(member); name != nameOf(j.leader) && !shell.Is(name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return " (with " + strings.Join(names, ", ") + ")"
}
