package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"jev/act"
	"jev/act/runner"
	"jev/assert"
	"jev/internal/fault"
	"jev/macros"
)

// flow is the interpreter of a batch or a macro. All that it needs to go on after a stop is in position.
type flow struct {
	*job
	program *program
	// keepsGoing runs the remaining steps of the top level after one fails. failure is then the first that did.
	keepsGoing bool
	failure    error
	// testsRefusal lets the last input be refused if the caller's checks pass.
	testsRefusal bool
	signIn       signInWatch
	// emitted holds the records of a first try, which a second one does not add again.
	emitted []act.Record
}

// position is how far a list of steps has come, with the state of the step that is under way.
type position struct {
	at int
	// body is set while that step runs steps of its own: branch names them.
	body   *position
	branch string
	rounds int
	list   *list
	callee *values
	// unsure is set when the step's input was sent and nobody saw what came of it.
	unsure bool
}

// block is a list of steps and where it stands.
type block struct {
	program *program
	ops     []act.Op
	// path leads the paths of its steps in its own program, and caller is the path of the call that ran that.
	path, caller string
	// visit is the record that the steps are for, if any.
	visit *visit
	// inLoop and inBranch say what encloses the steps.
	inLoop, inBranch bool
}

// step is one op of a block.
type step struct {
	block
	op act.Op
	// at is its path in its program, and rest the ops from it on.
	at   string
	rest []act.Op
}

func (s step) body(branch string, ops []act.Op) block {
	inner := s.block
	inner.ops, inner.path = ops, s.at+"."+branch+"."
	return inner
}

func (s step) isTopLevel() bool { return s.path == "" && s.caller == "" }

// recorded is what a macro keeps with the step.
func (s step) recorded() macros.Step {
	recorded := s.program.macro.StepAt(s.at)
	recorded.Op = s.op
	return recorded
}

// composite runs an op that steers others or keeps a value. What it puts into the Step is reported.
type composite func(*flow, context.Context, step, *position, *Step) error

func compositeOf(op act.Op) composite {
	return map[string]composite{
		"check": (*flow).check, "if": (*flow).branch, "while": (*flow).repeat, "each": (*flow).each,
		"get": (*flow).get, "emit": (*flow).emit, "call": (*flow).call,
	}[op.Op]
}

// run takes a block's steps from where the position stands.
func (f *flow) run(ctx context.Context, b block, pos *position) error {
	for pos.at < len(b.ops) {
		s := step{block: b, op: b.ops[pos.at], at: b.path + strconv.Itoa(pos.at+1), rest: b.ops[pos.at:]}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := f.runStep(ctx, s, pos); err != nil && !f.goesOnAfter(ctx, s, err) {
			return err
		}
		*pos = position{at: pos.at + 1}
	}
	return nil
}

// goesOnAfter notes a failure that does not end the run. A dry run shows every stop at the gate.
func (f *flow) goesOnAfter(ctx context.Context, s step, err error) bool {
	isStop := fault.Is(err, fault.NeedsConfirmation)
	if ctx.Err() != nil || !f.dryRun && (isStop || !f.keepsGoing || !s.isTopLevel()) {
		return false
	}
	if f.failure == nil || isStop && !fault.Is(f.failure, fault.NeedsConfirmation) {
		f.failure = err
	}
	return true
}

func (f *flow) runStep(ctx context.Context, s step, pos *position) error {
	started := time.Now()
	f.at = s.caller + s.at
	isNew := pos.body == nil && pos.list == nil
	if isNew {
		if err := f.prepare(ctx, s); err != nil {
			f.report(ctx, s.op, runner.Outcome{}, err, started)
			return f.placed(s, err)
		}
	}
	// The pipeline takes a fill_form apart itself.
	steer := compositeOf(s.op)
	if steer == nil {
		return f.placed(s, f.runOp(ctx, s, pos))
	}
	f.session.recording.beginFlowOp(f.job, s.op)
	report := Step{}
	err := steer(f, ctx, s, pos, &report)
	f.at = s.caller + s.at
	f.session.recording.endFlowOp(f.job, err)
	failedWithin := pos.body != nil
	if err != nil && !failedWithin {
		err = f.orSignedOut(ctx, s, err)
	}
	if err == nil || !failedWithin || report.Count != nil {
		f.reportAs(ctx, report, s.op, runner.Outcome{}, err, started)
	}
	if failedWithin {
		return err
	}
	return f.placed(s, err)
}

