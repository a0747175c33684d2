package agent

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"jev/act"
	"jev/confirm"
	"jev/internal/fault"
	"jev/internal/placeholder"
	"jev/observe"
)

// move is an op with how to find its targets.
type move struct {
	op act.Op
	// find and findTo replace the search by the op's own targets.
	find, findTo observe.Finder
	// decided is set for a decider's op. Its text holds no params, and it cannot approve itself.
	decided bool
	// irreversible is a model's opinion.
	irreversible bool
}

// passage is one move on its way through the gate.
type passage struct {
	*job
	move
	dryRun bool
	// approved is what a person has said yes to during this op.
	approved []confirm.Verdict
	// typesIntoSecret is set once the text turns out to be for a secret field.
	typesIntoSecret bool
}

// perform takes an op along the one path that all ops take, and reports it as a step.
func (j *job) perform(ctx context.Context, m move) error {
	started := time.Now()
	outcome, err := j.attempt(ctx, m)
	j.report(ctx, m.op, outcome, err, started)
	return err
}

func (j *job) attempt(ctx context.Context, m move) (act.Outcome, error) {
	if m.op.Fields != nil {
		return j.fillForm(ctx, m)
	}
	return (&passage{job: j, move: m, dryRun: j.dryRun}).run(ctx)
}

// fillForm tries every field dry before it fills any.
func (j *job) fillForm(ctx context.Context, form move) (total act.Outcome, err error) {
	var passages []*passage
	for _, field := range form.op.Fields {
		field.Confirm = field.Confirm || form.op.Confirm
		p := &passage{job: j, move: move{op: field, decided: form.decided}, dryRun: true}
		if _, err := p.run(ctx); err != nil {
			return total, err
		}
		p.dryRun = j.dryRun
		passages = append(passages, p)
	}
	for _, p := range passages {
		outcome, err := p.run(ctx)
		if total.Sent = total.Sent || outcome.Sent; err != nil {
			return total, err
		}
	}
	return total, nil
}

func (p *passage) run(ctx context.Context) (act.Outcome, error) {
	op := p.op
	if !p.decided {
		op = p.fillOp(op)
	}
	if op.Effect() != act.Navigates {
		if err := p.session.needConsentHere(ctx); err != nil {
			return act.Outcome{}, err
		}
	}
	call := act.Call{Op: op, Find: p.finder(p.find, op), Permit: p.permit, Reveal: p.reveal, IsSecret: p.session.isSecret, DryRun: p.dryRun}
	if op.To != nil {
		call.FindTo = p.finder(p.findTo, act.Op{Target: *op.To})
	}
	record := p.session.recording.follow(p, &call)
	p.traceCall(ctx, &call)
	outcome, err := p.session.runner.Do(ctx, call)
	if err == nil {
		record(outcome)
	}
	return outcome, err
}

// finder wraps the search for a target. Refs restart with each document, so one from another is refused.
func (p *passage) finder(custom observe.Finder, target act.Op) observe.Finder {
	s := p.session
	var learned *observe.Snapshot
	return func(snap *observe.Snapshot) (observe.Match, error) {
		if snap != learned {
			s.learnSecrets(snap)
			learned = snap
		}
		if s.refDocument == "" {
			s.refDocument = snap.Document
		}
		if custom != nil {
			return custom(snap)
		}
		if target.Ref != "" && snap.Document != s.refDocument {
			return observe.Match{}, fault.New(fault.StaleRef, "the ref is from another page than this one").
				WithHint("observe again, or name the target by role and name")
		}
		return target.Find(snap)
	}
}

