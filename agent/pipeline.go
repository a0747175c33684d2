package agent

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"jev/act"
	"jev/act/runner"
	"jev/internal/fault"
	"jev/observe"
)

// move is an op with where it comes from.
type move struct {
	op act.Op
	// find and findTo replace the search by the op's own targets.
	find, findTo observe.Finder
	// findField, if set, gives the finder of each field of a form.
	findField func(act.Op) observe.Finder
	// admit, if set, may refuse an input before the gate judges it.
	admit func(act.Intent) error
	// decided is set for a decider's op. Its text holds no params, and it cannot approve itself.
	decided bool
	// irreversible is a model's opinion.
	irreversible bool
	// starts is set for opening the start URL.
	starts bool
	// accepted is the answer that a replayed op must get again.
	accepted *act.Acceptance
	// testsRefusal lets the caller's checks say whether a refusal is what was wanted.
	testsRefusal bool
}

// operation is one move on its way through the pipeline. It implements runner.Supervisor.
type operation struct {
	*job
	move
	gateState
	dryRun    bool
	listeners []listener

	// filled is the op with its params filled in.
	filled  act.Op
	outcome runner.Outcome
	// wasRefused is set when the site refused the op, and that is no failure.
	wasRefused bool
}

// attempt takes an op through the pipeline. The caller reports it as a step.
func (j *job) attempt(ctx context.Context, m move) (runner.Outcome, error) {
	if m.op.Fields != nil {
		return j.fillForm(ctx, m)
	}
	return (&operation{job: j, move: m, dryRun: j.dryRun, listeners: j.listening()}).run(ctx)
}

// performUnlisted is for what is no step: the setup, opening the start URL, a check's script.
// No listener hears of it, and it happens in a dry run too.
func (j *job) performUnlisted(ctx context.Context, op act.Op) (runner.Outcome, error) {
	return (&operation{job: j, move: move{op: op}, filled: op}).run(ctx)
}

// run is the one path that every op takes. The runner finds the target through Find, asks
// Judge for a permit, sends the input once, waits for what that started and reads it back.
func (o *operation) run(ctx context.Context) (runner.Outcome, error) {
	if o.filled.Op == "" {
		o.filled = o.fillMove(o.move)
	}
	if o.op.Effect() != act.Navigates {
		if err := o.session.needConsentHere(ctx); err != nil {
			return runner.Outcome{}, err
		}
	}
	for _, l := range o.listeners {
		if err := l.beforeOp(ctx, o); err != nil {
			return runner.Outcome{}, err
		}
	}
	var err error
	o.outcome, err = o.session.runner.Do(ctx, runner.Call{
		Op: o.filled, Supervisor: o, DryRun: o.dryRun, Accepted: o.accepted, Values: slices.Collect(maps.Values(o.values.all())),
	})
	o.noteApproval()
	err = o.stopIfHeld(o.weighRefusal(ctx, err))
	for _, l := range o.listeners {
		l.afterOp(o, err)
	}
	o.session.toolbox.CaptureOp(ctx)
	return o.outcome, err
}

// fillForm tries every field dry before it fills any.
func (j *job) fillForm(ctx context.Context, form move) (total runner.Outcome, err error) {
	var fields []*operation
	for _, field := range form.op.Fields {
		field.Confirm = field.Confirm || form.op.Confirm
		m := move{op: field, decided: form.decided}
		if form.findField != nil {
			m.find = form.findField(field)
		}
		fields = append(fields, &operation{job: j, move: m, dryRun: true})
	}
	for _, field := range fields {
		if _, err := field.run(ctx); err != nil {
			return total, err
		}
	}
	for _, field := range fields {
		field.dryRun, field.listeners = j.dryRun, j.listening()
		outcome, err := field.run(ctx)
		total.Sent, total.Wrote = total.Sent || outcome.Sent, total.Wrote || outcome.Wrote
		total.Receipt = joinReceipts(total.Receipt, outcome.Receipt)
		if err != nil {
			return total, err
		}
	}
	return total, nil
}

// Find implements runner.Supervisor.
func (o *operation) Find(ctx context.Context, snap *observe.Snapshot) (observe.Match, error) {
	match, err := o.search(snap, o.find, o.filled)
	if err != nil {
		return match, err
	}
	o.outcome.Snapshot, o.outcome.Element = snap, match.Element
	for _, l := range o.listeners {
		if err := l.targetFound(ctx, o); err != nil {
			return match, runner.Final{Cause: err}
		}
	}
	return match, nil
}

// FindTo implements runner.Supervisor.
func (o *operation) FindTo(_ context.Context, snap *observe.Snapshot) (observe.Match, error) {
	return o.search(snap, o.findTo, act.Op{Target: *o.filled.To})
}

// search refuses a ref from another document, since refs restart with each.
func (o *operation) search(snap *observe.Snapshot, custom observe.Finder, op act.Op) (observe.Match, error) {
	s := o.session
	if s.refDocument == "" {
		s.refDocument = snap.Document
	}
	if custom != nil && o.untrusted {
		return s.findHidden(snap, custom)
	}
	if custom != nil {
		return custom(snap)
	}
	if op.Ref != "" && snap.Document != s.refDocument {
		return observe.Match{}, fault.New(fault.StaleRef, "the ref is from another page than this one").
			WithHint("observe again, or name the target by role and name")
	}
	return s.findHidden(snap, o.withHiddenTarget(op).Find)
}

// Judge implements runner.Supervisor.
func (o *operation) Judge(ctx context.Context, intent act.Intent) error {
	if o.admit != nil {
		if err := o.admit(intent); err != nil {
			return err
		}
	}
	for _, l := range o.listeners {
		l.beforeInput(ctx, o)
	}
	if err := o.passGate(ctx, intent); err != nil {
		return err
	}
	o.permitted = &intent
	return nil
}

// report scrubs a step and adds it to the result.
func (j *job) report(ctx context.Context, op act.Op, outcome runner.Outcome, err error, started time.Time) {
	j.reportAs(ctx, Step{}, op, outcome, err, started)
}

// reportAs is report for a step that says more than an op's outcome does.
func (j *job) reportAs(ctx context.Context, step Step, op act.Op, outcome runner.Outcome, err error, started time.Time) {
	s := j.session
	target := observe.MapTarget(op.Target, j.fill)
	if el := outcome.Element; el != nil {
		target = observe.Target{Ref: el.Ref, Role: el.Role, Name: el.Name, Within: el.Context}
	}
	step.Op, step.Ref, step.Role = op.Op, target.Ref, target.Role
	step.Name, step.Within = s.vault.Scrub(target.Name), s.vault.Scrub(target.Within)
	step.OK, step.Sent, step.Wrote, step.MS = err == nil, outcome.Sent, outcome.Wrote, time.Since(started).Milliseconds()
	step.Output, step.Receipt = s.vault.Scrub(outcome.Output), s.scrubReceipt(outcome.Receipt)
	if strings.Contains(j.at, ".") {
		step.At = j.at
	}
	if err != nil {
		step.Error = s.scrubError(err)
	}
	j.result.Steps = append(j.result.Steps, step)
	for _, l := range j.listening() {
		l.afterStep(ctx, step)
	}
	if j.OnStep != nil {
		j.OnStep(step)
	}
}
