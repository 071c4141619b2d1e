package doctor

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/status/hooks"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/lookup"
	"heed/backend/sys/process"
)

const (
	// trialTimeout is far more than an agent takes to run one command.
	trialTimeout = 15 * time.Second
	// refusal starts the error of a heed that was kept from the daemon, as opposed to one that never ran.
	refusal = "cannot reach the Heed daemon"

	whatItGrants = "That lets it read and type into all your terminals, and run any command in a new one, with no sandbox."
)

// checkSandboxes has a check for each config folder of an agent that runs its commands in a sandbox.
func (d Doctor) checkSandboxes(ctx context.Context, statuses []api.HookStatus, socket string) (checks []api.Check) {
	login := loginenv.With(d.Terminals.Environment.Login(), map[string]string{"HEED_SOCKET": socket})
	for _, status := range statuses {
		provider := agent.ByID(status.Agent)
		program, err := loginenv.LookPath(login, provider.Command)
		if provider.Sandbox == nil || err != nil || status.Folder == "" {
			continue
		}
		try := func(folder string, environ []string) {
			if lookup.Hangs(folder) {
				return // The check of its hooks says so.
			}
			run := trialRun{program: program, environ: environ, cli: d.Terminals.Environment.CLI}
			results, err := provider.Sandbox(agent.SandboxTrial{
				Folder: folder, Projects: d.projectsOf(provider, folder), Socket: socket,
				Run:     func(args ...string) ([]byte, error) { return run.output(ctx, args...) },
				Reaches: func(args ...string) (bool, error) { return run.reaches(ctx, args) },
			})
			checks = append(checks, wordSandbox(status.Name+" sandbox", results, err)...)
		}
		try(status.Folder, login)
		for _, further := range status.FurtherFolders() {
			if _, err := lookup.Stat(further.Folder); err == nil {
				try(further.Folder, pointAt(login, provider.Install, further.Folder))
			}
		}
	}
	if !d.Settings().EnableAgentSkill {
		makeNotes(checks)
	}
	return checks
}

// makeNotes spares a user who has not asked for delegation a failure that only a weaker sandbox would end.
func makeNotes(checks []api.Check) {
	for at, check := range checks {
		checks[at].OK, checks[at].Note = true, !check.OK
	}
}

func wordSandbox(name string, results []agent.SandboxResult, err error) (checks []api.Check) {
	if err != nil {
		return []api.Check{failed(name, "It could not be tried: %.600v.", err)}
	}
	for _, result := range results {
		if result.Fix == "" {
			checks = append(checks, passed(name, "%s", result.Finding))
			continue
		}
		checks = append(checks, failed(name, "%s That matters only if it is to start or message other agents; its dot is not affected. To allow that, %s. %s",
			result.Finding, result.Fix, whatItGrants))
	}
	return checks
}

// pointAt sets the agent's own variable, so that it uses folder.
func pointAt(environ []string, target hooks.Target, folder string) []string {
	own := target.Folders[0]
	return loginenv.With(environ, map[string]string{own.Variable: strings.TrimSuffix(folder, "/"+own.Below)})
}

// projectsOf lists where the agent is running with a config folder.
func (d Doctor) projectsOf(provider *agent.Provider, folder string) (projects []string) {
	for _, entry := range d.Terminals.Entries() {
		status := entry.Monitor.Status()
		pid, cwd := status.LocalAgent()
		if status.Agent != provider || cwd == "" || slices.Contains(projects, cwd) || lookup.Hangs(cwd) {
			continue
		}
		if provider.Install.FolderUsedBy(process.Environ(pid), cwd) == folder {
			projects = append(projects, cwd)
		}
	}
	return projects
}

// trialRun runs an agent's own program.
type trialRun struct {
	program, cli string
	environ      []string
}

// output runs it in an empty folder, since a sandbox may put placeholders in the folder that it lets a command write to.
func (r trialRun) output(ctx context.Context, args ...string) ([]byte, error) {
	folder, err := os.MkdirTemp("", "heed-doctor")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	ctx, cancel := context.WithTimeout(ctx, trialTimeout)
	defer cancel()
	var complaint bytes.Buffer
	command := process.Detached(ctx, r.program, args...)
	command.Dir, command.Env, command.Stderr, command.WaitDelay = folder, r.environ, &complaint, time.Second
	output, err := command.Output()
	if err != nil {
		cause := cmp.Or(strings.Join(strings.Fields(complaint.String()), " "), cmp.Or(ctx.Err(), err).Error())
		return nil, fmt.Errorf("`%s %s` failed: %s", r.program, args[0], cause)
	}
	return output, nil
}

func (r trialRun) reaches(ctx context.Context, args []string) (bool, error) {
	_, err := r.output(ctx, append(args, r.cli, "daemon", "status")...)
	if err != nil && strings.Contains(err.Error(), refusal) {
		return false, nil
	}
	return err == nil, err
}
