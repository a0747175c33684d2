package agent

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"jev/act"
	"jev/act/runner"
	"jev/internal/fault"
	"jev/macros"
	"jev/macros/match"
	"jev/observe"
	"jev/providers"
)

// Replay is a macro to run, with the values of its params and secrets.
type Replay struct {
	Macro macros.Macro
	// URL, if set, is opened in place of the macro's start.
	URL string
	Inputs
	// Untrusted says that the macro may upload only Files.
	Untrusted bool
	// BeforeInput, if set, is called once, before the first input. Its error ends the replay with nothing sent.
	BeforeInput func(context.Context) error
	// Heal, if set, is given the macro's goal when a target cannot be found, and goes on from there.
	Heal providers.Decider
	// OnHealed, if set, gets the new path when Heal was needed and the macro's checks then passed.
	OnHealed func(macros.Draft)
}

// Saved names a macro that a command has stored.
type Saved struct {
	Name    string `json:"name"`
	Version int    `json:"version"`
	// Command replays it with the values that it was recorded with.
	Command string `json:"command"`
}

// Check reports what is wrong with the macro or its values. It needs no browser.
func (r Replay) Check() error {
	if r.Heal != nil && r.Macro.Goal == "" {
		return fault.New(fault.BadInput, "macro %s has no goal to heal by", r.Macro.Name).WithHint("say what it does with --goal")
	}
	return cmp.Or(r.Macro.Validate(), r.Macro.CheckValues(r.Params, r.SecretNames()))
}

// SecretNames lists the names of the secrets.
func (in Inputs) SecretNames() []string {
	var names []string
	for _, secret := range in.Secrets {
		names = append(names, secret.Name)
	}
	return names
}

// Replay finds each step's target on the page as it is then, passes the gate
// afresh, and runs the checks. It stops before a step whose target is in doubt.
func (s *Session) Replay(ctx context.Context, replay Replay) Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := replay.Check(); err != nil {
		return Failure(err)
	}
	p := &player{job: s.newJob(replay.secretsAsSecrets()), replay: replay}
	p.untrusted = replay.Untrusted
	if replay.BeforeInput != nil {
		p.listeners = append(p.listeners, &firstInput{announce: replay.BeforeInput})
	}
	savesHealed := replay.Heal != nil && replay.OnHealed != nil && s.recording == nil
	if savesHealed {
		s.recording = &recording{}
		defer func() { s.recording = nil }()
	}
	err := p.play(ctx)
	if replay.Heal == nil || !p.healable(err) {
		return p.end(ctx, err)
	}
	result := p.heal(ctx)
	if savesHealed && result.Status == Done && result.Verified != nil {
		s.recording.ParamsFromGoal, s.recording.URL = false, replay.Macro.URL
		if healed, err := s.draft(replay.Macro.Name, replay.Macro.Goal); err == nil {
			replay.OnHealed(healed)
		}
	}
	return result
}

// secretsAsSecrets guards a secret of the macro that came as a param.
func (r Replay) secretsAsSecrets() Inputs {
	in := r.Inputs
	in.Params, in.Secrets = maps.Clone(in.Params), slices.Clone(in.Secrets)
	for _, name := range r.Macro.Secrets {
		if value, given := in.Params[name]; given {
			in.Secrets = append(in.Secrets, Secret{Name: name, Value: value})
			delete(in.Params, name)
		}
	}
	return in
}

// player is a replay in progress.
type player struct {
	*job
	replay Replay
	// finished is what a decider must know, and not repeat.
	finished run
}

