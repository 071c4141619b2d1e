package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"heed/backend/api/client"
	"heed/backend/daemon/config"
	"heed/backend/sys/text"
)

func configCommand() *cobra.Command {
	return group("config", "Read and change settings", "  heed config get\n  heed config set sound false", configGet(), configSet())
}

func completeSetting(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return config.Names(), cobra.ShellCompDirectiveNoFileComp
}

func configGet() *cobra.Command {
	command := &cobra.Command{Use: "get [KEY]", Short: "Print one setting, or all", Args: cobra.MaximumNArgs(1), ValidArgsFunction: completeSetting}
	asJSON := jsonFlag(command)
	command.RunE = withDaemon(func(ctx context.Context, daemon *client.Client, args []string) error {
		settings, err := daemon.Settings(ctx)
		if err != nil {
			return err
		}
		if err := warnOfProblems(ctx, daemon); err != nil {
			return err
		}
		if len(args) == 0 && *asJSON {
			return printJSON(settings)
		}
		var values map[string]json.RawMessage
		encoded, _ := json.Marshal(settings) // it was JSON a moment ago
		if err := json.Unmarshal(encoded, &values); err != nil {
			return err
		}
		if len(args) == 0 {
			var rows [][]string
			for _, name := range config.Names() {
				rows = append(rows, []string{name, unquoted(values[name])})
			}
			printTable([]string{"SETTING", "VALUE"}, rows)
			return nil
		}
		value, ok := values[args[0]]
		if !ok {
			return fmt.Errorf("there is no setting %q; `heed config get` lists them", args[0])
		}
		if *asJSON {
			return printJSON(value)
		}
		fmt.Println(text.PrintableLines(unquoted(value)))
		return nil
	})
	return command
}

// unquoted drops the quotes of a string, so that what get prints, set takes.
func unquoted(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	return string(value)
}

func configSet() *cobra.Command {
	command := &cobra.Command{
		Use: "set KEY VALUE", Short: "Change a setting, at once and in config.toml", Args: cobra.ExactArgs(2), ValidArgsFunction: completeSetting,
		RunE: withDaemon(func(ctx context.Context, daemon *client.Client, args []string) error {
			value, err := config.ParseValue(args[0], args[1])
			if err == nil {
				_, err = daemon.ChangeSettings(ctx, map[string]any{args[0]: value})
			}
			return err
		}),
	}
	command.Flags().SetInterspersed(false) // a value may start with a dash
	return command
}
