package agent

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"jev/act"
	"jev/confirm"
	"jev/internal/fault"
	"jev/internal/placeholder"
	"jev/observe"
)

// gateState is what the gate has made of an op so far.
type gateState struct {
	// approved is what a person has said yes to during this op.
	approved []confirm.Verdict
	// permitted is the last input that passed.
	permitted *act.Intent
	// verdict is the gate's on that input.
	verdict confirm.Verdict
	// typesIntoSecret is set once the text turns out to be for a secret field.
	typesIntoSecret bool
}

// passGate returns nil for an input that may be sent.
func (o *operation) passGate(ctx context.Context, intent act.Intent) error {
	s := o.session
	if err := o.stopIfHeld(nil); err != nil {
		return err
	}
	if err := o.checkSecretsMayGo(intent); err != nil {
		return err
	}
	intent.Paths = realPaths(intent.Paths)
	verdict := s.browser.gate.Judge(intent, o.grant(intent))
	if verdict.Ruling == confirm.Refuse {
		return fault.New(fault.BlockedByPolicy, "%s", verdict.Reason).
			WithHint("%s", cmp.Or(verdict.Hint, "docs/security.md says what is allowed, and which flags change that"))
	}
	if err := s.needConsentToGo(ctx, intent); err != nil {
		return err
	}
	if verdict.Ruling == confirm.Ask {
		if err := o.askAbout(ctx, verdict, intent.Origin); err != nil {
			return err
		}
		verdict.Approved = true
	}
	o.verdict = verdict
	if verdict.Approved {
		o.result.addApproved(o.pending(verdict, intent.Origin).glob())
	}
	if o.dryRun || intent.Effect == act.Reads {
		return nil
	}
	return s.hold.follow(ctx, s.tabs.Intercept, o.suspect(ctx, intent))
}

// checkSecretsMayGo refuses a secret for another origin before anybody is asked to approve it.
func (o *operation) checkSecretsMayGo(intent act.Intent) (err error) {
	switch {
	case intent.Effect == act.Types:
		_, err = o.Reveal(intent, o.op.Text)
	case intent.URL != "":
		_, err = o.RevealAddress(intent.URL)
	}
	return err
}

func (o *operation) grant(intent act.Intent) confirm.Grant {
	s := o.session
	return confirm.Grant{
		Confirmed: o.op.Confirm && !o.decided, Approve: o.Approve, Standing: s.standing,
		Irreversible: o.irreversible, Starts: o.starts,
		Untrusted: o.untrusted || o.decided, Files: realPaths(o.Files),
		ByModel:      o.byModel || o.decided || o.starts && o.modelMayStart(),
		SendsSecret:  intent.Effect == act.Types && len(s.secretsIn(o.op.Text)) > 0 || len(s.secretsIn(intent.URL)) > 0,
		HoldsSecrets: !s.vault.Empty(),
	}
}

// modelMayStart reports whether the start URL may be a model's choice.
func (j *job) modelMayStart() bool {
	return slices.ContainsFunc(j.Secrets, func(s Secret) bool { return s.OnlyOrigins })
}

// askAbout returns nil if a person approves a stopped input.
func (o *operation) askAbout(ctx context.Context, verdict confirm.Verdict, origin string) error {
	if slices.Contains(o.approved, verdict) {
		return nil
	}
	pending := o.pending(verdict, origin)
	if o.Ask != nil && !o.job.dryRun && o.Ask(ctx, *pending) {
		o.approved = append(o.approved, verdict)
		return nil
	}
	if o.result.Pending == nil {
		o.result.Pending = pending
	}
	return fault.New(fault.NeedsConfirmation, "%s", verdict.Reason).WithHint("%s", pending.hint())
}

// suspect returns nil for an input whose requests may delete.
func (o *operation) suspect(ctx context.Context, intent act.Intent) *suspect {
	if o.verdict.MayDelete() || o.starts {
		return nil
	}
	input := &suspect{pending: *o.pending(o.verdict, intent.Origin), scrub: o.session.vault.Scrub}
	if ask := o.Ask; ask != nil {
		input.ask = func(pending Pending) bool { return ask(ctx, pending) }
	}
	return input
}

// noteApproval lets the approval of an input that was sent cover the site's question.
func (o *operation) noteApproval() {
	if o.permitted == nil || !o.outcome.Sent {
		return
	}
	s := o.session
	s.standing = s.browser.gate.Follow(s.standing, *o.permitted, o.verdict.Approved)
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

func (o *operation) pending(verdict confirm.Verdict, origin string) *Pending {
	scrub := o.session.vault.Scrub
	op := o.op.MapText(func(_, text string) string { return scrub(text) })
	if o.typesIntoSecret && len(o.session.secretsIn(o.op.Text)) == 0 {
		op.Text = observe.Hidden
	}
	return &Pending{
		Op: op, Reason: scrub(verdict.Reason), Role: verdict.Role, Name: scrub(verdict.Name), Context: scrub(verdict.Context), Origin: scrub(origin),
	}
}

// Reveal fills in the text to type. What goes into a secret field is a secret from then on.
func (o *operation) Reveal(intent act.Intent, template string) (text string, err error) {
	vault := o.session.vault
	text = placeholder.Expand(template, func(name string) (string, bool) {
		if value, isParam := o.values.lookup(name); isParam && !o.decided {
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
	if intent.Field != nil && o.session.browser.gate.SecretField(intent.Field) && text != "" {
		o.typesIntoSecret = true
		vault.Learn(text)
	}
	return text, err
}

// IsSecret implements runner.Supervisor.
func (o *operation) IsSecret(text string) bool { return o.session.Scrub(text) != text }

// KeepSecret implements runner.Supervisor.
func (o *operation) KeepSecret(value string) { o.session.vault.Learn(value) }
