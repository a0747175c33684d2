package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/client"

	"jev/cmd/internal/batch"
	"jev/cmd/internal/cli"
	"jev/internal/fault"
	"jev/macros"
)

type runFlags struct {
	rows                    cli.RowsFlags
	inputs                  cli.InputFlags
	url                     string
	version, jobs, partRows int
	timeout, lostAfter      cli.Duration
}

func (a *app) runCommand() *cobra.Command {
	f := runFlags{lostAfter: cli.Duration(30 * time.Second)}
	command := &cobra.Command{
		Use:   "run NAME --rows FILE --out FILE",
		Short: "Submit the rows of a file, follow them, and collect their results",
		Long: `Submit the rows of a file, follow them, and collect their results.

The job goes on if this command ends. The same command follows it again, and submits only rows that are still due.`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return a.run(command.Context(), args[0], &f) },
	}
	flags := command.Flags()
	flags.StringVar(&f.url, "url", "", "start on this page instead of the macro's")
	flags.IntVar(&f.version, "version", 0, "use this version of the macro (default: the newest)")
	flags.IntVar(&f.jobs, "jobs", 32, "hand at most this many rows to workers at once")
	flags.IntVar(&f.partRows, "part-rows", maxPartRows, "put at most this many rows in one workflow")
	flags.Var(&f.timeout, "timeout", "give up on a row after this long (default 5m)")
	flags.Var(&f.lostAfter, "lost-after", "count a worker as lost after this long without a heartbeat")
	f.rows.Register(command)
	f.inputs.RegisterValues(command)
	return command
}

func (a *app) openBook(ctx context.Context, name string, f *runFlags) (*batch.Book, error) {
	if f.jobs < 1 || f.partRows < 1 || f.partRows > maxPartRows || time.Duration(f.lostAfter) < 10*time.Second {
		return nil, fault.New(fault.BadInput, "a limit is out of range").WithHint("--jobs is 1 or more, --part-rows 1 to %d, and --lost-after 10s or more", maxPartRows)
	}
	store, err := macros.OpenStore(ctx, a.env.Home())
	if err != nil {
		return nil, err
	}
	defer store.Close()
	saved, err := store.Load(ctx, name, f.version)
	if err != nil {
		return nil, err
	}
	inputs, err := f.inputs.Resolve(a.env)
	if err != nil {
		return nil, err
	}
	if cmp.Or(f.url, saved.Macro.URL) == "" {
		return nil, fault.New(fault.BadInput, "macro %s has no start URL", name).WithHint("give --url")
	}
	for _, secret := range saved.Macro.Secrets {
		if _, given := inputs.Params[secret]; given {
			return nil, fault.New(fault.BadInput, "%s is a secret, and a param would stay in Temporal's history", secret).
				WithHint("start each worker with --secret %s=VARIABLE", secret)
		}
	}
	job := batch.Job{Macro: saved.Macro, URL: f.url, Approve: inputs.Approve, Timeout: time.Duration(f.timeout)}
	return f.rows.Open(ctx, job, inputs.Params, saved.Macro.Secrets)
}

func (a *app) run(ctx context.Context, name string, f *runFlags) error {
	book, err := a.openBook(ctx, name, f)
	if err != nil {
		return err
	}
	defer book.Close()
	return a.withTemporal(ctx, func(temporal client.Client) error {
		s := &submission{
			temporal: temporal, queue: a.queue, book: book, partRows: f.partRows, seen: map[string]summary{},
			template: part{Job: book.Job(), Window: f.jobs, MaxFailures: f.rows.MaxFailures, LostAfter: time.Duration(f.lostAfter)},
			note:     func(text string) { cli.PrintLines(a.stderr, text) },
		}
		started, stopWatching := time.Now(), cli.Watch(a.stderr, a.terminal, book)
		stopped := s.run(ctx, newJobID(name, strings.ToLower(rand.Text()[:4])))
		stopWatching()
		if ctx.Err() != nil {
			s.note("the job goes on without this command; jev-fleet cancel stops it")
		}
		approval := fmt.Sprintf("jev-fleet status JOB shows them, and jev-fleet approve JOB --all lets them go on; then run the same command to collect them in %s", f.rows.Plan.Out)
		return cli.NewRowsResult(book.Tally(), f.rows.Plan.Out, time.Since(started), stopped, approval).Print(a.stdout, a.stderr, a.json)
	})
}
