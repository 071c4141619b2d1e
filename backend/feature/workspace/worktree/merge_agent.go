package worktree

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"heed/backend/api"
	"heed/backend/feature/workspace"
	"heed/backend/sys/git"
	"heed/backend/sys/lookup"
	"heed/backend/sys/text"
)

// maxFilesForAgent is how many conflicting files a message names. The agent's own git lists them all.
const maxFilesForAgent = 50

// agentsIn lists the terminals whose agent works in a checkout, whichever workspace their tab is in.
func (s *Service) agentsIn(root string) (agents []api.Terminal) {
	for _, entry := range s.Terminals.Entries() {
		terminal := entry.Info()
		if terminal.Agent == "" || terminal.Exited {
			continue
		}
		folder, _ := entry.Monitor.Status().WorkFolder()
		folder, _ = lookup.RealPath(cmp.Or(folder, terminal.Cwd))
		if folder == "" || !git.Within(root, folder) {
			continue
		}
		// Claude Code makes its worktrees inside the checkout.
		if inner, isLinked := git.Linked(folder, nil); !isLinked || git.Within(inner.Folder, root) {
			agents = append(agents, terminal)
		}
	}
	return agents
}

// agentAtWorkIn names an agent that is in a turn in a checkout. Root is empty for a branch that none has.
func (s *Service) agentAtWorkIn(root string) (name string, found bool) {
	if root == "" {
		return "", false
	}
	for _, agent := range s.agentsIn(root) {
		if isInTurn(agent) {
			return agent.AgentName, true
		}
	}
	return "", false
}

func isInTurn(terminal api.Terminal) bool {
	return terminal.State == api.StateWorking || terminal.State == api.StateBlocked
}

// watchAgents returns a function that reports whether an agent has been in a turn in the worktree since this call.
func (s *Service) watchAgents(root string) func() bool {
	before := s.agentsIn(root)
	return func() bool {
		isSame := slices.EqualFunc(before, s.agentsIn(root), func(then, now api.Terminal) bool {
			return then.ID == now.ID && then.Turn == now.Turn && !isInTurn(now)
		})
		return !isSame || slices.ContainsFunc(before, isInTurn)
	}
}

// addAgent offers a failure to the agent that was last active in the worktree, if it is one that an agent can mend.
func (s *Service) addAgent(failure *api.MergeFailure, record workspace.Record, plan git.MergePlan) {
	agents := slices.DeleteFunc(s.agentsIn(plan.Folder), func(agent api.Terminal) bool { return agent.Headless })
	message := messageFor(*failure, plan)
	if len(agents) == 0 || message == "" {
		return
	}
	isOwn := func(agent api.Terminal) bool { return agent.WorkspaceID == record.ID }
	if slices.ContainsFunc(agents, isOwn) {
		agents = slices.DeleteFunc(agents, func(agent api.Terminal) bool { return !isOwn(agent) })
	}
	failure.AgentID = slices.MaxFunc(agents, func(a, b api.Terminal) int { return a.StateSince.Compare(b.StateSince) }).ID
	failure.ForAgent = message
}

func messageFor(failure api.MergeFailure, plan git.MergePlan) string {
	var message strings.Builder
	fmt.Fprintf(&message, "I tried to merge this worktree into %s, and that was undone. %s\n", plan.Target, failure.Summary)
	switch {
	case failure.Cause == api.MergeConflict:
		for _, file := range failure.Files[:min(len(failure.Files), maxFilesForAgent)] {
			fmt.Fprintf(&message, "\n- %s", text.Flat(file))
		}
		fmt.Fprintf(&message, "\n\nPlease commit your work, merge %s into it here, and resolve the conflicts. Leave %[1]s itself alone, and don't push.", plan.Target)
	// For any other refusal, such as a failed signature, the agent could only change the user's git settings.
	case failure.Cause == api.MergeRefused && failure.Hook != "":
		if failure.Output != "" {
			fmt.Fprintf(&message, "\nIt printed:\n\n%s\n", failure.Output)
		}
		fmt.Fprintf(&message, "\nPlease fix the cause in this worktree, without skipping or changing any hook. Leave %s itself alone, and don't push.", plan.Target)
	default:
		return ""
	}
	return text.WithoutMentions(message.String())
}
