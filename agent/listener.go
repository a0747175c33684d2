package agent

import "context"

// listener follows the ops of a job, in this order. An error ends the op with nothing sent.
type listener interface {
	beforeOp(context.Context, *operation) error
	// targetFound may be called again and again. The page is asked after it whether the target is ready.
	targetFound(context.Context, *operation) error
	// beforeInput is called when the target is ready, before the gate. An input that is not guarded must not wait for it.
	beforeInput(context.Context, *operation)
	// afterOp is called for each field of a fill_form, and afterStep once for all of them.
	afterOp(*operation, error)
	afterStep(context.Context, Step)
}

// listenerBase lets a listener leave out what it does not care about.
type listenerBase struct{}

func (listenerBase) beforeOp(context.Context, *operation) error    { return nil }
func (listenerBase) targetFound(context.Context, *operation) error { return nil }
func (listenerBase) beforeInput(context.Context, *operation)       {}
func (listenerBase) afterOp(*operation, error)                     {}
func (listenerBase) afterStep(context.Context, Step)               {}

// listening returns the job's own listeners, and the session's recording if there is one.
func (j *job) listening() []listener {
	if j.session.recording == nil || j.dryRun {
		return j.listeners
	}
	return append([]listener{j.session.recording}, j.listeners...)
}
