package agent

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"jev/act"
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
	if replay.Heal == nil {
		return p.end(ctx, p.play(ctx))
	}
	return p.playHealing(ctx)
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
	if err := p.settleInput(ctx, false); err != nil {
		return err
	}
	return p.verify(ctx, checks)
}

func (p *player) step(ctx context.Context, step macros.Step) error {
	m := move{op: step.Op, find: p.redacted(match.Finder(step, p.Params, nil))}
	if step.Op.To != nil {
		m.findTo = p.redacted(match.ToFinder(step, p.Params))
	}
	if step.Op.Is(act.AnswersDialog) && step.Context != nil {
		m.admit = func(intent act.Intent) error {
			return match.CheckQuestion(step, p.session.vault.Scrub(intent.Question), p.Params)
		}
	}
	_, err := p.perform(ctx, m)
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
