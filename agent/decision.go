package agent

import (
	"cmp"
	"context"
	"slices"
	"time"

	"jev/act"
	"jev/act/runner"
	"jev/internal/fault"
	"jev/observe"
	"jev/providers"
)

// carryOut runs a decision's ops until one fails or the page changes under them. It returns an error only to end the run.
func (r *run) carryOut(ctx context.Context, decision providers.Decision) error {
	r.unfinished = providers.Decision{}
	ops, err := vetted(decision.Ops)
	if err != nil {
		return err
	}
	seen := r.request.Page
	for i, op := range ops {
		if limit := cmp.Or(r.task.MaxSteps, defaultMaxSteps); len(r.result.Steps) >= limit {
			return fault.New(fault.LimitReached, "stopped: hit max_steps=%d", limit).WithHint("raise --max-steps, or split the goal")
		}
		if op.Is(act.Composite) {
			return r.runLoop(ctx, op)
		}
		step := providers.Step{Op: r.described(op), URL: seen.URL}
		if r.progress.isWithdrawn(&r.request, step) {
			r.result.Stuck = true
			return fault.New(fault.GoalNotReached, "stopped: no progress; %s %s keeps being chosen and leads nowhere", op.Op, step.Op.Describe()).
				WithHint("say more exactly what to do, or give the steps to jev act")
		}
		if r.endings.repeatsRefused(step) {
			return r.endings.refusal
		}
		changed := false
		m := move{op: op, decided: true, irreversible: decision.Irreversible && i == len(ops)-1}
		m.find = asSeen(seen, op.Target, i > 0, &changed)
		if i == 0 && op.Commits() && r.rereadings < maxRereads {
			m.find = unlessReworded(m.find, seen, &changed)
		}
		if op.To != nil {
			m.findTo = asSeen(seen, *op.To, false, &changed)
		}
		started := time.Now()
		outcome, err := r.attempt(ctx, m)
		if err != nil && changed && !outcome.Sent {
			r.rereadings++
			return nil
		}
		r.rereadings = 0
		r.report(ctx, op, outcome, err, started)
		if fault.Is(err, fault.NeedsConfirmation) {
			r.unfinished = providers.Decision{Ops: ops[i:], Irreversible: decision.Irreversible}
			return err
		}
		r.remember(step, outcome, err)
		if err != nil {
			return fatal(ctx, outcome, err)
		}
		if r.session.vault.Scrub(r.session.tabs.Address()) != seen.URL {
			return nil
		}
	}
	return nil
}

// vetted strips approval, which is the caller's alone, and refuses what no decider may do.
func vetted(given []act.Op) ([]act.Op, error) {
	var ops []act.Op
	for _, op := range given {
		if op.Fields != nil {
			ops = append(ops, op.Fields...)
		} else {
			ops = append(ops, op)
		}
	}
	ops, err := act.Canonical(ops)
	if err != nil {
		return nil, fault.New(fault.GoalNotReached, "the decider chose an op that is not valid: %s", fault.From(err, "").Message).WithHint("try another model")
	}
	for i := range ops {
		ops[i].Confirm = false
		if ops[i].Is(act.Composite) {
			if err := checkLoop(&ops[i]); err != nil {
				return nil, err
			}
		} else if !ops[i].Is(act.Decidable) {
			return nil, fault.New(fault.BlockedByPolicy, "a decider may not use the op %s", ops[i].Op).WithHint("run it yourself with jev act")
		}
	}
	return ops, nil
}

// fatal picks out the failures after which deciding again could repeat an input, or cannot help.
func fatal(ctx context.Context, outcome runner.Outcome, err error) error {
	code := fault.From(err, "").Code
	if ctx.Err() != nil || code == fault.BrowserError || code == fault.SignedOut ||
		outcome.Sent && (code == fault.Timeout || code == fault.NavigationFailed) {
		return err
	}
	return nil
}

// described gives an op the role, name and context of its target, as the decider saw them.
func (r *run) described(op act.Op) act.Op {
	if el := r.request.Page.ByRef(op.Ref); op.Ref != "" && el != nil {
		op.Target = observe.Target{Ref: el.Ref, Role: el.Role, Name: el.Name, Within: el.Context}
	}
	return op
}

func (r *run) remember(step providers.Step, outcome runner.Outcome, err error) {
	step.Op = step.Op.MapText(func(_, text string) string { return r.session.vault.Scrub(text) })
	step.Receipt = r.session.scrubReceipt(outcome.Receipt)
	if step.OK = err == nil; err != nil {
		step.Error = r.session.scrubError(err).Error()
	}
	r.request.History = append(r.request.History, step)
	r.endings.note(step, outcome, err)
}

// asSeen finds what a decider chose in the snapshot that it saw. A page that has
// only redrawn the element still has it. One that has brought something new to
// decide on sets changed, for a later op of the batch.
func asSeen(seen *observe.Snapshot, target observe.Target, later bool, changed *bool) observe.Finder {
	chosen := seen.ByRef(target.Ref)
	stale := fault.New(fault.StaleRef, "the page changed after it was observed").WithHint("observe again")
	return func(now *observe.Snapshot) (observe.Match, error) {
		if *changed = later && (now.Document != seen.Document || bringsChoices(seen, now)); *changed || now.Document != seen.Document {
			return observe.Match{}, stale
		}
		if target.Ref == "" {
			return target.Find(now)
		}
		if chosen == nil {
			return observe.Match{}, fault.New(fault.StaleRef, "no such ref was observed").WithHint("choose among the observed refs")
		}
		if el := now.ByRef(target.Ref); el != nil {
			return observe.Match{Element: el}, nil
		}
		same := func(el *observe.Element) bool {
			return el.Role == chosen.Role && el.Name == chosen.Name && el.Context == chosen.Context
		}
		if redrawn := now.Within("", same); len(redrawn) == 1 && len(seen.Within("", same)) == 1 &&
			slices.Equal(now.Surroundings(redrawn[0]).Own, seen.Surroundings(chosen).Own) {
			return observe.Match{Element: redrawn[0]}, nil
		}
		*changed = later
		return observe.Match{}, stale
	}
}

// unlessReworded sets changed if the text around a target is no longer what the decider read, as when a price has moved.
func unlessReworded(find observe.Finder, seen *observe.Snapshot, changed *bool) observe.Finder {
	return func(now *observe.Snapshot) (observe.Match, error) {
		match, err := find(now)
		if err != nil || now == seen {
			return match, err
		}
		if then := seen.ByRef(match.Element.Ref); then != nil && !slices.Equal(seen.Surroundings(then).Own, now.Surroundings(match.Element).Own) {
			*changed = true
			return observe.Match{}, fault.New(fault.StaleRef, "the text around it changed after it was observed").WithHint("observe again")
		}
		return match, nil
	}
}

// bringsChoices reports whether a dialog, a usable field, an option or a suggestion has appeared.
func bringsChoices(seen, now *observe.Snapshot) bool {
	choices := func(snap *observe.Snapshot) int {
		count := len(snap.Dialogs)
		for _, el := range snap.Within("", func(el *observe.Element) bool { return !el.Disabled && (el.Field != nil || el.Role == "option") }) {
			if count++; el.Field != nil {
				count += len(el.Field.Options)
			}
		}
		return count
	}
	return choices(now) > choices(seen)
}
