package agent

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"jev/act"
	"jev/internal/fault"
	"jev/internal/placeholder"
	"jev/macros"
	"jev/macros/match"
	"jev/observe"
	"jev/providers"
)

// healer listens to a replay, and hands the goal to a decider when a step's target cannot be found.
type healer struct {
	listenerBase
	*player
	// goal is the decider's run. It starts with the finished steps in its history.
	goal *run
	// address is where the op in progress began.
	address string
	guard   *match.Guard
	// sent tells the guard that the op in progress was performed, and strayed is why the guard refused one.
	sent    func()
	strayed error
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
	h.guard = match.NewGuard(macro.Steps, p.position.at, p.Params)
	if page, unread := s.read(ctx, observe.Query{}); unread != nil || h.guard.SubjectIsGone(s.redact(page)) {
		return p.end(ctx, fault.From(err, "").WithHint("check the params; a row or a section that is gone is not healed"))
	}
	result := h.heal(ctx)
	if saves && result.Status == Done && result.Verified != nil && h.guard.Kept() {
		h.offerPath()
	}
	return result
}

// offerPath passes on the new path, if it varies by the same params and sends as much.
func (h *healer) offerPath() {
	s, old := h.session, h.replay.Macro
	s.recording.ParamsFromGoal, s.recording.URL = false, old.URL
	healed, err := s.draft(old.Name, old.Goal)
	if err != nil || len(healed.Macro.ParamNames()) < len(old.ParamNames()) || writes(healed.Macro) < writes(old) {
		return
	}
	healed.Macro.SignIn = old.SignIn
	h.replay.OnHealed(healed)
}

func writes(macro macros.Macro) int {
	count := 0
	for _, step := range macro.Steps {
		if step.Accepted != nil && step.Accepted.Write {
			count++
		}
	}
	return count
}

// targetFound holds the decider's choice to the recorded rows and sections.
func (h *healer) targetFound(_ context.Context, o *operation) error {
	if h.guard == nil || o.op.Effect() == act.Reads {
		return nil
	}
	page := h.session.redact(o.outcome.Snapshot)
	h.sent, h.strayed = h.guard.Admit(page, page.ByRef(o.outcome.Element.Ref))
	return h.strayed
}

// Decide ends the run once the decider has strayed, and otherwise asks it.
func (h *healer) Decide(ctx context.Context, request providers.Request) (providers.Decision, error) {
	if h.strayed != nil {
		return providers.Decision{}, h.strayed
	}
	return h.replay.Heal.Decide(ctx, request)
}

func (h *healer) beforeOp(context.Context, *operation) error {
	h.address, h.sent = h.session.tabs.Address(), nil
	return nil
}

// afterOp tells the decider of a finished step. A press is also withdrawn, so that choosing it again ends the run.
func (h *healer) afterOp(o *operation, err error) {
	if err == nil && h.sent != nil {
		h.sent()
	}
	if err != nil || h.guard != nil {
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
	code, stopped := fault.From(err, "").Code, h.replay.Macro.StepAt(strconv.Itoa(h.position.at+1)).Op
	// Another option would be another value than the caller gave.
	if code == fault.NoSuchOption && len(placeholder.Names(stopped.Value+strings.Join(stopped.Values, " "))) > 0 {
		return false
	}
	refusals := []string{fault.NotFound, fault.Ambiguous, fault.NoSuchOption, fault.Occluded, fault.Disabled, fault.WrongTarget}
	return !last.OK && !last.Sent && slices.Contains(refusals, code)
}

func (h *healer) heal(ctx context.Context) Result {
	macro := h.replay.Macro
	h.goal.task = Task{
		Goal: macro.Goal, Checks: macro.Checks, Decider: h, Inputs: h.Inputs,
		MaxSteps: len(h.result.Steps) + defaultMaxSteps,
	}
	result := h.goal.pursue(ctx)
	// Going on later would be without the guard.
	h.session.stopped = nil
	return result
}
