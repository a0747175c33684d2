package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	workflowapi "go.temporal.io/api/workflow/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"

	"jev/cmd/internal/batch"
	"jev/internal/fault"
)

const (
	// Temporal refuses a payload over 2 MB, and a part's holds the macro, the rows and their outcomes.
	maxPartRows   = 500
	maxPartBytes  = 256 << 10
	maxMacroBytes = 256 << 10

	pollEvery = 500 * time.Millisecond
	callLimit = 10 * time.Second
	// leastRetention is the shortest time for which a server keeps a workflow that has ended.
	leastRetention = time.Hour
	jobTimeLayout  = "20060102-150405"
)

// submission is one `jev-fleet run`: it hands the due rows to workflows and collects what all of the ledger's workflows have done.
type submission struct {
	temporal client.Client
	queue    string
	book     *batch.Book
	// template is a part with no rows.
	template part
	partRows int
	// note tells the user something while the job goes on.
	note func(string)

	seen    map[string]summary
	stopped string
}

// A part's workflow ID is JOB/NUMBER, and a job's is MACRO-TIME-RANDOM.
func newJobID(macro string, random string) string {
	return fmt.Sprintf("%s-%s-%s", strings.ReplaceAll(macro, " ", "_"), time.Now().UTC().Format(jobTimeLayout), random)
}

func jobOf(partID string) string {
	job, _, _ := strings.Cut(partID, "/")
	return job
}

func jobAge(partID string) time.Duration {
	job := jobOf(partID)
	job = job[:max(0, strings.LastIndex(job, "-"))]
	started, _ := time.Parse(jobTimeLayout, job[max(0, len(job)-len(jobTimeLayout)):])
	return time.Since(started)
}

// run returns why rows were left, if any were.
func (s *submission) run(ctx context.Context, job string) error {
	// What earlier jobs have let go is due again, and goes into this one.
	if _, err := s.collect(ctx); err != nil {
		s.note(fmt.Sprintf("an earlier job cannot be collected yet: %v", err))
	}
	s.stopped = ""
	submitted, err := s.submit(ctx, job)
	if submitted > 0 {
		s.note(fmt.Sprintf("job %s has %d rows", job, submitted))
	}
	if err == nil {
		err = s.follow(ctx)
	}
	if err == nil && s.stopped != "" {
		err = fault.New(fault.LimitReached, "the job stopped, as %s", s.stopped).WithHint("the same command submits the rows that remain")
	}
	return err
}

// submit starts a job for the rows that are due, if there are any, and reports how many.
func (s *submission) submit(ctx context.Context, job string) (int, error) {
	if macro, err := json.Marshal(s.template.Job); err != nil || len(macro) > maxMacroBytes {
		return 0, fault.New(fault.BadInput, "the macro is over the fleet's limit of %d KiB", maxMacroBytes>>10).WithHint("split it in two")
	}
	var rows []batch.Row
	total, size, parts, previous := 0, 0, 0, ""
	flush := func() error {
		parts++
		id := fmt.Sprintf("%s/%06d", job, parts)
		err := s.start(ctx, id, previous, rows)
		total, size, rows, previous = total+len(rows), 0, nil, id
		return err
	}
	for row, err := range s.book.Due(ctx) {
		if err != nil {
			return total, err
		}
		rows = append(rows, row)
		for name, value := range row.Params {
			size += len(name) + len(value)
		}
		if len(rows) >= s.partRows || size >= maxPartBytes {
			if err := flush(); err != nil {
				return total, err
			}
		}
	}
	if len(rows) == 0 {
		return total, nil
	}
	err := flush()
	return total, err
}

// start claims the rows first, so that a crash between the two leaves them unsent and not sent twice.
func (s *submission) start(ctx context.Context, id, after string, rows []batch.Row) error {
	input := s.template
	input.After = after
	for _, row := range rows {
		input.Rows = append(input.Rows, partRow{Row: row})
	}
	if err := s.book.Claim(ctx, id, rows); err != nil {
		return err
	}
	_, err := s.temporal.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: id, TaskQueue: s.queue, Memo: map[string]any{summaryMemo: input.summary()},
		WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE,
	}, partWorkflow, input)
	return unreachable(err)
}

