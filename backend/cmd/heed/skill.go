package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"heed/backend/status/hooks"
)

func skillCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "skill",
		Short:   "Print a guide that teaches an agent to work with its peers",
		Example: "  mkdir -p ~/.claude/skills/heed && heed skill > ~/.claude/skills/heed/SKILL.md",
		Args:    cobra.NoArgs,
		Run:     func(*cobra.Command, []string) { fmt.Print(hooks.Skill) },
	}
}
