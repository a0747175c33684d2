package main

import (
	_ "embed" // For the skill.
	"fmt"

	"github.com/spf13/cobra"
)

//go:embed skill.md
var skill string

func (a *app) skillCommand() *cobra.Command {
	return &cobra.Command{
		Use: "skill", Short: "Print a skill file that teaches a coding agent this command line", Args: cobra.NoArgs,
		Example: "  mkdir -p .claude/skills/jev && jev skill > .claude/skills/jev/SKILL.md",
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprint(a.stdout, skill)
			return err
		},
	}
}
