package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"heed/backend/api"
	"heed/backend/api/client"
	"heed/backend/sys/text"
)

func diffCommand() *cobra.Command {
	starts := []string{string(api.SinceTurn), string(api.SinceReviewed), string(api.SinceBase)}
	command := &cobra.Command{
		Use:   "diff ID",
		Short: "Print what a terminal's agent changed, as a patch",
		Long: `Print what a terminal's agent changed, as a unified patch that git apply takes.
It starts at the latest turn, at the last review, or where the branch left its base.
Notes, and the names of files that were left out, go to the error output.`,
		Example: `  heed wait api && heed diff api
  heed diff api --since base | git apply --stat`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeTerminal,
	}
	since := command.Flags().String("since", starts[0], "where the diff starts: turn, reviewed or base")
	_ = command.RegisterFlagCompletionFunc("since", cobra.FixedCompletions(starts, cobra.ShellCompDirectiveNoFileComp))
	asJSON := jsonFlag(command)
	command.PreRunE = func(*cobra.Command, []string) error {
		if !slices.Contains(starts, *since) {
			return usagef("--since must be turn, reviewed or base, not %q", *since)
		}
		return nil
	}
	command.RunE = withDaemon(func(ctx context.Context, daemon *client.Client, args []string) error {
		diff, err := daemon.Diff(ctx, args[0], api.Since(*since))
		if err != nil {
			return err
		}
		if *asJSON {
			return printDiffJSON(ctx, daemon, diff)
		}
		return printPatch(ctx, daemon, diff)
	})
	return command
}

// printDiffJSON gives every file its patch.
func printDiffJSON(ctx context.Context, daemon *client.Client, diff api.Diff) error {
	files, err := daemon.DiffFiles(ctx, diff.ID, 0, len(diff.List))
	if err != nil {
		return err
	}
	for i, file := range files {
		if diff.List[i].Patch = file.Patch; file.Large {
			versions, err := daemon.FileVersions(ctx, diff.ID, i)
			if err != nil {
				return err
			}
			diff.List[i].Patch = versions.Patch
		}
	}
	return printJSON(diff)
}

func printPatch(ctx context.Context, daemon *client.Client, diff api.Diff) error {
	patch, err := daemon.Patch(ctx, diff.ID)
	if err != nil {
		return err
	}
	if isTerminal(os.Stdout) {
		patch = []byte(spelledOut(string(patch)))
	}
	if _, err := os.Stdout.Write(patch); err != nil {
		return err
	}
	for _, note := range diff.Notes {
		fmt.Fprintf(os.Stderr, "heed: %s\n", text.Flat(note))
	}
	for _, file := range diff.List {
		if file.Kind == api.FileSkipped {
			fmt.Fprintf(os.Stderr, "heed: left out %s: %s\n", text.Flat(file.Path), file.Reason)
		}
	}
	return nil
}

// spelledOut writes each character that could act on a terminal, or turn a line around, as an escape such as \x1b.
// To drop them would hide from a reviewer just what they should see.
func spelledOut(patch string) string {
	var shown strings.Builder
	for _, r := range patch {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			shown.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}
