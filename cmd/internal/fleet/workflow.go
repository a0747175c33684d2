// Package fleet runs the rows of a job on many machines, as Temporal workflows.
package fleet

import (
	"errors"
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"jev/cmd/internal/batch"
	"jev/internal/fault"
)

// These names are in the histories of running jobs. A change to the workflow's logic needs a new workflow name.
const (
	partWorkflow = "jev.part.v1"
	rowActivity  = "jev.row.v1"

	sendingUpdate = "sending"
	approveSignal = "approve"
	// A part sends queueSignal to the one before it, and gets turnSignal when that has no row left to start.
	queueSignal = "queue"
	turnSignal  = "turn"
	rowsQuery   = "rows"
	jobQuery    = "job"
	summaryMemo = "summary"
)

// maxAttempts bounds how often a row is started again after a worker was lost before any input.
const maxAttempts = 5

// part is a few hundred rows of a job: the input of one workflow, all that it carries to its next run, and its result.
type part struct {
	Job batch.Job `json:"job"`
	// After is the ID of the part before, until that has passed the turn.
	After string `json:"after,omitempty"`
	// Next are the parts that wait for the turn.
	Next []string `json:"next,omitempty"`
	// Window is how many rows are handed to workers at once.
	Window      int `json:"window"`
	MaxFailures int `json:"max_failures"`
	// LostAfter is how long a worker may go without a heartbeat.
	LostAfter time.Duration `json:"lost_after"`
	Rows      []partRow     `json:"rows"`
	turn
}

// turn is what one part hands to the next.
type turn struct {
	Failures int `json:"failures,omitempty"`
	// Stopped says why no more rows start.
	Stopped string `json:"stopped,omitempty"`
}

type partRow struct {
	batch.Row
	// Sealed holds the row's own secrets, encrypted.
	Sealed  []byte   `json:"sealed,omitempty"`
	Approve []string `json:"approve,omitempty"`
	// Attempt counts the activities started. Only the latest may send input, and Lost counts those that vanished.
	Attempt int            `json:"attempt,omitempty"`
	Lost    int            `json:"lost,omitempty"`
	Outcome *batch.Outcome `json:"outcome,omitempty"`

	running, sending bool
	cancel           workflow.CancelFunc
}

func (r partRow) unstarted() bool { return r.Outcome == nil && !r.running }
func (r partRow) waiting() bool   { return r.Outcome != nil && r.Outcome.Status == batch.Waiting }

// summary is a part's memo, which can be read while no worker runs.
type summary struct {
	Tally   batch.Tally `json:"tally"`
	Queued  bool        `json:"queued,omitempty"`
	Stopped string      `json:"stopped,omitempty"`
}

func (p *part) summary() summary {
	tally := batch.Tally{Rows: len(p.Rows), Remaining: len(p.Rows)}
	for _, row := range p.Rows {
		if row.Outcome != nil {
			tally.Count(*row.Outcome)
		}
	}
	return summary{Tally: tally, Queued: p.After != "", Stopped: p.Stopped}
}

// attempt names one start of one row.
type attempt struct {
	Index   int `json:"index"`
	Attempt int `json:"attempt"`
}

// approval lets the rows with these numbers past the op that each waits before.
type approval struct {
	Rows []int `json:"rows"`
}

// partRun is one run of the workflow.
type partRun struct {
	part
	// ctx outlives a cancellation, so that a row that has sent input can end.
	ctx     workflow.Context
	running int
	inbox   workflow.Selector
}

func runPart(cancelable workflow.Context, input part) (part, error) {
	ctx, _ := workflow.NewDisconnectedContext(cancelable)
	p := &partRun{part: input, ctx: ctx}
	err := errors.Join(
		workflow.SetQueryHandler(ctx, rowsQuery, func() ([]partRow, error) { return p.Rows, nil }),
		workflow.SetQueryHandler(ctx, jobQuery, func() (batch.Job, error) { return input.Job, nil }),
		workflow.SetUpdateHandlerWithOptions(ctx, sendingUpdate, p.grant, workflow.UpdateHandlerOptions{Validator: p.mayGrant}),
	)
	if err != nil {
		return part{}, err
	}
	p.listen(cancelable)
	// A part that has ended cannot be signalled, and has nothing left to wait for.
	if self := workflow.GetInfo(ctx).WorkflowExecution.ID; p.After != "" &&
		workflow.SignalExternalWorkflow(ctx, p.After, "", queueSignal, self).Get(ctx, nil) != nil {
		p.After = ""
	}
	var shown summary
	for {
		for p.inbox.HasPending() {
			p.inbox.Select(ctx)
		}
		if cancelable.Err() != nil {
			p.stop("it was canceled")
		}
		renew := workflow.GetInfo(ctx).GetContinueAsNewSuggested()
		if !renew {
			p.startRows()
		}
		if now := p.summary(); now != shown {
			shown = now
			if workflow.UpsertMemo(ctx, map[string]any{summaryMemo: now}) != nil {
				return part{}, errors.New("the summary cannot be stored")
			}
		}
		switch {
		case len(p.Next) > 0 && (p.Stopped != "" || p.After == "" && !slices.ContainsFunc(p.Rows, partRow.unstarted)):
			p.passTurn()
		case p.running == 0 && (p.Stopped != "" || shown.Tally.Remaining+shown.Tally.Waiting == 0):
			p.Job = batch.Job{}
			return p.part, nil
		case p.running == 0 && renew:
			return part{}, workflow.NewContinueAsNewError(ctx, partWorkflow, p.part)
		default:
			p.inbox.Select(ctx)
		}
	}
}

