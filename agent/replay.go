package agent

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"jev/act"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/macros"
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
		if draft, err := s.draft(replay.Macro.Name, replay.Macro.Goal); err == nil {
			replay.OnHealed(draft)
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
	// announced is set once BeforeInput has been called.
	announced bool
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
	started, address := time.Now(), p.session.runner.Address()
	stepCtx, abort := context.WithCancel(ctx)
	defer abort()
	var forbidden error
	announce := func() error {
		if !p.announced && p.replay.BeforeInput != nil && step.Op.Effect() != act.Reads {
			p.announced = true
			if forbidden = p.replay.BeforeInput(ctx); forbidden != nil {
				abort()
			}
		}
		return forbidden
	}
	m := move{op: step.Op, find: p.strictly(step.Finder(p.Params), announce)}
	if step.Op.To != nil {
		m.findTo = p.strictly(step.ToFinder(p.Params), announce)
	}
	var outcome act.Outcome
	err := p.sameQuestion(ctx, step)
	if err == nil && step.Op.Target == (observe.Target{}) {
		err = announce()
	}
	if err == nil {
		outcome, err = p.attempt(stepCtx, m)
	}
	err = cmp.Or(forbidden, err)
	p.report(ctx, step.Op, outcome, err, started)
	if err == nil && p.replay.Heal != nil {
		p.remember(step.Op, address, outcome)
	}
	return err
}

// strictly matches on the page as a recording sees it, with secrets hidden.
// It announces once the target is there; the page is asked after that whether it is still ready.
func (p *player) strictly(find observe.Finder, announce func() error) observe.Finder {
	return func(snap *observe.Snapshot) (observe.Match, error) {
		match, err := find(p.session.redact(snap))
		if err != nil {
			return match, err
		}
		match.Element = snap.ByRef(match.Element.Ref)
		return match, announce()
	}
}

// dialogWait is as long as a dialog op waits.
const dialogWait = 5 * time.Second

// sameQuestion waits for the native dialog that a step accepts, and holds it to the recorded one.
func (p *player) sameQuestion(ctx context.Context, step macros.Step) error {
	if step.Op.Op != "dialog" || step.Context == nil {
		return nil
	}
	page, err := p.session.runner.Page(ctx)
	if err != nil {
		return err
	}
	waiting, cancel := context.WithTimeout(ctx, cmp.Or(time.Duration(step.Op.TimeoutMS)*time.Millisecond, dialogWait))
	defer cancel()
	tracker := page.Tab.Tracker()
	_ = tracker.Await(waiting, func(state browser.State) bool { return state.Dialog != nil })
	dialog := tracker.State().Dialog
	if dialog == nil {
		return cmp.Or[error](ctx.Err(), fault.New(fault.NotFound, "the recorded dialog did not open").WithHint("replay with --heal, or record the macro again"))
	}
	return step.CheckQuestion(p.session.vault.Scrub(dialog.Message), p.Params)
}

// remember tells a decider of a finished step. A press is also withdrawn, so that choosing it again ends the run.
func (p *player) remember(op act.Op, address string, outcome act.Outcome) {
	op = op.MapText(p.fill)
	if el := outcome.Element; el != nil {
		op.Target = observe.Target{Ref: el.Ref, Role: el.Role, Name: el.Name, Within: el.Context}
	}
	r := &p.finished
	r.job = p.job
	r.remember(providers.Step{Op: op, URL: p.session.vault.Scrub(address), Changed: true}, outcome, nil)
	r.progress.reviewed++
	if op.Op == "click" || op.Op == "dblclick" || op.Op == "drag" || op.Op == "upload" || op.Submit {
		r.request.Withdrawn = append(r.request.Withdrawn, r.request.History[len(r.request.History)-1])
	}
}

// healable is true of a step that was refused with nothing sent.
func (p *player) healable(err error) bool {
	steps := p.result.Steps
	refusals := []string{fault.NotFound, fault.Ambiguous, fault.NoSuchOption, fault.Occluded, fault.Disabled, fault.WrongTarget}
	return err != nil && len(steps) > 0 && !steps[len(steps)-1].OK && !steps[len(steps)-1].Sent && slices.Contains(refusals, fault.From(err, "").Code)
}

// heal goes on as a run that had stopped after the finished steps.
func (p *player) heal(ctx context.Context) Result {
	macro := p.replay.Macro
	p.finished.task = Task{
		Goal: macro.Goal, Checks: macro.Checks, Decider: p.replay.Heal, Inputs: p.Inputs, MaxSteps: len(p.result.Steps) + defaultMaxSteps,
	}
	p.session.stopped = &p.finished
	return p.session.runTask(ctx, p.job, p.finished.task)
}