// follow collects until every row has ended or waits for approval. It rides out a server that restarts.
func (s *submission) follow(ctx context.Context) error {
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
			s.note(fmt.Sprintf("waiting for Temporal or for a worker: %v", err))
		}
		complained = err != nil
		select {
		case <-ctx.Done():
		case <-time.After(pollEvery):
		}
	}
}

// collect makes one round of the parts, and reports whether any has rows left to run.
func (s *submission) collect(ctx context.Context) (busy bool, err error) {
	holders, err := s.book.Holders(ctx)
	if err != nil {
		return false, err
	}
	queuedJob := ""
	for _, id := range holders {
		if jobOf(id) == queuedJob {
			continue
		}
		state, err := s.collectPart(ctx, id)
		if err != nil {
			return true, err
		}
		if busy = busy || state.Tally.Remaining > 0; state.Queued {
			queuedJob = jobOf(id)
		}
	}
	return busy, nil
}

// collectPart settles the rows that a part has ended. The summary is empty once it holds none.
func (s *submission) collectPart(ctx context.Context, id string) (summary, error) {
	call, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	described, err := s.temporal.DescribeWorkflow(call, id, "")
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
		if err := s.temporal.GetWorkflow(call, id, "").Get(call, &ended); err != nil {
			return summary{}, err
		}
		if ended.Stopped != "" {
			s.stopped = ended.Stopped
		}
		return summary{}, s.closePart(ctx, id, ended.Rows, false)
	default:
		return summary{}, s.closePart(ctx, id, nil, true)
	}
	state, err := summaryOf(info)
	if err != nil {
		return summary{}, err
	}
	if state == s.seen[id] || state.Tally.Remaining == state.Tally.Rows {
		return state, nil
	}
	rows, err := queryRows(call, s.temporal, id)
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

// queryRows needs a worker to answer.
func queryRows(ctx context.Context, temporal client.Client, id string) (rows []partRow, err error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	answer, err := temporal.QueryWorkflow(ctx, id, "", rowsQuery)
	if err == nil {
		err = answer.Get(&rows)
	}
	return rows, err
}

// settle stores the outcomes of the rows that the part still holds, and returns those that have none.
func (s *submission) settle(ctx context.Context, id string, rows []partRow) (left []batch.Row, err error) {
	held, err := s.book.Held(ctx, id)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(held, func(a, b batch.Row) int { return a.Number - b.Number })
	for _, row := range held {
		i := slices.IndexFunc(rows, func(r partRow) bool { return r.Key == row.Key && r.Outcome != nil })
		if i < 0 {
			left = append(left, row)
		} else if err := s.book.Settle(ctx, row, *rows[i].Outcome); err != nil {
			return nil, err
		}
	}
	return left, nil
}

// closePart ends a part's claim. Rows with no outcome never ran, unless the record of them is lost.
func (s *submission) closePart(ctx context.Context, id string, rows []partRow, lost bool) error {
	left, err := s.settle(ctx, id, rows)
	if err != nil {
		return err
	}
	if !lost {
		return s.book.Release(ctx, left)
	}
	for _, row := range left {
		if err := s.book.Settle(ctx, row, batch.CutOff("its workflow was terminated or has expired")); err != nil {
			return err
		}
	}
	return nil
}

// showWaiting adds the rows that wait to the results. Their workflows keep them.
func (s *submission) showWaiting(ctx context.Context) error {
	holders, err := s.book.Holders(ctx)
	if err != nil {
		return err
	}
	for _, id := range holders {
		rows, err := queryRows(ctx, s.temporal, id)
		if err != nil {
			return unreachable(err)
		}
		for _, row := range slices.DeleteFunc(rows, func(r partRow) bool { return !r.waiting() }) {
			if err := s.book.Show(row.Row, *row.Outcome); err != nil {
				return err
			}
		}
	}
	return nil
}

func unreachable(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return fault.New(temporalUnavailable, "Temporal: %v", err).
		WithHint("check TEMPORAL_ADDRESS, TEMPORAL_NAMESPACE and TEMPORAL_API_KEY, and that the server and a worker are running")
}

const temporalUnavailable = "temporal_unavailable"