func (p *player) play(ctx context.Context) error {
	macro := p.replay.Macro
	var ops []act.Op
	for _, step := range macro.Steps {
		ops = append(ops, step.Op)
	}
	ops, err := act.Canonical(ops)
	if err != nil {
		return err
	}
	checks, err := canonicalChecks(macro.Checks)
	if err != nil {
		return err
	}
	url, err := p.begin(cmp.Or(p.replay.URL, macro.URL), nil, ops, checks)
	if err == nil {
		err = p.open(ctx, url)
	}
	if err != nil {
		return err
	}
	for i, step := range macro.Steps {
		step.Op = ops[i]
		if err := p.step(ctx, step); err != nil {
			cause := fault.From(err, fault.BrowserError)
			if cause.Code == fault.NeedsConfirmation && p.result.Pending != nil {
				cause = cause.WithHint("a macro holds no approval; if that is what you want, give --approve %s", p.result.Pending.glob())
			}
			return fault.New(cause.Code, "step %d of %d: %s", i+1, len(ops), cause.Message).WithHint("%s", cause.Hint)
		}
	}
	return p.verify(ctx, checks)
}

func (p *player) step(ctx context.Context, step macros.Step) error {
	address := p.session.tabs.Address()
	m := move{op: step.Op, find: p.redacted(match.Finder(step, p.Params, nil))}
	if step.Op.To != nil {
		m.findTo = p.redacted(match.ToFinder(step, p.Params))
	}
	if step.Op.Is(act.AnswersDialog) && step.Context != nil {
		m.admit = func(intent act.Intent) error {
			return match.CheckQuestion(step, p.session.vault.Scrub(intent.Question), p.Params)
		}
	}
	outcome, err := p.perform(ctx, m)
	if err == nil && p.replay.Heal != nil {
		p.remember(step.Op, address, outcome)
	}
	return err
}

// redacted matches on the page as a recording sees it, with secrets hidden.
func (p *player) redacted(find observe.Finder) observe.Finder {
	return func(snap *observe.Snapshot) (observe.Match, error) {
		found, err := find(p.session.redact(snap))
		if err == nil {
			found.Element = snap.ByRef(found.Element.Ref)
		}
		return found, err
	}
}

// firstInput is the listener that calls Replay.BeforeInput, as late as it can: once the target is there.
type firstInput struct {
	listenerBase
	announce func(context.Context) error
	done     bool
}

func (f *firstInput) beforeOp(ctx context.Context, o *operation) error {
	if o.op.HasTarget() {
		return nil
	}
	return f.targetFound(ctx, o)
}

func (f *firstInput) targetFound(ctx context.Context, o *operation) error {
	if f.done || o.dryRun || o.op.Effect() == act.Reads {
		return nil
	}
	f.done = true
	return f.announce(ctx)
}

// remember tells a decider of a finished step. A press is also withdrawn, so that choosing it again ends the run.
func (p *player) remember(op act.Op, address string, outcome runner.Outcome) {
	op = op.MapText(p.fill)
	if el := outcome.Element; el != nil {
		op.Target = observe.Target{Ref: el.Ref, Role: el.Role, Name: el.Name, Within: el.Context}
	}
	r := &p.finished
	r.job = p.job
	r.remember(providers.Step{Op: op, URL: p.session.vault.Scrub(address), Changed: true}, outcome, nil)
	r.progress.reviewed++
	if op.Commits() && op.HasTarget() {
		r.request.Withdrawn = append(r.request.Withdrawn, r.request.History[len(r.request.History)-1])
	}
}

// healable is true of a step that was refused with nothing sent.
func (p *player) healable(err error) bool {
	steps := p.result.Steps
	refusals := []string{fault.NotFound, fault.Ambiguous, fault.NoSuchOption, fault.Occluded, fault.Disabled, fault.WrongTarget}
	return err != nil && len(steps) > 0 && !steps[len(steps)-1].OK && !steps[len(steps)-1].Sent && slices.Contains(refusals, fault.From(err, "").Code)
}

// heal hands the goal to a decider, which knows the finished steps.
func (p *player) heal(ctx context.Context) Result {
	macro := p.replay.Macro
	p.finished.task = Task{
		Goal: macro.Goal, Checks: macro.Checks, Decider: p.replay.Heal, Inputs: p.Inputs, MaxSteps: len(p.result.Steps) + defaultMaxSteps,
	}
	p.finished.job = p.job
	return p.finished.pursue(ctx)
}
