package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/client"

	"jev/agent"
	"jev/cmd/internal/batch"
	"jev/cmd/internal/cli"
	"jev/cmd/internal/fleet"
	"jev/internal/fault"
)

type workerFlags struct {
	options agent.Options
	browser cli.BrowserFlags
	inputs  cli.InputFlags
	jobs    int
	rate    cli.Rate
}

func (a *app) workerCommand() *cobra.Command {
	var f workerFlags
	command := &cobra.Command{
		Use: "worker", Short: "Run rows on this machine until interrupted", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.work(command.Context(), &f) },
	}
	command.Flags().IntVar(&f.jobs, "jobs", 2, "run this many rows at once")
	command.Flags().Var(&f.rate, "rate", "limit the whole task queue to this many rows a second, or 30/m, or 500/h; give every worker the same")
	f.inputs.RegisterAccess(command)
	f.browser.Register(command, &f.options)
	return command
}

func (a *app) work(ctx context.Context, f *workerFlags) error {
	if f.jobs < 1 {
		return fault.New(fault.BadInput, "--jobs is %d", f.jobs).WithHint("give 1 or more")
	}
	options, err := f.browser.Resolve(f.options, a.env)
	if err != nil {
		return err
	}
	player := batch.NewPlayer(options)
	defer player.Close()
	player.Untrusted, player.SecretOrigins = true, f.inputs.OriginsFor
	player.Access, err = f.inputs.Resolve(a.env)
	if err != nil {
		return err
	}
	// Whoever can submit a job chooses its start URL, so a secret with origins of its own gets no other.
	for i, secret := range player.Access.Secrets {
		player.Access.Secrets[i].OnlyOrigins = len(secret.Origins) > 0
	}
	worker := &fleet.Worker{Player: player, Key: a.key(), Jobs: f.jobs, PerSecond: float64(f.rate)}
	return a.withTemporal(ctx, func(server client.Client) error {
		return worker.Run(ctx, server, a.queue, func() {
			fmt.Fprintf(a.stderr, "working on the queue %q, %d rows at once\n", a.queue, f.jobs)
		})
	})
}

func (a *app) key() fleet.Key { return fleet.Key(a.env("JEV_FLEET_KEY")) }
