package agent

import (
	"cmp"
	"context"
	"slices"

	"jev/act"
	"jev/assert"
	"jev/internal/fault"
)

// Batch is ops to run in order, and the checks that prove them.
type Batch struct {
	// URL, if set, is opened first.
	URL    string
	Ops    []act.Op
	Checks []assert.Check
	Inputs
	// DryRun finds each target and asks the gate, and sends nothing.
	DryRun bool
	// KeepGoing runs the remaining ops after one fails. A stop at the gate still ends the batch.
	KeepGoing bool
	// Untrusted says that a model wrote the ops, so that they may upload only Files.
	Untrusted bool
	// Last says that no call follows on this page, so that a native dialog which is left open is a failure.
	Last bool
}

// Act runs a batch. Nothing runs unless every op and check is valid.
func (s *Session) Act(ctx context.Context, batch Batch) Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	j := s.newJob(batch.Inputs)
	j.dryRun, j.untrusted, j.byModel = batch.DryRun, batch.Untrusted, batch.Untrusted
	return j.end(ctx, j.runBatch(ctx, batch))
}

// Assert runs checks on the current page, or on url if that is not empty.
func (s *Session) Assert(ctx context.Context, url string, checks []assert.Check) Result {
	if len(checks) == 0 {
		return Failure(assert.Validate(checks))
	}
	return s.Act(ctx, Batch{URL: url, Checks: checks})
}

func (j *job) runBatch(ctx context.Context, batch Batch) (err error) {
	if len(batch.Ops) > 0 || len(batch.Checks) == 0 {
		if batch.Ops, err = act.Canonical(batch.Ops); err != nil {
			return err
		}
	}
	if batch.Checks, err = canonicalChecks(batch.Checks); err != nil {
		return err
	}
	url, err := j.begin(batch.URL, nil, batch.Ops, batch.Checks)
	if err == nil {
		err = j.open(ctx, url)
	}
	if err != nil {
		return err
	}
	var first, stop error
	for i, op := range batch.Ops {
		isLastInput := !slices.ContainsFunc(batch.Ops[i+1:], func(later act.Op) bool { return later.Effect() != act.Reads })
		_, err := j.perform(ctx, move{op: op, testsRefusal: isLastInput && len(batch.Checks) > 0})
		if first = cmp.Or(first, err); fault.Is(err, fault.NeedsConfirmation) {
			stop = cmp.Or(stop, err)
		}
		if err != nil && (ctx.Err() != nil || !j.dryRun && (stop != nil || !batch.KeepGoing)) {
			break
		}
	}
	if first != nil || j.dryRun {
		return cmp.Or(stop, j.tolerated, first)
	}
	err = j.settleInput(ctx, !batch.Last)
	if fault.Is(err, fault.Refused) && len(batch.Checks) > 0 {
		j.tolerated, err = err, nil
	}
	if err == nil {
		err = j.verify(ctx, batch.Checks)
	}
	if err != nil && j.tolerated != nil {
		return j.failLastInput(j.tolerated)
	}
	return err
}

func canonicalChecks(checks []assert.Check) ([]assert.Check, error) {
	if len(checks) == 0 {
		return nil, nil
	}
	return assert.Canonical(checks)
}