// prepare makes sure that a step has its values, and is on the page that it is meant for.
func (f *flow) prepare(ctx context.Context, s step) error {
	if err := f.values.check(s.op.Own(), s.program.keeps, f.session.tabs.Address()); err != nil {
		return err
	}
	if s.visit != nil && s.needsRecord() {
		if err := s.visit.show(ctx); err != nil {
			return f.orSignedOut(ctx, s, err)
		}
	}
	f.signIn.checked = f.session.page()
	return f.refuseSignInPage(ctx, s)
}

func (f *flow) runOp(ctx context.Context, s step, pos *position) error {
	started := time.Now()
	m := f.moveFor(s)
	if s.op.Optional {
		present, err := f.isPresent(ctx, s)
		if err != nil || !present {
			f.session.recording.skipped(f.job, s.op)
			f.reportAs(ctx, Step{Skipped: err == nil}, s.op, runner.Outcome{}, err, started)
			return err
		}
	}
	outcome, err := f.attempt(ctx, m)
	if err != nil && !outcome.Sent {
		err = f.orSignedOut(ctx, s, err)
	}
	if err == nil && s.op.Is(act.TypesText) {
		f.signIn.noteUse()
	}
	pos.unsure = err != nil && outcome.Sent && s.op.Commits() && fault.CutsOff(err)
	f.report(ctx, s.op, outcome, err, started)
	return err
}

// placed says where in a macro or a flow an error arose.
func (f *flow) placed(s step, err error) error {
	if err == nil || s.isTopLevel() && !f.program.isMacro {
		return err
	}
	place := fmt.Sprintf("step %s of %d", s.at, len(s.ops))
	if !s.isTopLevel() {
		place = "step " + s.caller + s.at
	}
	if s.visit != nil {
		place += fmt.Sprintf(`, for "%s"`, s.visit.subject)
	}
	cause := fault.From(err, fault.BrowserError)
	if cause.Code == fault.NeedsConfirmation && f.result.Pending != nil && s.program.isMacro {
		cause = cause.WithHint("a macro holds no approval; if that is what you want, give --approve %s", f.result.Pending.glob())
	}
	return fault.New(cause.Code, "%s: %s", place, cause.Message).WithHint("%s", cause.Hint)
}

func (s step) patience(usual time.Duration) time.Duration {
	return cmp.Or(time.Duration(s.op.TimeoutMS)*time.Millisecond, usual)
}

func (f *flow) check(ctx context.Context, s step, _ *position, report *Step) error {
	if f.dryRun {
		report.Skipped = true
		return nil
	}
	if err := f.settleBefore(ctx); err != nil {
		return err
	}
	results, err := f.judge(ctx, checkedPage{job: f.job, visit: s.visit}, s.op.Checks, s.patience(assert.Patience))
	if err != nil {
		return err
	}
	if err := firstFailure(results); err != nil {
		f.result.Checks, f.result.Verified = results, new(false)
		return err
	}
	f.signIn.noteUse()
	f.checkedAt = len(f.result.Steps) + 1
	return nil
}

// holds judges a condition. One that cannot be judged stops the flow: it must not pick a branch by default.
func (f *flow) holds(ctx context.Context, s step, page checkedPage) (bool, error) {
	results, err := f.judge(ctx, page, s.op.Checks, s.patience(0))
	isFalse := slices.ContainsFunc(results, func(r assert.Result) bool { return !r.OK && !r.Unread })
	if err != nil || isFalse {
		return false, err
	}
	return true, firstFailure(results)
}

