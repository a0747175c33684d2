package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/client"

	"jev/cmd/internal/batch"
	"jev/cmd/internal/cli"
	"jev/cmd/internal/fleet"
	"jev/internal/fault"
)

// onJobs makes a command about the job that its argument names, or about all.
func (a *app) onJobs(command *cobra.Command, run func(context.Context, client.Client, []*fleet.Job) error) *cobra.Command {
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		if slices.Contains(args, "") {
			return fault.New(fault.BadInput, "the job's name is empty").WithHint("jev-fleet status lists the jobs")
		}
		return a.withTemporal(ctx, func(temporal client.Client) error {
			jobs, err := fleet.ListJobs(ctx, temporal, strings.Join(args, ""))
			if err != nil {
				return err
			}
			return run(ctx, temporal, jobs)
		})
	}
	return command
}

func (a *app) statusCommand() *cobra.Command {
	command := &cobra.Command{Use: "status [JOB]", Short: "List the jobs, or show one with its rows that wait", Args: cobra.MaximumNArgs(1)}
	return a.onJobs(command, func(ctx context.Context, temporal client.Client, jobs []*fleet.Job) error {
		if command.Flags().NArg() == 1 {
			if err := jobs[0].ListWaiting(ctx, temporal); err != nil {
				return err
			}
		}
		if a.json {
			return cli.PrintJSON(a.stdout, jobs)
		}
		for _, job := range jobs {
			state := map[bool]string{true: "running", false: "ended"}[job.Running]
			if job.Stopped != "" {
				state = "stopped, as " + job.Stopped
			}
			cli.PrintLines(a.stdout, fmt.Sprintf("%s  %s: %s", job.Name, state, job.Tally))
			for _, row := range job.WaitingRows {
				cli.PrintLines(a.stdout, fmt.Sprintf("  row %d waits before %q: %s (%s)", row.Row, row.Pending.Name, row.Pending.Reason, row.Pending.Context))
			}
		}
		return nil
	})
}

func (a *app) approveCommand() *cobra.Command {
	var numbers []int
	var all, again bool
	command := &cobra.Command{Use: "approve JOB --row N | --all", Short: "Let waiting rows past the op that each was stopped at", Args: cobra.ExactArgs(1)}
	command.Flags().IntSliceVar(&numbers, "row", nil, "approve this row of the file (repeats)")
	command.Flags().BoolVar(&all, "all", false, "approve every row that waits now")
	command.Flags().BoolVar(&again, "press-again", false, "also approve rows that had already pressed something; they start again from their first step")
	command.PreRunE = func(command *cobra.Command, _ []string) error {
		if command.Flags().Changed("row") == command.Flags().Changed("all") {
			return fault.New(fault.BadInput, "give either --row or --all").WithHint("jev-fleet status JOB lists the rows that wait")
		}
		return nil
	}
	return a.onJobs(command, func(ctx context.Context, temporal client.Client, jobs []*fleet.Job) error {
		approved, held := []int{}, []int{}
		err := jobs[0].Approve(ctx, temporal, func(row batch.Outcome) bool {
			switch {
			case !all && !slices.Contains(numbers, row.Row):
				return false
			case row.Pending.Pressed && !again:
				held = append(held, row.Row)
				return false
			}
			approved = append(approved, row.Row)
			return true
		})
		if err != nil {
			return err
		}
		switch missing := slices.DeleteFunc(numbers, func(n int) bool { return slices.Contains(approved, n) }); {
		case len(held) > 0:
			return fault.New(fault.NeedsConfirmation, "approved %d rows, but not %v: they had already pressed something, and would do so again", len(approved), held).
				WithHint("if the steps before the stop are safe to repeat, add --press-again")
		case len(missing) > 0:
			return fault.New(fault.NotFound, "approved %d rows; %v do not wait", len(approved), missing).WithHint("jev-fleet status JOB shows those that do")
		}
		return a.say(map[string]any{"approved": approved}, fmt.Sprintf("approved %d rows", len(approved)))
	})
}

func (a *app) cancelCommand() *cobra.Command {
	command := &cobra.Command{Use: "cancel JOB", Short: "Start no more rows of a job; those that have sent input finish", Args: cobra.ExactArgs(1)}
	return a.onJobs(command, func(ctx context.Context, temporal client.Client, jobs []*fleet.Job) error {
		if err := jobs[0].Cancel(ctx, temporal); err != nil {
			return err
		}
		return a.say(map[string]any{"canceled": jobs[0].Name}, "canceled "+jobs[0].Name)
	})
}

func (a *app) say(value any, words string) error {
	if a.json {
		return cli.PrintJSON(a.stdout, value)
	}
	cli.PrintLines(a.stdout, words)
	return nil
}