func (p *partRun) listen(cancelable workflow.Context) {
	p.inbox = workflow.NewSelector(p.ctx)
	onSignal(p, approveSignal, p.approve)
	onSignal(p, queueSignal, func(next string) { p.Next = append(p.Next, next) })
	onSignal(p, turnSignal, func(given turn) {
		p.After, p.Failures = "", given.Failures
		if given.Stopped != "" {
			p.stop(given.Stopped)
		}
	})
	// A cancellation only has to wake the loop.
	canceled, settle := workflow.NewFuture(p.ctx)
	workflow.Go(p.ctx, func(ctx workflow.Context) {
		cancelable.Done().Receive(ctx, nil)
		settle.Set(nil, nil)
	})
	p.inbox.AddFuture(canceled, func(workflow.Future) {})
}

func onSignal[T any](p *partRun, name string, handle func(T)) {
	p.inbox.AddReceive(workflow.GetSignalChannel(p.ctx, name), func(signals workflow.ReceiveChannel, _ bool) {
		var value T
		if signals.ReceiveAsync(&value) {
			handle(value)
		}
	})
}

func (p *partRun) passTurn() {
	next := p.Next[0]
	p.Next = p.Next[1:]
	// It fails only for a part that has already ended.
	_ = workflow.SignalExternalWorkflow(p.ctx, next, "", turnSignal, p.turn).Get(p.ctx, nil)
}

func (p *partRun) startRows() {
	for i := range p.Rows {
		row := &p.Rows[i]
		if p.After != "" || p.Stopped != "" || p.running >= p.Window {
			return
		}
		if !row.unstarted() {
			continue
		}
		ctx, cancel := workflow.WithCancel(workflow.WithActivityOptions(p.ctx, workflow.ActivityOptions{
			StartToCloseTimeout: p.Job.Timeout + p.LostAfter,
			HeartbeatTimeout:    p.LostAfter,
			// Only the workflow knows whether input was sent, so only it may retry.
			RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 1},
		}))
		row.Attempt++
		row.running, row.sending, row.cancel = true, false, cancel
		p.running++
		task := rowTask{
			Row: row.Row, Sealed: row.Sealed, Approve: row.Approve,
			Attempt: attempt{i, row.Attempt}, Room: maxOutcomesBytes / len(p.Rows),
		}
		p.inbox.AddFuture(workflow.ExecuteActivity(ctx, rowActivity, task), func(result workflow.Future) { p.settle(row, result) })
	}
}

// mayGrant refuses a worker that the workflow has given up on: its row may be running elsewhere.
func (p *partRun) mayGrant(asked attempt) error {
	if asked.Index < 0 || asked.Index >= len(p.Rows) || !p.Rows[asked.Index].running || p.Rows[asked.Index].Attempt != asked.Attempt || p.Stopped != "" {
		return errors.New("this attempt may no longer send input")
	}
	return nil
}

// grant is in the history before the worker hears of it, and so before any input.
func (p *partRun) grant(_ workflow.Context, asked attempt) error {
	err := p.mayGrant(asked)
	if err == nil {
		p.Rows[asked.Index].sending = true
	}
	return err
}

func (p *partRun) settle(row *partRow, result workflow.Future) {
	var outcome batch.Outcome
	err := result.Get(p.ctx, &outcome)
	row.running = false
	p.running--
	switch {
	case err == nil:
	case row.sending && !isUnsent(err):
		outcome = batch.CutOff("its worker was lost")
	case p.Stopped != "":
		return
	case row.Lost+1 < maxAttempts:
		row.Lost++
		return
	default:
		outcome = batch.Outcome{Status: batch.Unavailable, Error: fault.New(fault.BrowserUnavailable, "no worker could run it: %v", errors.Unwrap(err)).
			WithHint("look at the workers' logs, then run the same command")}
	}
	row.Outcome = &outcome
	if p.Job.StopsAt(outcome) {
		p.stop(stoppedBySignIn)
	}
	p.Failures = outcome.Streak(p.Failures)
	if p.MaxFailures > 0 && p.Failures >= p.MaxFailures {
		p.stop("too many rows failed one after another")
	}
}

const stoppedBySignIn = "the site asked for a sign-in"

// unsentError is the type of an activity's error that vouches that no input was sent.
const unsentError = "unsent"

func isUnsent(err error) bool {
	cause, ok := errors.AsType[*temporal.ApplicationError](err)
	return ok && cause.Type() == unsentError
}

// stop withdraws the rows that have sent nothing. The others run to their end.
func (p *partRun) stop(why string) {
	if p.Stopped != "" {
		return
	}
	p.Stopped = why
	for _, row := range p.Rows {
		if row.running && !row.sending {
			row.cancel()
		}
	}
}

func (p *partRun) approve(given approval) {
	for i := range p.Rows {
		if row := &p.Rows[i]; p.Stopped == "" && row.waiting() && row.Outcome.Pending != nil && slices.Contains(given.Rows, row.Number) {
			row.Approve, row.Outcome = append(row.Approve, row.Outcome.Pending.Name), nil
		}
	}
}
