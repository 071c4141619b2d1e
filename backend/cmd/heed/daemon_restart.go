package main

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/sys/process"
)

func daemonRestart() *cobra.Command {
	command := &cobra.Command{
		Use: "restart", Short: "Replace the daemon, as after an update, and resume the agents", Args: cobra.NoArgs,
		Long: "Replace the daemon with this version of Heed. That ends every terminal's programs, so it lists them and asks first.\n" +
			"The tabs then come back with new shells, and the agents that would start as they did resume their conversations.",
	}
	yes := command.Flags().BoolP("yes", "y", false, "do not ask")
	command.RunE = withDaemon(func(ctx context.Context, daemon *client.Client, _ []string) error {
		if !*yes {
			if err := confirmRestart(ctx, daemon); err != nil {
				return err
			}
		}
		self, err := ownPath()
		if err != nil {
			return err
		}
		if os.Getenv("HEED_TERMINAL_ID") == "" {
			if err := daemon.Restart(ctx, self); err != nil {
				return err
			}
			return noteDoubts(ctx, daemon)
		}
		// This terminal is about to end, so the work goes on in a session of its own.
		outside := process.Detached(ctx, self, "daemon", "restart", "--yes")
		outside.Env = append(os.Environ(), "HEED_TERMINAL_ID=")
		if complaint, err := outside.CombinedOutput(); err != nil {
			return errors.New(cmp.Or(strings.TrimPrefix(strings.TrimSpace(string(complaint)), "heed: "), err.Error()))
		}
		return nil
	})
	return command
}

func confirmRestart(ctx context.Context, daemon *client.Client) error {
	if !isTerminal(os.Stdout) { // a script reads the terminals from there, and a person the account
		rows, err := runningRows(ctx, daemon)
		if err != nil {
			return err
		}
		printTable(nil, rows)
	}
	load := func() (api.Account, error) { return programsToEnd(ctx, daemon) }
	return confirmLosses("Restarting ends these programs, and then resumes the agents. Go on?", load, func(token string) error {
		account, err := load()
		if err == nil && account.Token != token {
			return &client.Error{Status: http.StatusPreconditionFailed}
		}
		return err
	})
}

// runningRows gives the id, title, program and status of each terminal that has a program in front.
func runningRows(ctx context.Context, daemon *client.Client) (rows [][]string, err error) {
	terminals, err := daemon.Terminals(ctx)
	for _, t := range terminals {
		if t.Running {
			rows = append(rows, []string{t.ID, t.Title, cmp.Or(t.AgentName, t.Program), statusOf(t)})
		}
	}
	return rows, err
}

// programsToEnd also serves a daemon that gives no account, since a restart is what replaces one.
func programsToEnd(ctx context.Context, daemon *client.Client) (api.Account, error) {
	account, err := daemon.DaemonLosses(ctx)
	if !isUnknownRoute(err) {
		return account, err
	}
	rows, err := runningRows(ctx, daemon)
	for _, row := range rows {
		account.Losses = append(account.Losses, api.Loss{Kind: api.LossProgram, Text: strings.Join(row, "  "), Count: 1})
		account.Token += row[0]
	}
	return account, err
}
