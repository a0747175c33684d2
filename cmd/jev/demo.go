package main

import (
	"context"
	"fmt"
	"net/http/httptest"

	"github.com/spf13/cobra"

	"jev/agent"
	"jev/internal/demo"
	"jev/providers/builtin"
)

func (a *app) demoCommand() *cobra.Command {
	var f browserFlags
	command := &cobra.Command{
		Use:   "demo",
		Short: "Book a ferry on a built-in sample site, with no key",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return a.demo(command.Context(), &f) },
	}
	command.Flags().StringVar(&f.options.Browser, "browser", "", "a path, chromium or firefox (default: JEV_BROWSER, or the first Chromium found)")
	command.Flags().BoolVar(&f.options.Headed, "headed", false, "show the browser's window")
	return command
}

func (a *app) demo(ctx context.Context, f *browserFlags) error {
	site := httptest.NewServer(demo.Site())
	defer site.Close()
	return a.withSession(ctx, f, func(ctx context.Context, session *agent.Session) error {
		params := demo.FirstBooking()
		fmt.Fprintf(a.stderr, "The built-in decider works towards a goal on a sample site at %s.\n\n%s\n\n", site.URL, demo.Wording(params))
		return a.finish(session.Run(ctx, agent.Task{
			URL: site.URL, Goal: demo.Goal, Checks: demo.Checks(), Decider: builtin.New(),
			Inputs: agent.Inputs{Params: params, OnStep: a.printStep},
		}))
	})
}
