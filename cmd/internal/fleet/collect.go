package fleet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	workflowapi "go.temporal.io/api/workflow/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/workflow"

	"jev/cmd/internal/batch"
	"jev/internal/fault"
)

// follow collects until every row has ended or waits for approval. It rides out a server that restarts.
func (s *Submission) follow(ctx context.Context) error {
	complained := false
	for {
		busy, err := s.collect(ctx)
		_, fatal := errors.AsType[*fault.Error](err)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case fatal:
			return err
		case err == nil && !busy:
			return s.showWaiting(ctx)
		case err != nil && !complained:
			s.Tracker.Note(fmt.Sprintf("waiting for Temporal or for a worker: %v", err))
		}
		complained = err != nil
		select {
		case <-ctx.Done():
		case <-time.After(pollEvery):
		}
	}
}

// collect makes one round of the parts, and reports whether any has rows left to run.
func (s *Submission) collect(ctx context.Context) (busy bool, err error) {
	queuedJob := ""
	for _, id := range s.Tracker.Holders() {
		if jobOf(id) == queuedJob {
			continue
		}
		state, err := s.collectPart(ctx, id)
		if err != nil {
			return true, err
		}
		busy = busy || state.Tally.Remaining > 0
		if state.Queued {
			queuedJob = jobOf(id)
		}
	}
	return busy, nil
}

// collectPart settles the rows that a part has ended. The summary is empty once it holds none.
func (s *Submission) collectPart(ctx context.Context, id string) (summary, error) {
	call, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	described, err := s.Temporal.DescribeWorkflow(call, id, "")
	if isGone(err) {
		return summary{}, s.closePart(ctx, id, nil, jobAge(id) > leastRetention)
	}
	if err != nil {
		return summary{}, err
	}
	info := described.RawResponse.GetWorkflowExecutionInfo()
	switch info.GetStatus() {
	case enums.WORKFLOW_EXECUTION_STATUS_RUNNING, enums.WORKFLOW_EXECUTION_STATUS_CONTINUED_AS_NEW:
	case enums.WORKFLOW_EXECUTION_STATUS_COMPLETED:
		var ended part
		if err := s.Temporal.GetWorkflow(call, id, "").Get(call, &ended); err != nil {
			return summary{}, err
		}
		if ended.Stopped != "" {
			s.stopped = ended.Stopped
		}
		return summary{}, s.closePart(ctx, id, ended.Rows, false)
	default:
		rows, err := rowsFromHistory(call, s.Temporal, id)
		if err != nil {
			return summary{}, err
		}
		s.stopped = "its workflow was terminated"
		return summary{}, s.closePart(ctx, id, rows, false)
	}
	state, err := summaryOf(info)
	if err != nil {
		return summary{}, err
	}
	if state == s.seen[id] || state.Tally.Remaining == state.Tally.Rows {
		return state, nil
	}
	rows, err := queryRows(call, s.Temporal, id)
	if err != nil {
		return summary{}, err
	}
	// The answer is newer than the memo: it counts a row that has just been approved.
	state = (&part{Rows: rows}).summary()
	if _, err := s.settle(ctx, id, slices.DeleteFunc(rows, partRow.waiting)); err != nil {
		return summary{}, err
	}
	s.seen[id] = state
	return state, nil
}

func isGone(err error) bool {
	_, gone := errors.AsType[*serviceerror.NotFound](err)
	return gone
}

func summaryOf(info *workflowapi.WorkflowExecutionInfo) (state summary, err error) {
	err = converter.GetDefaultDataConverter().FromPayload(info.GetMemo().GetFields()[summaryMemo], &state)
	return state, err
}

// query needs a worker to answer.
func query(ctx context.Context, temporal client.Client, run workflow.Execution, name string, into any) error {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	answer, err := temporal.QueryWorkflow(ctx, run.ID, run.RunID, name)
	if err != nil {
		return err
	}
	return answer.Get(into)
}

func queryRows(ctx context.Context, temporal client.Client, id string) (rows []partRow, err error) {
	err = query(ctx, temporal, workflow.Execution{ID: id}, rowsQuery, &rows)
	return rows, err
}

// settle stores the outcomes of the rows that the part still holds, and returns those that have none.
func (s *Submission) settle(ctx context.Context, id string, rows []partRow) (left []batch.Row, err error) {
	for _, held := range s.Tracker.Held(id) {
		i := slices.IndexFunc(rows, func(r partRow) bool { return r.Key == held.Key && r.Outcome != nil })
		if i < 0 {
			left = append(left, held)
		} else if err := s.Tracker.Settle(ctx, rows[i].Row, *rows[i].Outcome); err != nil {
			return nil, err
		}
	}
	return left, nil
}

// closePart ends a part's claim. Rows with no outcome never ran, unless the record of them is lost.
func (s *Submission) closePart(ctx context.Context, id string, rows []partRow, lost bool) error {
	left, err := s.settle(ctx, id, rows)
	if err != nil {
		return err
	}
	if !lost {
		return s.Tracker.Release(ctx, left)
	}
	for _, row := range left {
		if err := s.Tracker.Settle(ctx, row, batch.CutOff("the record of its workflow has expired")); err != nil {
			return err
		}
	}
	return nil
}

// showWaiting adds the rows that wait to the results. Their workflows keep them.
func (s *Submission) showWaiting(ctx context.Context) error {
	for _, id := range s.Tracker.Holders() {
		rows, err := queryRows(ctx, s.Temporal, id)
		if err != nil {
			return Unreachable(err)
		}
		for _, row := range slices.DeleteFunc(rows, func(r partRow) bool { return !r.waiting() }) {
			if err := s.Tracker.Show(row.Row, *row.Outcome); err != nil {
				return err
			}
		}
	}
	return nil
}
