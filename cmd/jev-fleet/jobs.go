package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"jev/cmd/internal/batch"
	"jev/cmd/internal/cli"
	"jev/internal/fault"
)

// jobStatus is a job as the server knows it.
type jobStatus struct {
	Job string `json:"job"`
	batch.Tally
	Running bool   `json:"running"`
	Stopped string `json:"stopped,omitempty"`
	// Waiting rows are listed only when one job is asked for.
	WaitingRows []batch.Outcome `json:"waiting_rows,omitempty"`

	open, holding []string
}

// listJobs reads the parts' memos, so it needs no worker. With a name it returns that job or an error.
func listJobs(ctx context.Context, temporal client.Client, name string) ([]*jobStatus, error) {
	request := &workflowservice.ListWorkflowExecutionsRequest{Query: fmt.Sprintf("WorkflowType = '%s' AND ExecutionStatus != 'ContinuedAsNew'", partWorkflow)}
	jobs := []*jobStatus{}
	for more := true; more; more = len(request.NextPageToken) > 0 {
		page, err := temporal.ListWorkflow(ctx, request)
		if err != nil {
			return nil, unreachable(err)
		}
		request.NextPageToken = page.GetNextPageToken()
		for _, listed := range page.GetExecutions() {
			id := listed.GetExecution().GetWorkflowId()
			if name != "" && jobOf(id) != name {
				continue
			}
			i := slices.IndexFunc(jobs, func(job *jobStatus) bool { return job.Job == jobOf(id) })
			if i < 0 {
				i, jobs = len(jobs), append(jobs, &jobStatus{Job: jobOf(id)})
			}
			state, err := summaryOf(listed)
			if err != nil {
				return nil, unreachable(err)
			}
			jobs[i].add(id, state, listed.GetStatus() == enums.WORKFLOW_EXECUTION_STATUS_RUNNING)
		}
	}
	if name != "" && len(jobs) == 0 {
		return nil, fault.New(fault.BadInput, "there is no job %q", name).WithHint("jev-fleet status lists them")
	}
	return jobs, nil
}

func (j *jobStatus) add(id string, part summary, open bool) {
	j.Add(part.Tally)
	if part.Stopped != "" {
		j.Stopped = part.Stopped
	}
	if open {
		j.Running, j.open = true, append(j.open, id)
	}
	if open && part.Tally.Waiting > 0 {
		j.holding = append(j.holding, id)
	}
}

// eachWaiting visits the parts that hold rows which wait for approval.
func (j *jobStatus) eachWaiting(ctx context.Context, temporal client.Client, visit func(id string, rows []batch.Outcome) error) error {
	for _, id := range slices.Sorted(slices.Values(j.holding)) {
		rows, err := queryRows(ctx, temporal, id)
		if err != nil {
			return unreachable(err)
		}
		var waiting []batch.Outcome
		for _, row := range rows {
			if row.waiting() {
				row.Outcome.Row, row.Outcome.Params = row.Number, row.Params
				waiting = append(waiting, *row.Outcome)
			}
		}
		if err := visit(id, waiting); err != nil {
			return err
		}
	}
	return nil
}

// onJobs makes a command about the job that its argument names, or about all.
func (a *app) onJobs(command *cobra.Command, run func(context.Context, client.Client, []*jobStatus) error) *cobra.Command {
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		if slices.Contains(args, "") {
			return fault.New(fault.BadInput, "the job's name is empty").WithHint("jev-fleet status lists the jobs")
		}
		return a.withTemporal(ctx, func(temporal client.Client) error {
			jobs, err := listJobs(ctx, temporal, strings.Join(args, ""))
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
	return a.onJobs(command, func(ctx context.Context, temporal client.Client, jobs []*jobStatus) error {
		if command.Flags().NArg() == 1 {
			if err := jobs[0].eachWaiting(ctx, temporal, func(_ string, rows []batch.Outcome) error {
				jobs[0].WaitingRows = append(jobs[0].WaitingRows, rows...)
				return nil
			}); err != nil {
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
			cli.PrintLines(a.stdout, fmt.Sprintf("%s  %s: %s", job.Job, state, job.Tally))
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
	command.MarkFlagsOneRequired("row", "all")
	command.MarkFlagsMutuallyExclusive("row", "all")
	return a.onJobs(command, func(ctx context.Context, temporal client.Client, jobs []*jobStatus) error {
		approved, held := []int{}, []int{}
		if err := jobs[0].eachWaiting(ctx, temporal, func(id string, rows []batch.Outcome) error {
			var given approval
			for _, row := range rows {
				switch {
				case !all && !slices.Contains(numbers, row.Row):
				case row.Pending.Pressed && !again:
					held = append(held, row.Row)
				default:
					given.Rows = append(given.Rows, row.Row)
				}
			}
			approved = append(approved, given.Rows...)
			return unreachable(temporal.SignalWorkflow(ctx, id, "", approveSignal, given))
		}); err != nil {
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
	return a.onJobs(command, func(ctx context.Context, temporal client.Client, jobs []*jobStatus) error {
		// Last first, so that no part takes its turn from one that has just ended.
		for _, id := range slices.Backward(slices.Sorted(slices.Values(jobs[0].open))) {
			if err := temporal.CancelWorkflow(ctx, id, ""); err != nil && !isGone(err) {
				return unreachable(err)
			}
		}
		return a.say(map[string]any{"canceled": jobs[0].Job}, "canceled "+jobs[0].Job)
	})
}

func (a *app) say(value any, words string) error {
	if a.json {
		return cli.PrintJSON(a.stdout, value)
	}
	cli.PrintLines(a.stdout, words)
	return nil
}
