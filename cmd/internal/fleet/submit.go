package fleet

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"

	"jev/cmd/internal/batch"
	"jev/internal/fault"
)

const (
	pollEvery = 500 * time.Millisecond
	callLimit = 10 * time.Second
	// leastRetention is the shortest time for which a server keeps a workflow that has ended.
	leastRetention = time.Hour
	jobTimeLayout  = "20060102-150405"
)

// Submission is one `jev-fleet run`. It hands the due rows to workflows, and collects what those and the workflows
// of earlier runs have done.
type Submission struct {
	Temporal client.Client
	Queue    string
	Tracker  *batch.Tracker
	Key      Key
	// Window is how many rows are with workers at once, and PartRows how many are in one workflow.
	Window, PartRows, MaxFailures int
	// LostAfter is how long a worker may go without a heartbeat.
	LostAfter time.Duration

	seen    map[string]summary
	stopped string
}

// A part's workflow ID is JOB/NUMBER, and a job's is MACRO-TIME-RANDOM.
func newJobID(macro string) string {
	random := strings.ToLower(rand.Text()[:4])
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

// Run returns why rows were left, if any were.
func (s *Submission) Run(ctx context.Context) error {
	s.seen = map[string]summary{}
	job := newJobID(s.Tracker.Macro.Name)
	// What earlier jobs have let go is due again, and goes into this one.
	if _, err := s.collect(ctx); err != nil {
		s.Tracker.Note(fmt.Sprintf("an earlier job cannot be collected yet: %v", err))
	}
	s.stopped = ""
	submitted, err := s.submit(ctx, job)
	if submitted > 0 {
		s.Tracker.Note(fmt.Sprintf("job %s has %d rows", job, submitted))
	}
	if err == nil {
		err = s.follow(ctx)
	}
	if err == nil && s.stopped == stoppedBySignIn {
		return batch.SignedOut(s.stopped)
	}
	if err == nil && s.stopped != "" {
		err = fault.New(fault.LimitReached, "the job stopped, as %s", s.stopped).WithHint("the same command submits the rows that remain")
	}
	return err
}

// submit starts a job for the rows that are due, if there are any, and reports how many.
func (s *Submission) submit(ctx context.Context, job string) (total int, err error) {
	parts, err := s.divide()
	if err != nil {
		return 0, err
	}
	previous := ""
	for i, rows := range parts {
		id := fmt.Sprintf("%s/%06d", job, i+1)
		if err := s.start(ctx, id, previous, rows); err != nil {
			return total, err
		}
		total, previous = total+len(rows), id
	}
	return total, nil
}

// divide puts the due rows into parts that fit Temporal's limits.
func (s *Submission) divide() (parts [][]partRow, err error) {
	job, most, partBytes := s.Tracker.Job, s.PartRows, 0
	if jsonSize(job) > maxMacroBytes {
		return nil, fault.New(fault.BadInput, "the macro is over the fleet's limit of %d KiB", maxMacroBytes>>10).WithHint("split it in two")
	}
	if job.Outputs() != nil || job.RecordColumns() != nil {
		most = min(most, maxPartRowsWithOutputs)
	}
	for due := range s.Tracker.Due() {
		row := partRow{Row: due}
		row.Sealed, err = s.Key.seal(job, due)
		if err != nil {
			return nil, err
		}
		size := jsonSize(row)
		if size > maxRowBytes {
			return nil, fault.New(fault.BadInput, "row %d is over the fleet's limit of %d KiB as JSON", due.Number, maxRowBytes>>10).
				WithHint("run that row with jev macro run")
		}
		if len(parts) == 0 || len(parts[len(parts)-1]) == most || partBytes+size > fullPartBytes {
			parts, partBytes = append(parts, nil), 0
		}
		parts[len(parts)-1], partBytes = append(parts[len(parts)-1], row), partBytes+size
	}
	return parts, nil
}

// start claims the rows first, so that a crash between the two leaves them unsent and not sent twice.
func (s *Submission) start(ctx context.Context, id, after string, rows []partRow) error {
	input := part{Job: s.Tracker.Job, After: after, Window: s.Window, MaxFailures: s.MaxFailures, LostAfter: s.LostAfter, Rows: rows}
	var claimed []batch.Row
	for _, row := range rows {
		claimed = append(claimed, row.Row)
	}
	if err := s.Tracker.Claim(ctx, id, claimed); err != nil {
		return err
	}
	_, err := s.Temporal.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: id, TaskQueue: s.Queue, Memo: map[string]any{summaryMemo: input.summary()},
		WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE,
	}, partWorkflow, input)
	return Unreachable(err)
}

// Unreachable words an error of Temporal for a user.
func Unreachable(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return fault.New(Unavailable, "Temporal: %v", err).
		WithHint("check TEMPORAL_ADDRESS, TEMPORAL_NAMESPACE and TEMPORAL_API_KEY, and that the server and a worker are running")
}

// Unavailable is the code of such an error.
const Unavailable = "temporal_unavailable"
