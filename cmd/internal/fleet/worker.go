package fleet

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"jev/cmd/internal/batch"
)

// Worker runs rows for whoever submits them.
type Worker struct {
	Player *batch.Player
	Key    Key
	// Jobs is how many rows run here at once. PerSecond, if not 0, limits the whole queue.
	Jobs      int
	PerSecond float64

	mu sync.Mutex
	// recent holds the jobs of the latest parts, by run ID.
	recent map[string]batch.Job
}

// Run works until ctx ends. It calls ready once it is taking rows.
func (w *Worker) Run(ctx context.Context, server client.Client, queue string, ready func()) error {
	if err := w.Player.Start(ctx); err != nil {
		return err
	}
	failed := make(chan error, 1)
	running := worker.New(server, queue, worker.Options{
		MaxConcurrentActivityExecutionSize: w.Jobs, TaskQueueActivitiesPerSecond: w.PerSecond,
		// An eager activity would skip the queue, and with it the rate limit and the other workers.
		DisableEagerActivities: true,
		// The default sends a heartbeat only just in time, and a busy worker would count as lost.
		MaxHeartbeatThrottleInterval: 5 * time.Second,
		WorkerStopTimeout:            time.Minute,
		OnFatalError:                 func(err error) { failed <- err },
	})
	running.RegisterWorkflowWithOptions(runPart, workflow.RegisterOptions{Name: partWorkflow})
	running.RegisterActivityWithOptions(w.runRow, activity.RegisterOptions{Name: rowActivity})
	if err := running.Start(); err != nil {
		return Unreachable(err)
	}
	defer running.Stop()
	ready()
	select {
	case <-ctx.Done():
		return nil
	case err := <-failed:
		return Unreachable(err)
	}
}

// rowTask is the input of the activity. The macro is not in it, since the history would then hold it once for each row.
type rowTask struct {
	Row     batch.Row `json:"row"`
	Sealed  []byte    `json:"sealed,omitempty"`
	Approve []string  `json:"approve,omitempty"`
	Attempt attempt   `json:"attempt"`
	// Room is how many bytes the outcome may take.
	Room int `json:"room"`
}

func (w *Worker) runRow(ctx context.Context, task rowTask) (batch.Outcome, error) {
	defer beat(ctx)()
	job, row, err := w.prepare(ctx, task)
	if err != nil {
		return batch.Outcome{}, temporal.NewApplicationError(err.Error(), unsentError)
	}
	var refusal error
	outcome := w.Player.Play(ctx, job, row, func(asking context.Context) error {
		refusal = askToSend(asking, activity.GetClient(ctx), activity.GetInfo(ctx).WorkflowExecution, task.Attempt)
		return refusal
	})
	if !outcome.InputSent && (refusal != nil || outcome.Withdrawn() || outcome.Status == batch.Unavailable) {
		return batch.Outcome{}, temporal.NewApplicationError(outcome.Error.Error(), unsentError)
	}
	return shortened(outcome, max(task.Room, maxOutcomesBytes/MaxPartRows)), nil
}

// prepare gathers the job and the secrets that a row needs.
func (w *Worker) prepare(ctx context.Context, task rowTask) (job batch.Job, row batch.Row, err error) {
	job, err = w.jobOf(ctx, activity.GetInfo(ctx).WorkflowExecution)
	if err != nil {
		return job, row, err
	}
	row, job.Approve = task.Row, slices.Concat(job.Approve, task.Approve)
	row.Secrets, err = w.Key.open(job, row, task.Sealed)
	for _, name := range job.Secrets() {
		if err == nil && row.Secrets[name] == "" && !slices.Contains(w.Player.Access.SecretNames(), name) {
			err = fmt.Errorf("a worker was started without --secret %s=VARIABLE", name)
		}
	}
	return job, row, err
}

const maxRecentJobs = 16

func (w *Worker) jobOf(ctx context.Context, run workflow.Execution) (batch.Job, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	job, known := w.recent[run.RunID]
	if known {
		return job, nil
	}
	if err := query(ctx, activity.GetClient(ctx), run, jobQuery, &job); err != nil {
		return job, err
	}
	if w.recent == nil || len(w.recent) == maxRecentJobs {
		w.recent = map[string]batch.Job{}
	}
	w.recent[run.RunID] = job
	return job, nil
}

// askToSend uses an update, since a heartbeat may be held back and a signal cannot say no.
func askToSend(ctx context.Context, server client.Client, run workflow.Execution, asked attempt) error {
	handle, err := server.UpdateWorkflow(ctx, client.UpdateWorkflowOptions{
		WorkflowID: run.ID, RunID: run.RunID, UpdateName: sendingUpdate, Args: []any{asked},
		UpdateID: fmt.Sprintf("%d-%d", asked.Index, asked.Attempt), WaitForStage: client.WorkflowUpdateStageCompleted,
	})
	if err != nil {
		return err
	}
	return handle.Get(ctx, nil)
}

// beat tells the server that the worker lives, until the function that it returns is called.
func beat(ctx context.Context) (stop func()) {
	ticker, done := time.NewTicker(time.Second), make(chan struct{})
	go func() {
		for {
			select {
			case <-ticker.C:
				activity.RecordHeartbeat(ctx)
			case <-done:
				return
			}
		}
	}()
	return func() {
		ticker.Stop()
		close(done)
	}
}
