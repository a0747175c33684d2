package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"jev/internal/browser"
	"jev/internal/fault"
	"jev/observe"
)

const (
	targetWait     = 5 * time.Second
	navigationWait = 30 * time.Second
	// answerWait is how long a page may take over one call before it counts as hung.
	answerWait = 12 * time.Second
)

// Call is one op with what it needs from the session.
type Call struct {
	Op Op
	// Find and FindTo locate the op's target and its drop target.
	Find, FindTo observe.Finder
	// Permit is asked before each input, and ends the op with the error that it returns.
	Permit func(context.Context, Intent) error
	// Reveal fills in the placeholders of text that is about to be typed.
	Reveal func(intent Intent, text string) (string, error)
	// IsSecret, if set, tells whether revealed text must reach no frame but its field's.
	IsSecret func(text string) bool
	// DryRun finds the target and asks Permit, and sends nothing.
	DryRun bool
}

// Outcome is what an op did, whether or not it failed.
type Outcome struct {
	// Snapshot is the one that Element and To were found in.
	Snapshot    *observe.Snapshot
	Element, To *observe.Element
	// Sent is set once input may have reached the page.
	Sent bool
	// Output is what an op that reads returns.
	Output string
}

// step is a Call in progress.
type step struct {
	*Runner
	Call
	Outcome
	effect Effect
	page   *observe.Page
	// before is the tab's state when the op began.
	before  browser.State
	started time.Time
}

// errDryRun ends an op at the point where it would send input.
var errDryRun = errors.New("dry run")

// Do performs one validated op. Its error is a fault that says whether input was sent.
func (r *Runner) Do(ctx context.Context, call Call) (Outcome, error) {
	def := definitionsByName[call.Op.Op]
	if def.run == nil {
		return Outcome{}, fault.New(fault.BadInput, "%q is not an op that runs by itself", call.Op.Op)
	}
	s := &step{Runner: r, Call: call, effect: def.effect, started: time.Now()}
	err := s.follow(ctx)
	if err == nil {
		err = s.checkNoDialog()
	}
	if err == nil {
		err = s.withDownloads(ctx, def.run)
	}
	if s.Sent {
		r.lastInput = s.started
	}
	if err == nil || errors.Is(err, errDryRun) {
		return s.Outcome, nil
	}
	return s.Outcome, s.explain(ctx, err)
}

// follow moves the step to the current tab.
func (s *step) follow(ctx context.Context) error {
	page, err := s.Page(ctx)
	if err == nil && page != s.page {
		s.page, s.before = page, page.Tab.Tracker().State()
	}
	return err
}

func (s *step) checkNoDialog() error {
	if s.before.Dialog != nil && s.Op.Op != "dialog" && s.Op.Op != "tab" && s.Op.Op != "wait" {
		return browser.ErrDialog
	}
	return nil
}

// permit passes the gate. In a dry run it then ends the op.
func (s *step) permit(ctx context.Context, intent Intent) error {
	if err := s.ask(ctx, intent); err != nil || !s.DryRun {
		return err
	}
	return errDryRun
}

func (s *step) ask(ctx context.Context, intent Intent) error {
	intent.Op, intent.Effect = s.Op.Op, cmp.Or(intent.Effect, s.effect)
	return s.Permit(ctx, intent)
}

// wait is the time that the op may wait: its own, or the default.
func (s *step) wait(usual time.Duration) time.Duration {
	return cmp.Or(time.Duration(s.Op.TimeoutMS)*time.Millisecond, usual)
}

// errHung is a page that does not answer, as opposed to the caller's time running out.
var errHung = errors.New("the page does not answer")

// within runs one exchange with the page under a deadline of its own.
func within(ctx context.Context, limit time.Duration, exchange func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := exchange(limited)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return errHung
	}
	return err
}

func call(ctx context.Context, frame browser.Frame, result any, name string, args ...any) error {
	return within(ctx, answerWait, func(ctx context.Context) error { return frame.Call(ctx, result, name, args...) })
}

// callOn calls a page function that takes an element's ref first.
func callOn(ctx context.Context, el *observe.Element, result any, name string, args ...any) error {
	frame, ref := observe.Node(el)
	return call(ctx, frame, result, name, append([]any{ref}, args...)...)
}

// send delivers input, once: input that timed out may still have landed. A
// dialog, a navigation or the tab's closing is the page's answer to it.
func (s *step) send(ctx context.Context, input func(context.Context) error) error {
	s.Sent = true
	if err := within(ctx, answerWait, input); !pageMovedOn(err) {
		return err
	}
	return nil
}

func pageMovedOn(err error) bool {
	return errors.Is(err, browser.ErrDialog) || errors.Is(err, browser.ErrGone) || errors.Is(err, browser.ErrClosed)
}

func (s *step) explain(ctx context.Context, err error) error {
	cause := s.Runner.explain(ctx, s.page, err)
	subject := s.Op.Op
	if s.Element != nil {
		subject += " " + s.Element.Describe()
	} else if s.Op.Target != (observe.Target{}) {
		subject += " " + s.Op.Describe()
	}
	outcome := "; nothing was sent"
	if s.Sent {
		outcome = "; the input was sent"
	}
	if s.effect == Reads || s.effect == Navigates && s.Sent {
		outcome = ""
	}
	first, rest, more := strings.Cut(cause.Message, "\n")
	message := fmt.Sprintf("%s: %s%s", subject, first, outcome)
	if more {
		message += "\n" + rest
	}
	return &fault.Error{Code: cause.Code, Message: message, Hint: cause.Hint}
}

// explain turns the engine's errors into faults, and frees a page that hangs.
func (r *Runner) explain(ctx context.Context, page *observe.Page, err error) *fault.Error {
	switch {
	case errors.Is(err, errHung) && page != nil:
		_ = within(ctx, 2*time.Second, page.Tab.Interrupt)
		return fault.New(fault.Timeout, "the page did not answer for %s, so its script was stopped", answerWait).
			WithHint("observe the page to see its state, or reload it")
	case errors.Is(err, browser.ErrDialog) && page != nil:
		dialog := cmp.Or(page.Tab.Tracker().State().Dialog, &browser.Dialog{Kind: "dialog"})
		return fault.New(fault.DialogOpen, "a %s is open: %q", dialog.Kind, dialog.Message).
			WithHint(`answer it with {"op": "dialog", "accept": true} or false`)
	case errors.Is(err, browser.ErrCrashed), errors.Is(err, browser.ErrClosed):
		return fault.New(fault.BrowserError, "%v", err).WithHint("open the page again, and check what was done before you repeat anything")
	}
	cause := fault.From(err, fault.BrowserError)
	if cause.Hint == "" {
		cause = cause.WithHint("observe the page to see its state")
	}
	return cause
}
