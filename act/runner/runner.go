// Package runner gives an executor what all ops share: waiting for a target,
// the gate's permit to send input, and waiting for what that input started.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"jev/act"
	"jev/act/tabs"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/pagejs"
	"jev/observe"
)

// Executor performs one kind of op.
type Executor func(context.Context, *Step) error

// Executors holds them by the names of their ops.
type Executors map[string]Executor

// Supervisor is the session's part in one op.
type Supervisor interface {
	// Find and FindTo locate the op's target and its drop target. They are called again until it is ready.
	Find(context.Context, *observe.Snapshot) (observe.Match, error)
	FindTo(context.Context, *observe.Snapshot) (observe.Match, error)
	// Judge is asked before each input, and ends the op with the error that it returns.
	Judge(context.Context, act.Intent) error
	// Reveal fills in the placeholders of text that is about to be typed.
	Reveal(intent act.Intent, text string) (string, error)
	// RevealAddress fills in the secrets in an address that is about to be opened.
	RevealAddress(address string) (string, error)
	// Hide returns a page, and a text that is looked for on it, with secrets hidden.
	Hide(snap *observe.Snapshot, text string) (*observe.Snapshot, string)
	// IsSecret tells whether revealed text must reach no frame but its field's.
	IsSecret(text string) bool
	// KeepSecret hides a value from now on.
	KeepSecret(value string)
}

// Call is one op to perform.
type Call struct {
	Op         act.Op
	Supervisor Supervisor
	// DryRun finds the target and asks the gate, and sends nothing.
	DryRun bool
	// Accepted, if set, is the answer that the op got when it was recorded, and must get again.
	Accepted *act.Acceptance
	// Values are the run's params. A part of an address that comes from one differs from run to run.
	Values []string
}

// Outcome is what an op did, whether or not it failed.
type Outcome struct {
	// Snapshot is the one that Element and To were found in.
	Snapshot    *observe.Snapshot
	Element, To *observe.Element
	// Sent is set once input may have reached the page.
	Sent bool
	// Wrote is set when the input made the page send the site more than a GET.
	Wrote bool
	// Output is what an op that reads returns.
	Output string
	// Receipt is the site's answer, if there was any, and Acceptance what a replay should be held to.
	Receipt    *act.Receipt
	Acceptance *act.Acceptance
}

// Runner performs ops on a set of tabs. It is not safe for concurrent use.
type Runner struct {
	tabs      *tabs.Set
	executors Executors
	// lastInput is when the last op that sent something began.
	lastInput time.Time
	// dryFocus is what a dry run would have given the focus.
	dryFocus *observe.Element
	// fields are those that ops have set, and typing is the one that has not been left since.
	fields []*setField
	typing *setField
	memory
	// waited is the time that the site has taken.
	waited time.Duration
}

// New returns a runner of the ops that have an executor.
func New(set *tabs.Set, executors Executors) *Runner { return &Runner{tabs: set, executors: executors} }

// TakeWaited returns how long the site has been waited for since this was last called.
func (r *Runner) TakeWaited() time.Duration {
	waited := r.waited
	r.waited = 0
	return waited
}

// waiting returns the function that ends a wait for the site. Waits within it count once.
func (r *Runner) waiting() func() {
	before, since := r.waited, time.Now()
	return func() { r.waited = before + time.Since(since) }
}

// Do performs one validated op. Its error is a fault that says whether input was sent.
func (r *Runner) Do(ctx context.Context, call Call) (Outcome, error) {
	execute := r.executors[call.Op.Op]
	if execute == nil {
		return Outcome{}, fault.New(fault.BadInput, "%q is not an op that runs by itself", call.Op.Op)
	}
	s := &Step{Op: call.Op, DryRun: call.DryRun, Tabs: r.tabs, Started: time.Now(), runner: r, supervisor: call.Supervisor}
	err := s.Follow(ctx)
	if err == nil && s.Before.Dialog != nil && !s.Op.Is(act.PassesDialog) {
		err = browser.ErrDialog
	}
	if err == nil {
		err = s.perform(ctx, call, execute)
	}
	if s.Sent {
		r.lastInput = s.Started
	}
	if err == nil || errors.Is(err, errDryRun) {
		return s.Outcome, nil
	}
	return s.Outcome, s.explain(ctx, err)
}

// perform executes the op, and has the site's answer judged.
func (s *Step) perform(ctx context.Context, call Call, execute Executor) error {
	s.beginEvidence()
	effect := s.Op.Effect()
	if effect == act.Navigates && !s.DryRun {
		if err := s.flush(ctx, pagejs.End); err != nil {
			return err
		}
	}
	if effect == act.Navigates || s.Op.Is(act.Waits) {
		defer s.runner.waiting()()
	}
	err := execute(ctx, s)
	if s.Sent && effect == act.Navigates {
		s.runner.forgetPage("")
		if s.Op.URL != "" {
			s.runner.asked = s.Resolve(s.Op.URL)
		}
	}
	if s.Sent && effect == act.RunsCode {
		s.runner.fields = nil
	}
	sendsInput := effect == act.Presses || effect == act.Types || effect == act.Uploads
	if !s.Sent || !sendsInput || err != nil && !fault.Is(err, fault.NoEffect) {
		return err
	}
	switch {
	case s.evidence.sends:
	case s.Op.Is(act.AnswersDialog):
		s.evidence.sends = true
	case !s.Op.Is(act.SetsField):
		s.forgetTouched()
	case err == nil && s.Element != nil:
		s.keepField(ctx)
	}
	refusal, failure := s.collect(ctx, call)
	switch {
	case refusal == nil:
		return cmp.Or(err, failure)
	case err != nil:
		cause := fault.From(err, "")
		return fault.New(cause.Code, "%s: %s", cause.Message, refusal.Message).WithHint("%s", cause.Hint)
	}
	return refusal
}

// explain names the op and its target, and says whether input was sent.
func (s *Step) explain(ctx context.Context, err error) error {
	cause := s.Tabs.Explain(ctx, err)
	outcome := "; nothing was sent"
	if s.Sent {
		outcome = "; the input was sent"
	}
	if effect := s.Op.Effect(); effect == act.Reads || s.Sent && (effect == act.Navigates || cause.Code == fault.Refused) {
		outcome = ""
	}
	first, rest, more := strings.Cut(cause.Message, "\n")
	message := fmt.Sprintf("%s: %s%s", s.Describe(s.Op), first, outcome)
	if more {
		message += "\n" + rest
	}
	return &fault.Error{Code: cause.Code, Message: message, Hint: cause.Hint}
}

// Describe names an op with the element that it found, or else with the target that it was given.
func (o Outcome) Describe(op act.Op) string {
	switch {
	case o.Element != nil:
		return op.Op + " " + o.Element.Describe()
	case op.HasTarget():
		return op.Op + " " + op.Describe()
	}
	return op.Op
}
