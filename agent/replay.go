package agent

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"jev/act"
	"jev/act/receipt"
	"jev/assert"
	"jev/internal/fault"
	"jev/internal/origin"
	"jev/macros"
	"jev/providers"
)

// Replay is a macro to run, with the values of its params and secrets.
type Replay struct {
	Macro macros.Macro
	// URL, if set, is opened in place of the macro's start.
	URL string
	Inputs
	// Load finds the macros that this one calls, and its sign-in.
	Load Loader
	// SignIn, if set, is the macro that signs in, in place of the one that Macro names.
	SignIn *macros.Macro
	// Resume goes on from the step at which the session's last replay of this macro stopped, with its values.
	Resume bool
	// From, if not 0, is the step of the top level to start at, counted from 1. A page that is open is kept.
	From int
	// DryRun finds each target and asks the gate, and sends nothing.
	DryRun bool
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
	if r.Resume || r.From > 1 {
		// The session may have the values.
		return r.checkOptions()
	}
	_, _, err := r.compile(context.Background(), nil, nil)
	return err
}

func (r Replay) checkOptions() error {
	switch {
	case r.Heal != nil && r.Macro.Goal == "":
		return fault.New(fault.BadInput, "macro %s has no goal to heal by", r.Macro.Name).WithHint("say what it does with --goal")
	case r.From < 0 || r.From > len(r.Macro.Steps):
		return fault.New(fault.BadInput, "the macro has no step %d", r.From).WithHint("its top level has %d", len(r.Macro.Steps))
	case r.Resume && (r.From > 0 || r.URL != ""):
		return fault.New(fault.BadInput, "a replay that goes on has its step and its page already").WithHint("give --resume alone")
	}
	return r.Macro.Validate()
}

// compile returns the macro's program and that of its sign-in, if it has one. Kept names the values that it starts with.
func (r Replay) compile(ctx context.Context, knownSecrets, kept []string) (main, signIn *program, err error) {
	if err := r.checkOptions(); err != nil {
		return nil, nil, err
	}
	inputs := r.secretsAsSecrets()
	c := newCompiler(inputs, r.Load, knownSecrets, r.Untrusted)
	main, linking := c.macro(ctx, r.Macro, slices.Concat(c.params, kept), max(0, r.From-1))
	switch {
	case linking != nil:
	case r.SignIn != nil:
		c.callers = []string{"the replay"}
		signIn, linking = c.macro(ctx, *r.SignIn, c.params, 0)
	case r.Macro.SignIn != "":
		signIn, linking = c.callee(ctx, r.Macro, act.Op{Macro: r.Macro.SignIn})
	}
	// A param may be meant for a macro that this one calls.
	own := maps.Clone(r.Params)
	maps.DeleteFunc(own, func(name, _ string) bool { return c.taken[name] && !r.Macro.Takes(name) })
	secrets := r.SecretNames()
	if r.Resume {
		secrets = append(secrets, knownSecrets...)
	}
	if r.From <= 1 {
		linking = cmp.Or(r.Macro.CheckValues(own, secrets), linking)
	}
	return main, signIn, linking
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
	p, err := s.newPlayer(ctx, replay)
	if err != nil {
		return Failure(err)
	}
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
	flow
	replay   Replay
	signsIn  *program
	position *position
}

// newPlayer takes over from a replay that has stopped, as far as it is asked to.
func (s *Session) newPlayer(ctx context.Context, replay Replay) (*player, error) {
	stopped := s.stoppedReplay
	if stopped != nil && cmp.Or(stopped.replay.Macro.File, stopped.replay.Macro.Name) != cmp.Or(replay.Macro.File, replay.Macro.Name) {
		stopped = nil
	}
	if replay.Resume {
		if err := stopped.checkResumable(replay.Macro); err != nil {
			return nil, err
		}
	}
	var kept map[string]string
	if stopped != nil && (replay.Resume || replay.From > 1) {
		params := maps.Clone(stopped.Params)
		if params != nil {
			maps.Copy(params, replay.Params)
			replay.Params = params
		}
		kept = stopped.values.read
	}
	main, signIn, err := replay.compile(ctx, s.vault.Names(), slices.Collect(maps.Keys(kept)))
	if err != nil {
		return nil, err
	}
	p := &player{replay: replay, signsIn: signIn, position: &position{at: max(0, replay.From-1)}}
	p.flow = flow{job: s.newJob(replay.secretsAsSecrets()), program: main}
	p.untrusted, p.dryRun, p.values.read = replay.Untrusted, replay.DryRun, maps.Clone(kept)
	if replay.Resume {
		p.position, p.result.Outputs = stopped.position, stopped.result.Outputs
	}
	return p, nil
}

