package agent

import (
	"context"
	"slices"

	"jev/act"
	"jev/internal/fault"
	"jev/observe"
	"jev/providers"
)

// healer listens to a replay, and hands the goal to a decider when a step's target cannot be found.
type healer struct {
	listenerBase
	*player
	// goal is the decider's run. It starts with the finished steps in its history.
	goal     *run
	deciding bool
	// address is where the op in progress began.
	address string
}

func (p *player) playHealing(ctx context.Context) Result {
	s, macro := p.session, p.replay.Macro
	h := &healer{player: p, goal: &run{job: p.job}}
	p.listeners = append(p.listeners, h)
	saves := p.replay.OnHealed != nil && s.recording == nil
	if saves {
		s.recording = &recording{}
		defer func() { s.recording = nil }()
	}
	err := p.play(ctx)
	if !h.canHeal(err) {
		return p.end(ctx, err)
	}
	result := h.heal(ctx)
	if saves && result.Status == Done && result.Verified != nil {
		s.recording.ParamsFromGoal, s.recording.URL = false, macro.URL
		if healed, err := s.draft(macro.Name, macro.Goal); err == nil {
			p.replay.OnHealed(healed)
		}
	}
	return result
}

func (h *healer) beforeOp(context.Context, *operation) error {
	h.address = h.session.tabs.Address()
	return nil
}

// afterOp tells the decider of a finished step. A press is also withdrawn, so that choosing it again ends the run.
func (h *healer) afterOp(o *operation, err error) {
	if err != nil || h.deciding {
		return
	}
	op, request := o.op.MapText(h.fill), &h.goal.request
	if el := o.outcome.Element; el != nil {
		op.Target = observe.Target{Ref: el.Ref, Role: el.Role, Name: el.Name, Within: el.Context}
	}
	h.goal.remember(providers.Step{Op: op, URL: h.session.vault.Scrub(h.address), Changed: true}, o.outcome, nil)
	h.goal.progress.reviewed++
	if op.Commits() && op.HasTarget() {
		request.Withdrawn = append(request.Withdrawn, request.History[len(request.History)-1])
	}
}

// canHeal is true of a step that was refused with nothing sent. A decider cannot go on with a flow.
func (h *healer) canHeal(err error) bool {
	steps := h.result.Steps
	isFlow := slices.ContainsFunc(h.replay.Macro.Ops(), func(op act.Op) bool { return op.Is(act.Composite) })
	if err == nil || len(steps) == 0 || isFlow {
		return false
	}
	last := steps[len(steps)-1]
	refusals := []string{fault.NotFound, fault.Ambiguous, fault.NoSuchOption, fault.Occluded, fault.Disabled, fault.WrongTarget}
	return !last.OK && !last.Sent && slices.Contains(refusals, fault.From(err, "").Code)
}

func (h *healer) heal(ctx context.Context) Result {
	macro := h.replay.Macro
	h.deciding = true
	h.goal.task = Task{
		Goal: macro.Goal, Checks: macro.Checks, Decider: h.replay.Heal, Inputs: h.Inputs,
		MaxSteps: len(h.result.Steps) + defaultMaxSteps,
	}
	return h.goal.pursue(ctx)
}
