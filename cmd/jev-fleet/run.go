package main

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/client"

	"jev/agent"
	"jev/cmd/internal/batch"
	"jev/cmd/internal/batch/rows"
	"jev/cmd/internal/bundle"
	"jev/cmd/internal/cli"
	"jev/cmd/internal/fleet"
	"jev/internal/fault"
)

type runFlags struct {
	rows                    cli.RowsFlags
	inputs                  cli.InputFlags
	url, signIn             string
	version, jobs, partRows int
	timeout, lostAfter      cli.Duration
}

func (a *app) runCommand() *cobra.Command {
	f := runFlags{lostAfter: cli.Duration(30 * time.Second)}
	command := &cobra.Command{
		Use:   "run NAME|FILE --rows FILE --out FILE",
		Short: "Submit the rows of a file, follow them, and collect their results",
		Long: `Submit the rows of a file, follow them, and collect their results.

The job goes on if this command ends. The same command follows it again, and submits only rows that are still due.`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return a.run(command.Context(), args[0], &f) },
	}
	flags := command.Flags()
	flags.StringVar(&f.url, "url", "", "start on this page instead of the macro's")
	flags.StringVar(&f.signIn, "sign-in", "", "have each worker run this `MACRO` when the site asks for a sign-in")
	flags.IntVar(&f.version, "version", 0, "use this version of the macro (default: the newest)")
	flags.IntVar(&f.jobs, "jobs", 32, "hand at most this many rows to workers at once")
	flags.IntVar(&f.partRows, "part-rows", fleet.MaxPartRows, "put at most this many rows in one workflow")
	flags.Var(&f.timeout, "timeout", "give up on a row after this long (default 5m)")
	flags.Var(&f.lostAfter, "lost-after", "count a worker as lost after this long without a heartbeat")
	f.rows.Register(command)
	f.inputs.RegisterValues(command)
	return command
}

func (a *app) openRows(ctx context.Context, name string, f *runFlags) (*batch.Tracker, error) {
	if f.jobs < 1 || f.partRows < 1 || f.partRows > fleet.MaxPartRows || time.Duration(f.lostAfter) < 10*time.Second {
		return nil, fault.New(fault.BadInput, "a limit is out of range").WithHint("--jobs is 1 or more, --part-rows 1 to %d, and --lost-after 10s or more", fleet.MaxPartRows)
	}
	source := bundle.Source{Home: a.env.Home()}
	macro, err := source.Find(ctx, name, f.version)
	if err != nil {
		return nil, err
	}
	flow, err := source.Gather(ctx, macro, f.signIn)
	if err != nil {
		return nil, err
	}
	inputs, err := f.inputs.Resolve(a.env)
	if err != nil {
		return nil, err
	}
	if cmp.Or(f.url, macro.URL) == "" {
		return nil, fault.New(fault.BadInput, "macro %s has no start URL", name).WithHint("give --url")
	}
	for _, secret := range flow.Secrets() {
		if _, given := inputs.Params[secret]; given {
			return nil, fault.New(fault.BadInput, "%s is a secret, and a param would stay in Temporal's history", secret).
				WithHint("start each worker with --secret %s=VARIABLE", secret)
		}
	}
	plan := &f.rows.Plan
	if err := a.key().Check(); err != nil && len(plan.SecretColumns) > 0 {
		return nil, err
	}
	plan.Job = batch.Job{Bundle: flow, URL: f.url, Approve: inputs.Approve, Timeout: time.Duration(f.timeout)}
	plan.Params, plan.Home, plan.Rows.Stdin = inputs.Params, a.env.Home(), a.stdin
	// The workers have the secrets that no column gives.
	plan.GivenSecrets = slices.DeleteFunc(flow.Secrets(), func(name string) bool {
		return slices.ContainsFunc(plan.SecretColumns, func(column string) bool { return rows.ColumnID(column) == rows.ColumnID(name) })
	})
	return f.rows.Open(ctx, a.stderr)
}

func (a *app) run(ctx context.Context, name string, f *runFlags) error {
	tracker, err := a.openRows(ctx, name, f)
	if err != nil {
		return err
	}
	defer tracker.Close()
	return a.withTemporal(ctx, func(temporal client.Client) error {
		submission := &fleet.Submission{
			Temporal: temporal, Queue: a.queue, Tracker: tracker, Key: a.key(),
			Window: f.jobs, PartRows: f.partRows, MaxFailures: f.rows.MaxFailures, LostAfter: time.Duration(f.lostAfter),
		}
		started, stopWatching := time.Now(), cli.Watch(a.stderr, a.terminal, tracker)
		stopped := submission.Run(ctx)
		stopWatching()
		if ctx.Err() != nil {
			tracker.Note("the job goes on without this command; jev-fleet cancel stops it")
		}
		approval := "jev-fleet status JOB shows them, and jev-fleet approve JOB --all lets them go on; " +
			"then run the same command to collect them in " + tracker.Out
		result := cli.NewRowsResult(tracker.Tally(), tracker.Out, time.Since(started), stopped, approval)
		a.env.History().Keep("rows", func() agent.Report { return result.Report(tracker.Macro.Name) })
		return result.Print(a.stdout, a.stderr, a.json)
	})
}
