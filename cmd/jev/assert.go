package main

import (
	"context"

	"github.com/spf13/cobra"

	"jev/agent"
	"jev/internal/fault"
)

func (a *app) assertCommand() *cobra.Command {
	var (
		browser        browserFlags
		params         inputFlags
		url, arguments string
	)
	command := &cobra.Command{
		Use:     "assert --url URL --checks CHECKS",
		Short:   "Check facts about a page",
		Example: `  jev assert --url https://example.org --checks '[{"type": "title_matches", "pattern": "Example*"}]'`,
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := browser.needURL(url); err != nil {
				return err
			}
			if arguments == "" {
				return fault.New(fault.BadInput, "--checks is missing").WithHint(`give a JSON array such as [{"type": "text_contains", "text": "Welcome"}]`)
			}
			checks, err := a.readChecks(arguments)
			if err != nil {
				return err
			}
			inputs, done, err := a.inputs(&params)
			if err != nil {
				return err
			}
			defer done()
			return a.withSession(command.Context(), &browser, func(ctx context.Context, session *agent.Session) error {
				return a.finish(session.Act(ctx, agent.Batch{URL: url, Checks: checks, Inputs: inputs}))
			})
		},
	}
	command.Flags().StringVar(&url, "url", "", "the page to check")
	command.Flags().StringVar(&arguments, "checks", "", "the `CHECKS`: a list in JSON or YAML, @file or -")
	params.register(command)
	browser.register(command)
	return command
}
