package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"jev/agent"
	"jev/cmd/internal/batch"
	"jev/cmd/internal/cli"
	"jev/internal/fault"
)

const maxJobs = 64

type rowsFlags struct {
	cli.RowsFlags
	jobs int
	rate cli.Rate
}

func (f *rowsFlags) register(command *cobra.Command) {
	f.Register(command)
	command.Flags().IntVar(&f.jobs, "jobs", 1, "with --rows, run this many at once")
	command.Flags().Var(&f.rate, "rate", "with --rows, start at most this many a second, or 30/m, or 500/h")
	for _, single := range []string{"heal", "trace", "session", "tab"} {
		command.MarkFlagsMutuallyExclusive("rows", single)
	}
}

// checkUnused refuses a flag about rows when there are none, since one replay is not what the user meant.
func (f *rowsFlags) checkUnused(command *cobra.Command) error {
	for _, name := range []string{"rows", "out", "jobs", "rate", "retry", "sheet", "dates", "max-failures"} {
		if f.Plan.Rows.Path == "" && command.Flags().Changed(name) {
			return fault.New(fault.BadInput, "--%s needs a file of rows", name).WithHint("add --rows FILE")
		}
	}
	return nil
}

func (a *app) replayRows(ctx context.Context, replay agent.Replay, f *replayFlags) error {
	if f.rows.jobs < 1 || f.rows.jobs > maxJobs {
		return fault.New(fault.BadInput, "--jobs is %d", f.rows.jobs).WithHint("give 1 to %d; for more, see jev-fleet", maxJobs)
	}
	options, err := a.browserOptions(&f.browser)
	if err != nil {
		return err
	}
	job := batch.Job{Macro: replay.Macro, URL: replay.URL, Approve: replay.Approve, Timeout: time.Duration(f.browser.timeout)}
	book, err := f.rows.Open(ctx, job, replay.Params, replay.SecretNames())
	if err != nil {
		return err
	}
	defer book.Close()
	player := &batch.Player{Options: options, Access: replay.Inputs}
	defer player.Close()
	started, stopWatching := time.Now(), cli.Watch(a.stderr, a.colour, book)
	stopped := batch.Run(ctx, book, player, batch.Pace{Jobs: f.rows.jobs, PerSecond: float64(f.rows.rate), MaxFailures: f.rows.MaxFailures})
	stopWatching()
	const approval = "add --approve with the control's name; a row that had already pressed something also needs --retry needs_confirmation, since it starts again from its first step"
	return cli.NewRowsResult(book.Tally(), f.rows.Plan.Out, time.Since(started), stopped, approval).Print(a.stdout, a.stderr, a.json)
}
