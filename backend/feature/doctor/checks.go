package doctor

import (
	"fmt"
	"path/filepath"
	"slices"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/lookup"
	"heed/backend/sys/process"
)

func passed(name, format string, args ...any) api.Check {
	return api.Check{Name: name, OK: true, Detail: fmt.Sprintf(format, args...)}
}

func failed(name, format string, args ...any) api.Check {
	return api.Check{Name: name, Detail: fmt.Sprintf(format, args...)}
}

// checkVersion compares the running daemon with the version of the program that asks.
func checkVersion(info api.DaemonInfo, askerVersion string) api.Check {
	if askerVersion != "" && askerVersion != info.Version {
		return failed("Daemon", "It is version %s, and Heed is now %s. Run `heed daemon restart`.", info.Version, askerVersion)
	}
	return passed("Daemon", "Version %s, pid %d.", info.Version, info.PID)
}

func checkAgents(statuses []api.HookStatus, settings api.Settings) []api.Check {
	if checks := checkEachAgent(statuses, settings); len(checks) > 0 {
		return checks
	}
	return []api.Check{failed("Agents", "No known agent is on your login shell's PATH. Install one, or add its folder to PATH in your shell's start-up file.")}
}

// checkEachAgent has a check for each agent that is on the machine.
func checkEachAgent(statuses []api.HookStatus, settings api.Settings) []api.Check {
	var checks []api.Check
	for _, s := range statuses {
		if s.Status != api.HookAgentAbsent || !wantsHooks(s, settings) && s.FoundIn != "" {
			checks = append(checks, checkHooks(s, settings))
		}
		checks = append(checks, checkFurther(s, settings)...)
	}
	return checks
}

func wantsHooks(s api.HookStatus, settings api.Settings) bool {
	return settings.EnableTerminalAgentHooks && !slices.Contains(settings.HooksExcept, s.Agent)
}

func checkHooks(s api.HookStatus, settings api.Settings) api.Check {
	switch wanted := wantsHooks(s, settings); {
	case !wanted && s.FoundIn != "":
		return leftBehind(s, settings)
	case s.Status == api.HookInstalled:
		return passed(s.Name, "Hooks are installed in %s.", s.Path)
	case !wanted:
		return passed(s.Name, "Found. Its hooks are off; `heed hooks enable` adds exact resume and details.")
	case s.Status == api.HookNeedsTrust:
		return failed(s.Name, "Its hooks wait for your trust. %s They are in %s.", s.Note, s.Path)
	case s.Status == api.HookError:
		return failed(s.Name, "%s. Mend that, then run `heed hooks enable`.", s.Error)
	}
	return failed(s.Name, "Its hooks in %s are missing or outdated. Run `heed hooks enable`.", s.Path)
}

// leftBehind words the check of an agent that still has hooks which the settings turn off.
func leftBehind(s api.HookStatus, settings api.Settings) api.Check {
	command := "heed hooks disable"
	if settings.EnableTerminalAgentHooks {
		command = "heed hooks enable" // which removes those of the agents that are left out
	}
	if s.Status == api.HookError {
		return failed(s.Name, "Its hooks are turned off, but remain: %s. Mend that, then run `%s`.", s.Error, command)
	}
	return failed(s.Name, "Its hooks are turned off, but remain in %s. Run `%s` to remove them.", s.FoundIn, command)
}

// checkEditor has a check if the settings name an editor that cannot be run.
func checkEditor(err error) []api.Check {
	if err != nil {
		return []api.Check{failed("Editor", "File links cannot open: %v. Correct the editor in the settings, or leave it empty.", err)}
	}
	return nil
}

// checkSharedServers looks at the servers that run an agent's hooks for all its terminals.
// One that did not start in a terminal of this daemon has hooks that report to nobody.
func checkSharedServers(home, socket string) []api.Check {
	var checks []api.Check
	for _, pid := range process.All() {
		info, err := process.Inspect(pid)
		launch, known := agent.Identify(info.Argv, info.Executable)
		if err != nil || !known || !launch.Server || launch.Provider.MayUseServer {
			continue
		}
		name, environ := launch.Provider.Name+" server", process.Environ(pid)
		switch {
		case loginenv.Get(environ, "HOME") != home: // another user's
		case info.Session != pid && info.Group != pid: // the private child of an editor, or of one terminal
		case loginenv.Get(environ, "HEED_SOCKET") == socket:
			checks = append(checks, passed(name, "It was started inside Heed (pid %d).", pid))
		default:
			checks = append(checks, failed(name, "It was started outside Heed, so its hooks report nothing. Quit every %s, run `kill %d`, and start the next one in Heed.", launch.Provider.Name, pid))
		}
	}
	return checks
}

// checkPath checks that the user's other terminals find this heed.
func checkPath(login []string, cli string) api.Check {
	found, err := loginenv.LookPath(login, "heed")
	if err != nil {
		return failed("PATH", "Outside Heed, your shell does not find heed. Add %s to PATH in its start-up file.", filepath.Dir(cli))
	}
	if target, _ := lookup.RealPath(found); target != cli {
		return failed("PATH", "Outside Heed, your shell finds %s, but the daemon runs %s. Remove one, or put %s first on PATH.", found, cli, filepath.Dir(cli))
	}
	return passed("PATH", "Your shell finds %s.", found)
}

// checkRenderer compares what the window draws with to what the settings ask for.
func checkRenderer(inUse, setting string) api.Check {
	switch {
	case inUse == "":
		return passed("Renderer", "No window has shown a terminal yet.")
	case inUse == "webgl":
		return passed("Renderer", "WebGL.")
	case setting == "webgl":
		return failed("Renderer", "WebGL is not available, so the window draws without it. Install your GPU's driver, or run `heed config set renderer auto`.")
	default:
		return passed("Renderer", "DOM, which needs no GPU.")
	}
}