func (p *player) checkResumable(macro macros.Macro) error {
	if p == nil {
		return fault.New(fault.BadInput, "no replay of this macro has stopped here").
			WithHint("give --resume in the --session in which it stopped, or start at a step with --from")
	}
	same := func(a, b act.Op) bool {
		return a.Op == b.Op && len(a.Do) == len(b.Do) && len(a.Then) == len(b.Then) && len(a.Else) == len(b.Else)
	}
	if !slices.EqualFunc(flattened(p.replay.Macro.Ops()), flattened(macro.Ops()), same) {
		return fault.New(fault.BadInput, "the macro has other steps than when it stopped").WithHint("start at a step with --from")
	}
	for pos := p.position; pos != nil; pos = pos.body {
		if pos.unsure {
			return fault.New(fault.BadInput, "the step that stopped had sent its input, and the site may have taken it").
				WithHint("look at the site, and start at the right step with --from")
		}
	}
	return nil
}

func flattened(ops []act.Op) (all []act.Op) {
	act.Walk(ops, func(_ string, op *act.Op) { all = append(all, *op) })
	return all
}

// play runs the macro, and signs in and starts again if the site asks for that before anything is written.
func (p *player) play(ctx context.Context) error {
	s, replay := p.session, p.replay
	start := cmp.Or(replay.URL, replay.Macro.URL)
	if replay.Resume || replay.From > 1 && replay.URL == "" && strings.HasPrefix(s.tabs.Address(), "http") {
		start = ""
	}
	p.allowSecretsAtSignIn()
	url, err := p.begin(start, nil, nil)
	if err != nil {
		return err
	}
	err = p.playFrom(ctx, url)
	if fault.Is(err, fault.SignedOut) && p.signsIn != nil && !p.result.Wrote() && url != "" && !p.dryRun {
		if err = p.runSignIn(ctx); err == nil {
			p.position, p.values.read, p.emitted = &position{at: max(0, replay.From-1)}, nil, slices.Clone(p.result.Records)
			err = p.playFrom(ctx, url)
		}
	}
	if p.dryRun {
		return err
	}
	s.stoppedReplay = nil
	if err != nil {
		s.stoppedReplay = p
	}
	return err
}

func (p *player) playFrom(ctx context.Context, url string) error {
	if err := p.open(ctx, url); err != nil {
		return err
	}
	whole := block{program: p.program, ops: p.program.ops}
	if err := cmp.Or(p.run(ctx, whole, p.position), p.failure); err != nil || p.dryRun {
		return err
	}
	if err := p.settleInput(ctx, false); err != nil {
		return err
	}
	if p.program.checks == nil {
		return p.endedAtSignIn(ctx)
	}
	if err := p.verify(ctx, p.program.checks); err != nil {
		return p.orSignedOut(ctx, step{block: whole}, err)
	}
	return nil
}

// allowSecretsAtSignIn lets the sign-in's secrets be typed where that macro starts, as if it were run by itself.
func (p *player) allowSecretsAtSignIn() {
	if p.signsIn == nil || p.untrusted {
		return
	}
	macro := p.signsIn.macro
	site := origin.Of(origin.Complete(p.fill("url", macro.URL)))
	for i, secret := range p.Secrets {
		if site != "" && macro.Takes(secret.Name) && !secret.OnlyOrigins {
			p.Secrets[i].Origins = append(slices.Clone(secret.Origins), site)
		}
	}
}

func (p *player) runSignIn(ctx context.Context) error {
	// The step that met the sign-in page is taken again, and has not failed.
	for i := range p.result.Steps {
		if step := &p.result.Steps[i]; !step.OK {
			step.OK, step.Skipped, step.Error = true, true, nil
		}
	}
	p.result.Checks, p.result.Verified = []assert.Result{}, nil
	p.signIn.signingIn = true
	defer func() { p.signIn = signInWatch{} }()
	before := len(p.result.Steps)
	err := p.runCallee(ctx, p.signsIn, block{caller: "sign_in.", inLoop: true}, &position{})
	if err == nil {
		err = p.settleInput(ctx, false)
	}
	for i := range p.result.Steps[before:] {
		p.result.Steps[before+i].signsIn = true
	}
	if fault.Is(err, fault.Refused) || fault.Is(err, fault.CheckFailed) {
		return receipt.SignedOut("signing in failed: " + fault.From(err, "").Message).WithHint("check the credentials")
	}
	return err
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
