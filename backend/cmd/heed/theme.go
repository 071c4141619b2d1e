package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/daemon/config"
	"heed/backend/sys/text"
)

func themeCommand() *cobra.Command {
	return group("theme", "Import a Ghostty theme, or go back to Heed's colours", "  heed theme import ~/Downloads/Kanagawa\n  heed theme reset", themeImport(), themeReset())
}

func themeImport() *cobra.Command {
	command := &cobra.Command{
		Use:     "import [FILE|NAME]",
		Short:   "Take the colours of a Ghostty theme or config; with no argument, those of your Ghostty",
		Example: "  heed theme import ~/Downloads/Kanagawa\n  heed theme import 'Rose Pine Dawn'",
		Args:    cobra.MaximumNArgs(1),
	}
	theme := command.Flags().String("for", "", "use it for the dark or the light `theme`, whatever its background")
	asJSON := jsonFlag(command)
	command.RunE = withDaemon(func(ctx context.Context, daemon *client.Client, args []string) (err error) {
		source := strings.Join(args, "")
		if info, missing := os.Stat(source); strings.Contains(source, "/") || (missing == nil && !info.IsDir()) {
			if source, err = filepath.Abs(source); err != nil {
				return err
			}
		}
		imported, err := daemon.ImportTheme(ctx, api.ThemeImport{Source: source, For: *theme})
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(imported)
		}
		for _, each := range imported {
			fmt.Printf("%s is now the %s palette, and shows while the theme is %[2]s.\n", text.Printable(each.Name), each.For)
			if each.OwnColors > 0 {
				fmt.Printf("Your own colours in [%sColors] still apply over it.\n", each.For)
			}
		}
		return nil
	})
	return command
}

func themeReset() *cobra.Command {
	return &cobra.Command{
		Use:     "reset",
		Short:   "Go back to Heed's colours; your own stay in config.toml, as comments",
		Example: "  heed theme reset",
		Args:    cobra.NoArgs,
		RunE: withDaemon(func(ctx context.Context, daemon *client.Client, _ []string) error {
			defaults := config.Defaults()
			_, err := daemon.ChangeSettings(ctx, map[string]any{
				"darkPalette": defaults.DarkPalette, "darkColors": defaults.DarkColors,
				"lightPalette": defaults.LightPalette, "lightColors": defaults.LightColors,
			})
			return err
		}),
	}
}
