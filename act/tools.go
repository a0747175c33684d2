package act

import (
	"context"

	"jev/internal/browser"
	"jev/internal/spec"
	"jev/observe"
)

// Tools is what the toolbox's ops need from the session, and what they keep between ops.
type Tools struct {
	// Folder gets every file that an op writes.
	Folder  string
	Secrets Secrets
	// MarkSecrets sets Field.Secret in a snapshot, and adds those fields' values to Secrets.
	MarkSecrets func(*observe.Snapshot)

	// shownRefs is the document whose refs an op last put in its output.
	shownRefs string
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

func toolOps() []definition {
	return []definition{
		{effect: Reads, run: (*step).screenshot, Def: spec.Def{
			Name: "screenshot", Doc: "Saves a picture of the viewport, the whole page or the target, with secrets hidden, and returns its path.",
			Fields: observe.TargetFields(
				spec.Field{Name: "path", Type: fileName, Doc: "Its name in `--out-dir`."},
				spec.Field{Name: "full", Type: spec.Bool, Doc: "The whole page."},
				spec.Field{Name: "format", Type: spec.Enum("jpeg", "png"), Doc: "Default: by the name, or jpeg."},
				spec.Field{Name: "refs", Type: spec.Bool, Doc: "Draw each control's ref on it."},
			),
			Example: `{"op": "screenshot", "path": "cart.png", "full": true}`,
		}},
	}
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
