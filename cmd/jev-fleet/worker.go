package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"jev/agent"
	"jev/cmd/internal/batch"
	"jev/cmd/internal/cli"
	"jev/internal/fault"
	"jev/observe"
)

type workerFlags struct {
	options agent.Options
	browser cli.BrowserFlags
	inputs  cli.InputFlags
	jobs    int
	rate    cli.Rate
}

func (a *app) workerCommand() *cobra.Command {
	var f workerFlags
	command := &cobra.Command{
		Use: "worker", Short: "Run rows on this machine until interrupted", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.work(command.Context(), &f) },
	}
	command.Flags().IntVar(&f.jobs, "jobs", 2, "run this many rows at once")
	command.Flags().Var(&f.rate, "rate", "limit the whole task queue to this many rows a second, or 30/m, or 500/h; give every worker the same")
	f.inputs.RegisterAccess(command)
	f.browser.Register(command, &f.options)
	return command
}

func (a *app) work(ctx context.Context, f *workerFlags) (err error) {
	if f.jobs < 1 {
		return fault.New(fault.BadInput, "--jobs is %d", f.jobs).WithHint("give 1 or more")
	}
	player := &batch.Player{Untrusted: true}
	if player.Options, err = f.browser.Resolve(f.options, a.env); err != nil {
		return err
	}
	if player.Access, err = f.inputs.Resolve(a.env); err != nil {
		return err
	}
	// Whoever can submit a job chooses its start URL, so a secret with origins of its own gets no other.
	for i, secret := range player.Access.Secrets {
		player.Access.Secrets[i].OnlyOrigins = len(secret.Origins) > 0
	}
	defer player.Close()
	return a.withTemporal(ctx, func(server client.Client) error {
		if err := player.Start(ctx); err != nil {
			return err
		}
		failed := make(chan error, 1)
		w := worker.New(server, a.queue, worker.Options{
			MaxConcurrentActivityExecutionSize: f.jobs, TaskQueueActivitiesPerSecond: float64(f.rate),
			// An eager activity would skip the queue, and with it the rate limit and the other workers.
			DisableEagerActivities: true,
			// The default sends a heartbeat only just in time, and a busy worker would count as lost.
			MaxHeartbeatThrottleInterval: 5 * time.Second,
			WorkerStopTimeout:            time.Minute,
			OnFatalError:                 func(err error) { failed <- err },
		})
		w.RegisterWorkflowWithOptions(runPart, workflow.RegisterOptions{Name: partWorkflow})
		w.RegisterActivityWithOptions(rowRunner{player}.run, activity.RegisterOptions{Name: rowActivity})
		if err := w.Start(); err != nil {
			return unreachable(err)
		}
		defer w.Stop()
		fmt.Fprintf(a.stderr, "working on the queue %q, %d rows at once\n", a.queue, f.jobs)
		select {
		case <-ctx.Done():
			return nil
		case err := <-failed:
			return unreachable(err)
		}
	})
}

// rowTask is the input of the activity. It holds the names of secrets, never their values.
type rowTask struct {
	Job     batch.Job `json:"job"`
	Row     batch.Row `json:"row"`
	Attempt attempt   `json:"attempt"`
}

type rowRunner struct{ player *batch.Player }

// What comes from a page is cut, so that a part's outcomes fit in one payload.
const maxOutcomeText = 300

func (r rowRunner) run(ctx context.Context, task rowTask) (batch.Outcome, error) {
	for _, name := range task.Job.Macro.Secrets {
		if !slices.Contains(r.player.Access.SecretNames(), name) {
			return batch.Outcome{}, temporal.NewApplicationError(fmt.Sprintf("a worker was started without --secret %s=VARIABLE", name), unsentError)
		}
	}
	defer beat(ctx)()
	var refusal error
	outcome := r.player.Play(ctx, task.Job, task.Row, func(asking context.Context) error {
		refusal = askToSend(asking, activity.GetClient(ctx), activity.GetInfo(ctx).WorkflowExecution, task.Attempt)
		return refusal
	})
	if !outcome.InputSent && (refusal != nil || outcome.Withdrawn() || outcome.Status == batch.Unavailable) {
		return batch.Outcome{}, temporal.NewApplicationError(outcome.Error.Error(), unsentError)
	}
	outcome.URL, outcome.Output = observe.Clip(outcome.URL, maxOutcomeText), observe.Clip(outcome.Output, maxOutcomeText)
	if outcome.Error != nil {
		outcome.Error.Message = observe.Clip(outcome.Error.Message, maxOutcomeText)
	}
	return outcome, nil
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
