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
	// typesIntoSecret is set once the text turns out to be for a secret field.
	typesIntoSecret bool
}

// passGate returns nil for an input that may be sent.
func (o *operation) passGate(ctx context.Context, intent act.Intent) error {
	s := o.session
	secrets := o.secretsNamed()
	if intent.Effect == act.Types {
		if _, err := o.Reveal(intent, o.op.Text); err != nil {
			return err
		}
	}
	intent.Paths = realPaths(intent.Paths)
	verdict := s.browser.gate.Judge(intent, confirm.Grant{
		Confirmed: o.op.Confirm && !o.decided, Approve: o.Approve, TypesSecret: len(secrets) > 0 && intent.Effect == act.Types,
		Irreversible: o.irreversible, Untrusted: o.untrusted || o.decided, Files: realPaths(o.Files), HoldsSecrets: !s.vault.Empty(),
	})
	if verdict.Ruling == confirm.Refuse {
		return fault.New(fault.BlockedByPolicy, "%s", verdict.Reason).
			WithHint("%s", cmp.Or(verdict.Hint, "docs/security.md says what is allowed, and which flags change that"))
	}
	if err := s.needConsentToGo(ctx, intent); err != nil {
		return err
	}
	if verdict.Ruling == confirm.Allow || slices.Contains(o.approved, verdict) {
		return nil
	}
	pending := o.pending(verdict, intent.Origin)
	if o.Ask != nil && !o.job.dryRun && o.Ask(ctx, *pending) {
		o.approved = append(o.approved, verdict)
		return nil
	}
	if o.result.Pending == nil {
		o.result.Pending = pending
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

func (o *operation) pending(verdict confirm.Verdict, origin string) *Pending {
	scrub := o.session.vault.Scrub
	op := o.op.MapText(func(_, text string) string { return scrub(text) })
	if o.typesIntoSecret && o.secretsNamed() == nil {
		op.Text = observe.Hidden
	}
	return &Pending{
		Op: op, Reason: scrub(verdict.Reason), Role: verdict.Role, Name: scrub(verdict.Name), Context: scrub(verdict.Context), Origin: scrub(origin),
	}
}

// secretsNamed lists the secrets that the op would type.
func (o *operation) secretsNamed() (names []string) {
	for _, name := range placeholder.Names(o.op.Text) {
		if slices.Contains(o.session.vault.Names(), name) {
			names = append(names, name)
		}
	}
	return names
}

// Reveal fills in the text to type. What goes into a secret field is a secret from then on.
func (o *operation) Reveal(intent act.Intent, template string) (text string, err error) {
	vault := o.session.vault
	text = placeholder.Expand(template, func(name string) (string, bool) {
		if value, isParam := o.Params[name]; isParam && !o.decided {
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
