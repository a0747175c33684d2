package agent

import (
	"cmp"
	"context"
	"slices"

	"jev/act"
	"jev/internal/fault"
	"jev/observe"
)

// Proof says what stands behind a result that is done.
type Proof string

// The proofs, strongest first.
const (
	// ChecksPassed means that the caller's checks hold.
	ChecksPassed Proof = "checks"
	// Accepted means that the site took a write, and no field was set after it.
	Accepted Proof = "accepted"
	// NoAnswer means that nothing spoke against the run, and nothing for it.
	NoAnswer Proof = "none"
)

// Words is the proof as a summary line has it.
func (p Proof) Words() string {
	switch p {
	case ChecksPassed:
		return "checks passed"
	case Accepted:
		return "accepted by the site"
	}
	return "no answer seen"
}

const maxSaid = 300

// weighRefusal turns the site's answer into the op's, for an op that may be meant to be refused.
func (o *operation) weighRefusal(ctx context.Context, err error) error {
	expects := o.op.Expect != "" && !o.dryRun
	if err == nil && expects {
		var late *act.Receipt
		late, err = o.session.runner.Conclude(ctx, true)
		o.outcome.Receipt = joinReceipts(o.outcome.Receipt, late)
	}
	isRefusal := fault.Is(err, fault.Refused) || expects && o.outcome.Sent && (fault.Is(err, fault.SignedOut) || fault.Is(err, fault.NoEffect))
	switch {
	case isRefusal && expects:
		o.session.runner.Forgive()
	case isRefusal && o.testsRefusal:
		o.tolerated = err
	case err == nil && expects:
		return fault.New(fault.CheckFailed, "%s: a refusal was expected, and none came", o.outcome.Describe(o.op)).
			WithHint(`see what the site answered with --json, or take "expect" off the op`)
	default:
		return err
	}
	o.wasRefused = true
	return nil
}

// settleInput sees the last input through: the field is left, and a save that was put off is waited for and judged.
func (j *job) settleInput(ctx context.Context, moreMayFollow bool) error {
	if j.dryRun || j.lastSent() == nil {
		return nil
	}
	s := j.session
	receipt, err := s.runner.Conclude(ctx, moreMayFollow)
	step := j.lastSent()
	step.Receipt = joinReceipts(step.Receipt, s.scrubReceipt(receipt))
	step.Wrote = step.Wrote || receipt != nil && receipt.Requests != nil
	if err != nil {
		return j.failLastInput(err)
	}
	if page := s.tabs.Current(); page != nil && !moreMayFollow {
		if dialog := page.Tab.Tracker().State().Dialog; dialog != nil {
			return fault.New(fault.DialogOpen, `a %s is still open, and nothing has answered it: "%s"`, dialog.Kind, dialog.Message).
				WithHint(`answer it with {"op": "dialog", "accept": true}`)
		}
	}
	return nil
}

func (j *job) lastSent() *Step {
	for i := range slices.Backward(j.result.Steps) {
		if j.result.Steps[i].Sent {
			return &j.result.Steps[i]
		}
	}
	return nil
}

// failLastInput puts an error that came late on the step that caused it.
func (j *job) failLastInput(err error) error {
	if step := j.lastSent(); step != nil {
		step.OK, step.Error = false, j.session.scrubError(err)
	}
	return err
}

// Wrote reports whether any step made the page send the site more than a GET. Signing in does not count.
func (r *Result) Wrote() bool {
	return slices.ContainsFunc(r.Steps, func(step Step) bool { return step.Wrote && !step.signsIn })
}

// proof counts a check op only if no input came after it.
func (r *Result) proof(checkedAt int) Proof {
	isChecked := checkedAt > 0 && !slices.ContainsFunc(r.Steps[checkedAt:], func(step Step) bool { return step.Sent })
	if isChecked || r.Verified != nil && *r.Verified {
		return ChecksPassed
	}
	for _, step := range slices.Backward(r.Steps) {
		if step.Receipt != nil && step.Receipt.Accepted && !step.signsIn {
			return Accepted
		}
		if step.Sent && (act.Op{Op: step.Op}).Is(act.SetsField) {
			break
		}
	}
	return NoAnswer
}

func joinReceipts(first, second *act.Receipt) *act.Receipt {
	if first == nil || second == nil {
		return cmp.Or(first, second)
	}
	joined := act.Receipt{
		Requests: slices.DeleteFunc(slices.Clone(first.Requests), func(r act.Request) bool { return r.Status == 0 && r.Failure == "" }),
		Messages: slices.Clone(first.Messages), Landed: cmp.Or(second.Landed, first.Landed),
		Accepted: second.Accepted || first.Accepted && second.Requests == nil,
	}
	joined.Requests = append(joined.Requests, second.Requests...)
	for _, message := range second.Messages {
		if !slices.Contains(joined.Messages, message) {
			joined.Messages = append(joined.Messages, message)
		}
	}
	return &joined
}

func (s *Session) scrubReceipt(receipt *act.Receipt) *act.Receipt {
	return cleanReceipt(receipt, func(text string) string { return observe.Clip(s.vault.Scrub(text), maxSaid) })
}

func cleanReceipt(receipt *act.Receipt, scrub func(string) string) *act.Receipt {
	if receipt == nil {
		return nil
	}
	clean := act.Receipt{Landed: scrub(receipt.Landed), Accepted: receipt.Accepted}
	for _, request := range receipt.Requests {
		request.Path = scrub(request.Path)
		clean.Requests = append(clean.Requests, request)
	}
	for _, message := range receipt.Messages {
		clean.Messages = append(clean.Messages, act.Message{Kind: message.Kind, Text: scrub(message.Text)})
	}
	return &clean
}
