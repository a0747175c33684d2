package runner

import (
	"cmp"
	"context"
	"errors"
	"time"

	"jev/act"
	"jev/internal/browser"
	"jev/internal/pagejs"
)

// A gate that took longer than this asked a person, and the page may have changed since.
const promptness = 300 * time.Millisecond

var (
	// errDryRun ends an op at the point where it would send input.
	errDryRun   = errors.New("dry run")
	errNoPermit = errors.New("the gate gave no permit for this input")
)

// Input is all that changes a page. An executor has it only inside Permit.Send.
type Input interface {
	browser.Input
	pagejs.Writer
}

// Permit is the gate's leave for one intent. The zero Permit sends nothing.
type Permit struct {
	step   *Step
	effect act.Effect
	// Stale is set when the gate took so long that the target must be looked at again.
	Stale bool
}

// Permit passes the gate. In a dry run it then ends the op.
func (s *Step) Permit(ctx context.Context, intent act.Intent) (Permit, error) {
	permit, err := s.PermitAhead(ctx, intent)
	if err == nil && s.DryRun {
		return Permit{}, errDryRun
	}
	return permit, err
}

// PermitAhead passes the gate, and lets a dry run go on to what else the op would ask.
func (s *Step) PermitAhead(ctx context.Context, intent act.Intent) (Permit, error) {
	intent.Op, intent.Effect = s.Op.Op, cmp.Or(intent.Effect, s.Op.Effect())
	s.origin = cmp.Or(intent.Origin, s.origin)
	asked := time.Now()
	if err := s.supervisor.Judge(ctx, intent); err != nil {
		return Permit{}, err
	}
	return Permit{step: s, effect: intent.Effect, Stale: time.Since(asked) > promptness}, nil
}

// MayRead passes the gate for an op, or a use of one, that sends no input. In a dry run it then ends the op.
func (s *Step) MayRead(ctx context.Context, origin string) error {
	_, err := s.Permit(ctx, act.Intent{Effect: act.Reads, Origin: origin})
	return err
}

// Send delivers input, once: input that timed out may still have landed. A
// dialog, a navigation or the tab's closing is the page's answer to it.
func (p Permit) Send(ctx context.Context, send func(context.Context, Input) error) error {
	return p.SendWithin(ctx, browser.AnswerWait, send)
}

// SendWithin is Send for input that may take longer than a call.
func (p Permit) SendWithin(ctx context.Context, limit time.Duration, send func(context.Context, Input) error) error {
	if p.step == nil || p.effect == act.Reads {
		return errNoPermit
	}
	if p.step.DryRun {
		return errDryRun
	}
	p.step.Sent = true
	return p.use(ctx, limit, send)
}

// Hover moves the pointer, which a permit to read covers.
func (p Permit) Hover(ctx context.Context, to browser.Point) error {
	return p.use(ctx, browser.AnswerWait, func(ctx context.Context, in Input) error { return in.Move(ctx, to) })
}

// Dismiss says no to a native dialog, which a permit to read covers.
func (p Permit) Dismiss(ctx context.Context) error {
	return p.use(ctx, browser.AnswerWait, func(ctx context.Context, in Input) error {
		p.step.Sent = true
		return in.Answer(ctx, false, "")
	})
}

func (p Permit) use(ctx context.Context, limit time.Duration, send func(context.Context, Input) error) error {
	if p.step == nil || p.step.DryRun {
		return errNoPermit
	}
	// Every engine's View is a whole Tab. This is the one place that says so.
	tab := p.step.Page.Tab.(browser.Input)
	input := struct {
		browser.Input
		pagejs.Writer
	}{tab, pagejs.WriterFor(tab)}
	return browser.IgnoreMovedOn(browser.Within(ctx, limit, func(ctx context.Context) error { return send(ctx, input) }))
}
