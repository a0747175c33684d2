package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"jev/agent"
	"jev/internal/fault"
	"jev/observe"
)

func (a *app) observeCommand() *cobra.Command {
	var browser browserFlags
	look := agent.Look{Brief: true}
	command := &cobra.Command{
		Use:     "observe --url URL",
		Short:   "Print a page as a table of controls, and its text",
		Example: "  jev observe --url https://example.org\n  jev observe --url https://example.org --budget 0 --json",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := browser.needURL(look.URL); err != nil {
				return err
			}
			if look.Budget < 0 {
				return fault.New(fault.BadInput, "--budget is negative").WithHint("give a number of tokens, or 0 for everything")
			}
			if look.Budget == 0 {
				look.Budget = -1
			}
			return a.withSession(command.Context(), &browser, func(ctx context.Context, session *agent.Session) error {
				seen, err := session.Observe(ctx, look)
				if err != nil {
					return err
				}
				if a.json {
					return a.printJSON(struct {
						Status agent.Status `json:"status"`
						observe.Listing
						Table string `json:"table"`
					}{agent.Done, seen.Page.Listing(seen.View), seen.Text})
				}
				_, err = fmt.Fprintln(a.stdout, seen.Text)
				return err
			})
		},
	}
	command.Flags().StringVar(&look.URL, "url", "", "the page to read")
	command.Flags().IntVar(&look.Budget, "budget", observe.DefaultBudget, "about how many `TOKENS` to print; 0 prints everything")
	command.Flags().BoolVar(&look.Full, "full", false, "in a session, print the whole table and not what changed")
	browser.register(command)
	return command
}
