package fleet

import (
	"context"
	"fmt"
	"slices"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"jev/cmd/internal/batch"
	"jev/internal/fault"
)

// Job is a job as the server knows it.
type Job struct {
	Name string `json:"job"`
	batch.Tally
	Running bool   `json:"running"`
	Stopped string `json:"stopped,omitempty"`
	// Waiting rows are listed only when one job is asked for.
	WaitingRows []batch.Outcome `json:"waiting_rows,omitempty"`

	open, holding []string
}

// ListJobs reads the parts' memos, so it needs no worker. With a name it returns that job or an error.
func ListJobs(ctx context.Context, temporal client.Client, name string) ([]*Job, error) {
	request := &workflowservice.ListWorkflowExecutionsRequest{Query: fmt.Sprintf("WorkflowType = '%s' AND ExecutionStatus != 'ContinuedAsNew'", partWorkflow)}
	jobs := []*Job{}
	for more := true; more; more = len(request.NextPageToken) > 0 {
		page, err := temporal.ListWorkflow(ctx, request)
		if err != nil {
			return nil, Unreachable(err)
		}
		request.NextPageToken = page.GetNextPageToken()
		for _, listed := range page.GetExecutions() {
			id := listed.GetExecution().GetWorkflowId()
			if name != "" && jobOf(id) != name {
				continue
			}
			i := slices.IndexFunc(jobs, func(job *Job) bool { return job.Name == jobOf(id) })
			if i < 0 {
				i, jobs = len(jobs), append(jobs, &Job{Name: jobOf(id)})
			}
			state, err := summaryOf(listed)
			if err != nil {
				return nil, Unreachable(err)
			}
			jobs[i].add(id, state, listed.GetStatus() == enums.WORKFLOW_EXECUTION_STATUS_RUNNING)
		}
	}
	if name != "" && len(jobs) == 0 {
		return nil, fault.New(fault.BadInput, "there is no job %q", name).WithHint("jev-fleet status lists them")
	}
	return jobs, nil
}

func (j *Job) add(id string, part summary, open bool) {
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
func (j *Job) eachWaiting(ctx context.Context, temporal client.Client, visit func(id string, rows []batch.Outcome) error) error {
	for _, id := range slices.Sorted(slices.Values(j.holding)) {
		rows, err := queryRows(ctx, temporal, id)
		if err != nil {
			return Unreachable(err)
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

// ListWaiting fills in WaitingRows.
func (j *Job) ListWaiting(ctx context.Context, temporal client.Client) error {
	return j.eachWaiting(ctx, temporal, func(_ string, rows []batch.Outcome) error {
		j.WaitingRows = append(j.WaitingRows, rows...)
		return nil
	})
}

// Approve lets the waiting rows that are chosen past the op that stopped each.
func (j *Job) Approve(ctx context.Context, temporal client.Client, chosen func(batch.Outcome) bool) error {
	return j.eachWaiting(ctx, temporal, func(id string, rows []batch.Outcome) error {
		var given approval
		for _, row := range rows {
			if chosen(row) {
				given.Rows = append(given.Rows, row.Row)
			}
		}
		return Unreachable(temporal.SignalWorkflow(ctx, id, "", approveSignal, given))
	})
}

// Cancel starts no more rows.
func (j *Job) Cancel(ctx context.Context, temporal client.Client) error {
	// Last first, so that no part takes its turn from one that has just ended.
	for _, id := range slices.Backward(slices.Sorted(slices.Values(j.open))) {
		if err := temporal.CancelWorkflow(ctx, id, ""); err != nil && !isGone(err) {
			return Unreachable(err)
		}
	}
	return nil
}
