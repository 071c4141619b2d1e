package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"heed/backend/api/client"
)

func daemonRestart() *cobra.Command {
	command := &cobra.Command{
		Use: "restart", Short: "Replace the daemon, as after an update, and resume the agents", Args: cobra.NoArgs,
		Long: "Replace the daemon with this version of Heed. That ends every terminal's programs, so it lists them and asks first.\n" +
			"The tabs then come back with new shells, and the agents resume their conversations.",
	}
	yes := command.Flags().BoolP("yes", "y", false, "do not ask")
	command.RunE = withDaemon(func(ctx context.Context, daemon *client.Client, _ []string) error {
		terminals, err := daemon.Terminals(ctx)
		if err != nil {
			return err
		}
		var rows [][]string
		for _, t := range terminals {
			if t.Running {
				rows = append(rows, []string{t.ID, t.Title, cmp.Or(t.AgentName, t.Program), statusOf(t)})
			}
		}
		if len(rows) > 0 && !*yes {
			printTable([]string{"ID", "TITLE", "PROGRAM", "STATUS"}, rows)
			if err := confirm("Restarting ends these programs, and then resumes the agents. Go on?"); err != nil {
				return err
			}
		}
		self, err := ownPath()
		if err != nil {
			return err
		}
		if os.Getenv("HEED_TERMINAL_ID") == "" {
			return daemon.Restart(ctx, self)
		}
		// This terminal is about to end, so the work goes on in a session of its own.
		outside := exec.CommandContext(ctx, self, "daemon", "restart", "--yes")
		outside.Env, outside.SysProcAttr = append(os.Environ(), "HEED_TERMINAL_ID="), &syscall.SysProcAttr{Setsid: true}
		if complaint, err := outside.CombinedOutput(); err != nil {
			return errors.New(cmp.Or(strings.TrimPrefix(strings.TrimSpace(string(complaint)), "heed: "), err.Error()))
		}
		return nil
	})
	return command
}
