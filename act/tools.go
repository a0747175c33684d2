package act

import (
	"context"
	"time"

	"jev/internal/browser"
	"jev/internal/fault"
	"jev/observe"
)

// maxOutput is about the most characters that one op returns.
const maxOutput = 20_000

// Tools is what the toolbox's ops need from the session, and what they keep between ops.
type Tools struct {
	// Folder gets every file that an op writes.
	Folder  string
	Secrets Secrets
	// MarkSecrets sets Field.Secret in a snapshot, and adds those fields' values to Secrets.
	MarkSecrets func(*observe.Snapshot)

	// shownRefs is the document whose refs an op last put in its output.
	shownRefs string
	emulation browser.Emulation
	// askedAt is when the first op began that may start a download, and lastSaved what the latest one saved.
	askedAt   time.Time
	lastSaved []string
}

// Secrets are the values that no output may hold.
type Secrets interface {
	observe.Scrubber
	Learn(value string)
	Empty() bool
}

// TakeShownRefs returns the document whose refs an op has shown since it was last called, or "".
func (t *Tools) TakeShownRefs() (document string) {
	document, t.shownRefs = t.shownRefs, ""
	return document
}

// extra returns an optional interface of the engine.
func extra[T any](of any, what string) (T, error) {
	ability, has := of.(T)
	if !has {
		return ability, fault.New(fault.Unsupported, "this browser's engine does not offer %s", what).WithHint("use Chromium")
	}
	return ability, nil
}

// readWithSecrets returns a snapshot whose secret fields are marked and learned.
func (r *Runner) readWithSecrets(ctx context.Context) (*observe.Snapshot, error) {
	snap, err := r.read(ctx, observe.Query{})
	if err != nil {
		return nil, err
	}
	if snap.Prompt != nil {
		return nil, browser.ErrDialog
	}
	r.Tools.MarkSecrets(snap)
	return snap, nil
}

// subject begins an op that reads the page, or the part of it that its target names.
func (s *step) subject(ctx context.Context) (*observe.Snapshot, error) {
	// Typing changes no attribute, so the last snapshot may lack a secret field's value.
	snap, err := s.readWithSecrets(ctx)
	if err == nil {
		err = s.follow(ctx)
	}
	if err == nil && s.Op.Target != (observe.Target{}) {
		_, err = s.locate(ctx, need{})
		snap = s.Snapshot
	}
	if err != nil {
		return nil, err
	}
	return snap, s.permit(ctx, Intent{Origin: originOf(snap.URL)})
}

// forgetContainer leaves a target that is no control as the op named it. Its own
// name is often its text, and a macro that held that would not find it again.
func (s *step) forgetContainer() {
	if s.Element != nil && s.Element.Incidental {
		s.Snapshot, s.Element = nil, nil
	}
}