func (f *flow) branch(ctx context.Context, s step, pos *position, report *Step) error {
	if pos.body == nil {
		holds, err := f.holds(ctx, s, checkedPage{job: f.job, visit: s.visit})
		if err != nil {
			return err
		}
		pos.body, pos.branch = &position{}, "else"
		if holds {
			pos.branch = "then"
		}
	}
	body := s.body(pos.branch, map[string][]act.Op{"then": s.op.Then, "else": s.op.Else}[pos.branch])
	body.inBranch, report.Branch = true, pos.branch
	return f.run(ctx, body, pos.body)
}

func (f *flow) repeat(ctx context.Context, s step, pos *position, report *Step) error {
	body := s.body("do", s.op.Do)
	body.inLoop, report.Count = true, new(0)
	for limit := cmp.Or(s.op.Max, act.DefaultMax); ; pos.rounds++ {
		*report.Count = pos.rounds
		if pos.body == nil {
			// A message that has gone would keep the loop going for ever.
			holds, err := f.holds(ctx, s, checkedPage{job: f.job, visit: s.visit, nowOnly: true})
			if err != nil || !holds || f.dryRun && pos.rounds > 0 {
				return err
			}
			if pos.rounds == limit {
				return fault.New(fault.LimitReached, "while: the checks still hold after %d rounds", limit).
					WithHint(`raise "max", or see whether the body changes what they check`)
			}
			pos.body = &position{}
		}
		if err := f.run(ctx, body, pos.body); err != nil {
			return err
		}
		pos.body = nil
	}
}

func (f *flow) emit(_ context.Context, s step, _ *position, _ *Step) error {
	record := s.op.MapText(f.fill).Emitted
	for i := range record {
		record[i].Text = f.session.vault.Scrub(record[i].Text)
	}
	if at := slices.IndexFunc(f.emitted, func(earlier act.Record) bool { return slices.Equal(earlier, record) }); at >= 0 {
		f.emitted = slices.Delete(f.emitted, at, at+1)
		return nil
	}
	f.result.Records = append(f.result.Records, record)
	if f.OnRecord == nil || f.dryRun {
		return nil
	}
	if err := f.OnRecord(record); err != nil {
		return fault.From(err, fault.StorageError)
	}
	return nil
}

// call runs another macro with values of its own, and takes over those that it has kept.
func (f *flow) call(ctx context.Context, s step, pos *position, _ *Step) error {
	callee := s.program.calls[s.at]
	if pos.callee == nil {
		pos.callee = f.values.forCallee(s.op.Params, f.Params)
	}
	caller := f.values
	f.values = pos.callee
	err := f.runCallee(ctx, callee, block{caller: s.caller + s.at + ".", inLoop: s.inLoop, inBranch: s.inBranch, visit: s.visit}, pos)
	f.values = caller
	if err == nil {
		caller.takeOver(pos.callee, callee.keeps)
	}
	return err
}

func (f *flow) runCallee(ctx context.Context, callee *program, b block, pos *position) error {
	defer f.session.recording.pause()()
	b.program, b.ops = callee, callee.ops
	if callee.macro.URL != "" {
		b.visit = nil
	}
	if pos.body == nil && callee.macro.URL != "" {
		nav := act.Op{Op: "nav", URL: callee.macro.URL}
		if err := f.values.check(nav, nil, f.session.tabs.Address()); err != nil {
			return err
		}
		if _, err := (&operation{job: f.job, move: move{op: nav}}).run(ctx); err != nil {
			return err
		}
	}
	pos.body = cmp.Or(pos.body, &position{})
	if err := f.run(ctx, b, pos.body); err != nil || f.dryRun || callee.checks == nil {
		return err
	}
	if err := f.settleBefore(ctx); err != nil {
		return err
	}
	results, err := f.judge(ctx, checkedPage{job: f.job}, callee.checks, assert.Patience)
	return cmp.Or(err, firstFailure(results))
}

// settleBefore sees the last input through before the page is judged, or another record is taken up.
func (f *flow) settleBefore(ctx context.Context) error { return f.settleInput(ctx, true) }