func (p *passage) permit(ctx context.Context, intent act.Intent) error {
	s := p.session
	secrets := p.secretsNamed()
	if intent.Effect == act.Types {
		if _, err := p.reveal(intent, p.op.Text); err != nil {
			return err
		}
	}
	intent.Paths = realPaths(intent.Paths)
	verdict := s.browser.gate.Judge(intent, confirm.Grant{
		Confirmed: p.op.Confirm && !p.decided, Approve: p.Approve, TypesSecret: len(secrets) > 0 && intent.Effect == act.Types,
		Irreversible: p.irreversible, Untrusted: p.untrusted || p.decided, Files: realPaths(p.Files), HoldsSecrets: !s.vault.Empty(),
	})
	if verdict.Ruling == confirm.Refuse {
		return fault.New(fault.BlockedByPolicy, "%s", verdict.Reason).
			WithHint("%s", cmp.Or(verdict.Hint, "docs/security.md says what is allowed, and which flags change that"))
	}
	if err := s.needConsentToGo(ctx, intent); err != nil {
		return err
	}
	if verdict.Ruling == confirm.Allow || slices.Contains(p.approved, verdict) {
		return nil
	}
	pending := p.pending(verdict, intent.Origin)
	if p.Ask != nil && !p.job.dryRun && p.Ask(ctx, *pending) {
		p.approved = append(p.approved, verdict)
		return nil
	}
	if p.result.Pending == nil {
		p.result.Pending = pending
	}
	return fault.New(fault.NeedsConfirmation, "%s", verdict.Reason).
		WithHint(`if that is what you want, give --approve %s, or "confirm": true on the op`, pending.glob())
}

// realPaths follows links, so that one in an offered folder cannot lead out of it.
func realPaths(paths []string) []string {
	var resolved []string
	for _, path := range paths {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			path = target
		}
		if absolute, err := filepath.Abs(path); err == nil {
			path = absolute
		}
		resolved = append(resolved, path)
	}
	return resolved
}

func (p *passage) pending(verdict confirm.Verdict, origin string) *Pending {
	scrub := p.session.vault.Scrub
	op := p.op.MapText(func(_, text string) string { return scrub(text) })
	if p.typesIntoSecret && p.secretsNamed() == nil {
		op.Text = observe.Hidden
	}
	return &Pending{
		Op: op, Reason: scrub(verdict.Reason), Role: verdict.Role, Name: scrub(verdict.Name), Context: scrub(verdict.Context), Origin: scrub(origin),
	}
}

// secretsNamed lists the secrets that the op would type.
func (p *passage) secretsNamed() (names []string) {
	for _, name := range placeholder.Names(p.op.Text) {
		if slices.Contains(p.session.vault.Names(), name) {
			names = append(names, name)
		}
	}
	return names
}

// reveal fills in the text to type. What goes into a secret field is a secret from then on.
func (p *passage) reveal(intent act.Intent, template string) (text string, err error) {
	vault := p.session.vault
	text = placeholder.Expand(template, func(name string) (string, bool) {
		if value, isParam := p.Params[name]; isParam && !p.decided {
			return value, true
		}
		if !slices.Contains(vault.Names(), name) {
			return "", false
		}
		value, refusal := vault.Reveal(name, intent.Origin)
		if refusal != nil {
			err = refusal
		}
		return value, true
	})
	if intent.Field != nil && p.session.browser.gate.SecretField(intent.Field) && text != "" {
		p.typesIntoSecret = true
		vault.Learn(text)
	}
	return text, err
}

func (j *job) report(ctx context.Context, op act.Op, outcome act.Outcome, err error, started time.Time) {
	s := j.session
	target := observe.MapTarget(op.Target, j.fill)
	if el := outcome.Element; el != nil {
		target = observe.Target{Ref: el.Ref, Role: el.Role, Name: el.Name, Within: el.Context}
	}
	step := Step{
		Op: op.Op, Ref: target.Ref, Role: target.Role, Name: s.vault.Scrub(target.Name), Within: s.vault.Scrub(target.Within),
		OK: err == nil, Sent: outcome.Sent, MS: time.Since(started).Milliseconds(), Output: s.vault.Scrub(outcome.Output),
	}
	if err != nil {
		step.Error = s.scrubError(err)
	}
	j.result.Steps = append(j.result.Steps, step)
	j.traceStep(ctx, step)
	if j.OnStep != nil {
		j.OnStep(step)
	}
}
