package agent

import (
	"cmp"
	"context"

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
	// Load finds the macros that the ops call.
	Load Loader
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

// Check reports what is wrong with the ops, the checks or their values. It needs no browser.
func (b Batch) Check(ctx context.Context) error {
	_, err := newCompiler(b.Inputs, b.Load, nil, b.Untrusted).batch(ctx, b)
	return err
}

func (j *job) runBatch(ctx context.Context, batch Batch) error {
	program, err := newCompiler(j.Inputs, batch.Load, j.session.vault.Names(), j.untrusted).batch(ctx, batch)
	if err != nil {
		return err
	}
	url, err := j.begin(batch.URL, nil, nil)
	if err == nil {
		err = j.open(ctx, url)
	}
	if err != nil {
		return err
	}
	f := &flow{job: j, program: program, keepsGoing: batch.KeepGoing, testsRefusal: program.checks != nil}
	f.signIn.opened = url != ""
	err = f.run(ctx, block{program: program, ops: program.ops}, &position{})
	if err := cmp.Or(err, f.failure); err != nil || j.dryRun {
		return cmp.Or(j.tolerated, err)
	}
	err = j.settleInput(ctx, !batch.Last)
	if fault.Is(err, fault.Refused) && f.testsRefusal {
		j.tolerated, err = err, nil
	}
	if err == nil {
		err = j.verify(ctx, program.checks)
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
