package agent

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"jev/act"
	"jev/act/receipt"
	"jev/internal/fault"
	"jev/observe"
)

// signInWatch keeps a flow from taking a sign-in page for the page that it expected.
type signInWatch struct {
	// opened is set when the run has opened a page itself, and so had one in mind.
	opened bool
	// checked is the page that the latest step began on, and cleared one that the flow has rightly used.
	checked, cleared string
	// signingIn is set while the sign-in macro runs.
	signingIn bool
}

// page tells one loaded page from the next.
func (s *Session) page() string {
	current := s.tabs.Current()
	if current == nil {
		return ""
	}
	state := current.Tab.Tracker().State()
	return fmt.Sprint(current.Tab.ID(), state.Navigations, state.URL)
}

func (w *signInWatch) noteUse() { w.cleared = w.checked }

// atSignIn reports whether the page is a sign-in page that the flow has not used, and whether it came in another's place.
func (f *flow) atSignIn(ctx context.Context) (is, instead bool) {
	w := &f.signIn
	if w.signingIn || f.session.page() == w.cleared || !f.program.isMacro && !w.opened {
		return false, false
	}
	return f.session.runner.SignInPage(ctx)
}

func (f *flow) signedOut() error {
	place := f.session.tabs.Address()
	if parsed, err := url.Parse(place); err == nil {
		place = parsed.Host + parsed.Path
	}
	if f.signIn.cleared != "" {
		return receipt.SignedOut("the site asks for a sign-in at " + place)
	}
	return receipt.SignedOut("the site asks for a sign-in at " + place + "; nothing was typed there")
}

// refuseSignInPage stops a step that would type into a sign-in page which the flow is not meant for.
func (f *flow) refuseSignInPage(ctx context.Context, s step) error {
	types := s.op.Is(act.TypesText) || s.op.Fields != nil
	if !types || s.inBranch {
		return nil
	}
	is, instead := f.atSignIn(ctx)
	if !is {
		return nil
	}
	snap, err := f.session.read(ctx, observe.Query{})
	if err != nil {
		return err
	}
	fits, typesPassword := f.formFits(s, snap)
	recorded := s.recorded().Context
	switch {
	case recorded == nil && !instead, fits && (typesPassword || !s.program.isMacro || f.typesSecret(s.rest)):
		return nil
	case recorded != nil && fits && (!instead || recorded.Title != "" && snap.Shows(recorded.Title)):
		return nil
	case !instead && receipt.IsSignInAddress(f.session.tabs.Address()) && !fits:
		// The macro was meant for this page, and the step will say what it lacks.
		return nil
	case s.op.Optional && !fits:
		return nil
	}
	return f.signedOut()
}

// formFits reports whether the page has the target of each step up to the next press.
func (f *flow) formFits(s step, snap *observe.Snapshot) (fits, typesPassword bool) {
	for _, step := range s.rest {
		for _, op := range append([]act.Op{step}, step.Fields...) {
			if !op.HasTarget() || op.Optional || op.Is(act.Composite) {
				continue
			}
			found, err := f.fillOp(op).Find(snap)
			if fault.Is(err, fault.NotFound) {
				return false, false
			}
			typesPassword = typesPassword || err == nil && found.Element.Field != nil && found.Element.Field.Secret
		}
		if step.Commits() || step.Is(act.Waits|act.Composite) {
			break
		}
	}
	return true, typesPassword
}

func (f *flow) typesSecret(ops []act.Op) (types bool) {
	act.Walk(slices.Clone(ops), func(_ string, op *act.Op) { types = types || len(f.session.secretsIn(op.Text)) > 0 })
	return types
}

// orSignedOut names the cause of a step that found nothing because a sign-in page is in the way.
func (f *flow) orSignedOut(ctx context.Context, s step, err error) error {
	if !slices.Contains([]string{fault.NotFound, fault.Timeout, fault.CheckFailed, fault.Occluded}, fault.From(err, "").Code) {
		return err
	}
	is, instead := f.atSignIn(ctx)
	inPlace := s.program.isMacro && !receipt.LeadsToSignIn(f.session.startURL) && !f.typesSecret(s.rest)
	if is && (instead || inPlace) {
		return f.signedOut()
	}
	return err
}

// endedAtSignIn refuses a macro whose steps were all passed over because a sign-in page came in place of its own.
func (f *flow) endedAtSignIn(ctx context.Context) error {
	if is, instead := f.atSignIn(ctx); is && instead && f.lastSent() == nil {
		return f.signedOut()
	}
	return nil
}
