package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/status/agent"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/store"
)

func hooksAddCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "add AGENT FOLDER",
		Short:   "Install hooks in a further config folder too, such as a second account's",
		Long:    "List a further config folder in the setting hookFolders. It gets the hooks and the skill while they are enabled.",
		Example: "  heed hooks add claude ~/.claude-work",
		Args:    cobra.ExactArgs(2),
		RunE:    withFolder(addFolder),
	}
}

func hooksRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "remove AGENT FOLDER",
		Short:   "Remove hooks from a further config folder, and offer them there no more",
		Example: "  heed hooks remove claude ~/.claude-work",
		Args:    cobra.ExactArgs(2),
		RunE:    withFolder(removeFolder),
	}
}

// folderRequest is the folder that a command names, and how things stand before it.
type folderRequest struct {
	daemon   *client.Client
	settings api.Settings
	status   api.HookStatus
	folder   string
}

func withFolder(run func(context.Context, folderRequest) error) func(*cobra.Command, []string) error {
	return withDaemon(func(ctx context.Context, daemon *client.Client, args []string) (err error) {
		r := folderRequest{daemon: daemon}
		if r.settings, err = daemon.Settings(ctx); err != nil {
			return err
		}
		if r.status, err = hookStatusOf(ctx, daemon, args[0]); err != nil {
			return err
		}
		if r.folder, err = configFolder(args[0], args[1]); err != nil {
			return err
		}
		if store.Resolve(r.folder) == store.Resolve(r.status.Folder) {
			return fmt.Errorf("%s is the usual folder of %s, which `heed hooks enable` and `heed hooks disable` look after", r.folder, r.status.Name)
		}
		return run(ctx, r)
	})
}

func hookStatusOf(ctx context.Context, daemon *client.Client, id string) (api.HookStatus, error) {
	statuses, err := daemon.Hooks(ctx)
	if err != nil {
		return api.HookStatus{}, err
	}
	var known []string
	for _, status := range statuses {
		if status.Agent == id {
			return status, nil
		}
		known = append(known, status.Agent)
	}
	return api.HookStatus{}, usagef("%q is no agent's id: use %s", id, strings.Join(known, ", "))
}

func configFolder(id, written string) (string, error) {
	if written == "" {
		return "", usagef("the folder's name is empty")
	}
	folder, err := filepath.Abs(loginenv.ExpandHome(os.Environ(), written))
	if provider := agent.ByID(id); provider != nil {
		folder = provider.Install.ConfigFolder(folder)
	}
	return folder, err
}

// in finds the folder among an agent's further ones, by whichever link it was named.
func (r folderRequest) in(status api.HookStatus) (api.HookFolder, bool) {
	for _, known := range status.FurtherFolders() {
		if store.Resolve(known.Folder) == store.Resolve(r.folder) {
			return known, true
		}
	}
	return api.HookFolder{Folder: r.folder}, false
}

func addFolder(ctx context.Context, r folderRequest) error {
	if info, err := os.Stat(r.folder); err != nil || !info.IsDir() {
		return fmt.Errorf("there is no folder %s", r.folder)
	}
	items := r.settings.HookFolders
	if known, _ := r.in(r.status); known.Item == "" {
		items = append(items, api.HookFolderItem(r.status.Agent, r.folder))
	}
	after, err := r.change(ctx, map[string]any{"hookFolders": items})
	if err != nil {
		return err
	}
	if after.Item == "" {
		return fmt.Errorf("%s was not added, since something else changed hookFolders at the same moment; try again", r.folder)
	}
	row := installRow{Agent: r.status.Agent, Name: r.status.Name, InstallStatus: after.Hooks, Note: after.Note}
	switch {
	case !r.settings.EnableTerminalAgentHooks:
		row.Note = "Hooks are off. `heed hooks enable` installs them."
	case slices.Contains(r.settings.HooksExcept, r.status.Agent):
		row.Note = "The setting hooksExcept leaves this agent out."
	}
	printInstalls([]installRow{row})
	return r.failures(after)
}

func removeFolder(ctx context.Context, r folderRequest) error {
	known, isKnown := r.in(r.status)
	if _, err := os.Stat(r.folder); err != nil && !isKnown {
		return fmt.Errorf("there is no folder %s; `heed hooks status` lists those that Heed knows", r.folder)
	}
	// The folder may be listed more than once, in different spellings.
	items := slices.DeleteFunc(r.settings.HookFolders, func(item string) bool {
		id, written, _ := strings.Cut(item, ":")
		folder, _ := configFolder(id, written)
		return item == known.Item || id == r.status.Agent && store.Resolve(folder) == store.Resolve(r.folder)
	})
	hints := r.settings.DismissedHints
	if hint := api.HookFolderHint(r.status.Agent, known.Folder); !slices.Contains(hints, hint) {
		hints = append(hints, hint)
	}
	after, err := r.change(ctx, map[string]any{"hookFolders": items, "dismissedHints": hints})
	switch {
	case err != nil:
		return err
	case after.Hooks.FoundIn == "" && after.Skill.FoundIn == "":
		return nil
	case after.Hooks.FoundIn != "" && after.Hooks.Status != api.HookError:
		return fmt.Errorf("%s still holds Heed's hooks: it is a link to a file that keeps them, or a copy of one. "+
			"To clear a copy, add its folder first", after.Hooks.FoundIn)
	}
	return r.failures(after)
}

// change sets the settings, and tells how the folder stands once that has taken effect.
func (r folderRequest) change(ctx context.Context, patch map[string]any) (api.HookFolder, error) {
	_, err := r.daemon.ChangeSettings(ctx, patch)
	if err == nil && r.settings.EnableTerminalAgentHooks {
		_, err = r.daemon.SyncHooks(ctx)
	}
	if err == nil && r.settings.EnableAgentSkill {
		_, err = r.daemon.SyncSkill(ctx)
	}
	if err != nil {
		return api.HookFolder{}, err
	}
	status, err := hookStatusOf(ctx, r.daemon, r.status.Agent)
	folder, _ := r.in(status)
	return folder, err
}

func (r folderRequest) failures(folder api.HookFolder) error {
	err := installRow{Name: r.status.Name, InstallStatus: folder.Hooks}.failure()
	if r.settings.EnableAgentSkill {
		return errors.Join(err, installRow{Name: r.status.Name, InstallStatus: folder.Skill}.failure())
	}
	return err
}
