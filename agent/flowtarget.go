package agent

import (
	"context"
	"slices"
	"time"

	"jev/act"
	"jev/act/runner"
	"jev/assert"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/placeholder"
	"jev/macros"
	"jev/macros/match"
	"jev/observe"
)

// moveFor gives a step what was recorded with it, and keeps its target out of other records.
func (f *flow) moveFor(s step) move {
	recorded := s.recorded()
	m := move{op: s.op, accepted: recorded.Accepted}
	isInput := func(op act.Op) bool { return op.Effect() != act.Reads || op.Is(act.Composite) }
	m.testsRefusal = f.testsRefusal && s.isTopLevel() && !slices.ContainsFunc(s.rest[1:], isInput)
	if !s.program.isMacro && s.visit == nil {
		return m
	}
	m.find = f.finder(s, recorded)
	m.findField = func(field act.Op) observe.Finder { return f.finder(s, macros.Step{Op: field}) }
	if s.op.To != nil {
		m.findTo = f.hiding(match.ToFinder(recorded, f.values.all()))
	}
	if s.op.Is(act.AnswersDialog) && recorded.Context != nil {
		m.admit = func(intent act.Intent) error {
			return match.CheckQuestion(recorded, f.session.vault.Scrub(intent.Question), f.values.all())
		}
	}
	return m
}

// finder looks in each area that the step may use, and takes a resembling target only if none has an exact one.
func (f *flow) finder(s step, recorded macros.Step) observe.Finder {
	values := f.values.all()
	for _, name := range placeholder.NamesAndCells(recorded.Op.Name + " " + recorded.Op.Within) {
		if value, known := f.values.lookup(name); known {
			values[name] = value
		}
	}
	target := observe.MapTarget(recorded.Op.Target, f.fill)
	return f.hiding(func(snap *observe.Snapshot) (best observe.Match, err error) {
		for _, area := range s.visit.areas(snap, target) {
			found, refusal := match.Finder(recorded, values, area)(snap)
			switch {
			case refusal == nil && !found.Loose || refusal != nil && !fault.Is(refusal, fault.NotFound):
				return found, refusal
			case refusal == nil && best.Element == nil:
				best = found
			case err == nil:
				err = refusal
			}
		}
		if best.Element != nil {
			return best, nil
		}
		return best, s.visit.explain(err, target)
	})
}

// hiding matches on the page as a recording sees it, with secrets hidden.
func (f *flow) hiding(find observe.Finder) observe.Finder {
	return func(snap *observe.Snapshot) (observe.Match, error) { return f.session.findHidden(snap, find) }
}

// isPresent looks for an optional step's target. Text that only repeats its name does not count.
func (f *flow) isPresent(ctx context.Context, s step) (present bool, err error) {
	find := f.finder(s, s.recorded())
	err = f.poll(ctx, s.patience(0), func() (bool, error) {
		snap, err := f.session.read(ctx, s.visit.query(observe.MapTarget(s.op.Target, f.fill).Query()))
		if err != nil || snap.Prompt != nil {
			// The op itself says what is wrong.
			present = true
			return true, err
		}
		found, err := find(snap)
		isAbsent := fault.Is(err, fault.NotFound) || fault.Is(err, fault.StaleRef)
		present = !isAbsent && (err != nil || !found.Loose || !found.Element.Incidental)
		return present, nil
	})
	return present, err
}

// poll tries until it is done or the time is up, and once at least.
func (f *flow) poll(ctx context.Context, limit time.Duration, try func() (done bool, err error)) error {
	deadline := time.Now().Add(limit)
	for {
		late := !time.Now().Before(deadline)
		if done, err := try(); done || err != nil || late {
			return err
		}
		if err := browser.Sleep(ctx, runner.MaxPoll); err != nil {
			return err
		}
	}
}

// needsRecord reports whether a step of a loop's body looks at the page, and so needs its record in sight.
func (s step) needsRecord() bool {
	if s.op.Checks != nil {
		return slices.ContainsFunc(s.op.Checks, assert.Check.ReadsPage)
	}
	if callee := s.program.calls[s.at]; callee != nil {
		return callee.macro.URL == ""
	}
	return s.op.Emitted == nil && s.op.Effect() != act.Navigates
}
