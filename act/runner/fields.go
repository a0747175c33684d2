package runner

import (
	"context"
	"slices"
	"sync"

	"jev/act"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/pagejs"
	"jev/observe"
)

const maxFields = 200

// setField is a field that an op has set and that no press has sent yet.
type setField struct {
	element *observe.Element
	node    pagejs.Node
	// held is what it held when it was last known to be right.
	held string
	// typed is the text that it was given, and stillHolds says whether another spelling is as good. Other fields have neither.
	typed      string
	stillHolds func(ctx context.Context, now string) bool
	secret     bool
	// reported is set once an op has failed over it.
	reported bool
}

// Typed notes text that a field has taken, so that it is read back when it is left and before its form is sent.
func (s *Step) Typed(el *observe.Element, text string, stillHolds func(ctx context.Context, now string) bool) {
	secret := el.Field != nil && el.Field.Secret || s.IsSecret(text)
	s.typed = &setField{element: el, node: s.Node(el), typed: text, stillHolds: stillHolds, secret: secret}
	s.runner.typing = s.typed
}

// ForgetTyped is for text that only searched a list, and is not meant to stay.
func (s *Step) ForgetTyped() { s.typed, s.runner.typing = nil, nil }

// keepField remembers the field that the op has set.
func (s *Step) keepField(ctx context.Context) {
	r, field := s.runner, s.typed
	if field == nil {
		field = &setField{element: s.Element, node: s.Node(s.Element)}
	}
	held := s.held
	if held == nil || s.settled != field.node || field.element.Checkable {
		held = field.read(ctx)
	}
	// One box may well change others, as a radio or "select all" does.
	r.fields = slices.DeleteFunc(r.fields, func(other *setField) bool {
		return other.element.Ref == field.element.Ref || other.element.Checkable && field.element.Checkable
	})
	if held != nil {
		field.held = *held
		r.fields = browser.KeepLatest(r.fields, field, maxFields)
	}
}

// read returns nil for a field that is gone.
func (f *setField) read(ctx context.Context) *string {
	held, err := f.node.Held(ctx, []int{f.node.Ref})
	if err != nil {
		return nil
	}
	return held[0]
}

// forgetTouched drops the fields that a press on something else is meant to change:
// the one that a suggestion completes, and boxes when a box is clicked.
func (s *Step) forgetTouched() {
	r := s.runner
	r.fields = slices.DeleteFunc(r.fields, func(field *setField) bool {
		isTarget := s.Element != nil && s.Element.Ref == field.element.Ref
		if s.Element != nil && s.Element.Checkable {
			return field.element.Checkable
		}
		isChoice := s.Element != nil && field.stillHolds == nil && !field.element.Checkable
		return isTarget || isChoice || field == r.typing && !s.pressesKeys
	})
}

func (r *Runner) typedText() (texts []string, hasPassword bool) {
	for _, field := range r.fields {
		if field.typed != "" {
			texts = append(texts, field.typed)
		}
		hasPassword = hasPassword || field.element.Field != nil && field.element.Field.Type == "password"
	}
	return texts, hasPassword
}

// readFields returns what each field holds now, or nil for one that is gone.
func (r *Runner) readFields(ctx context.Context) []*string {
	held := make([]*string, 0, len(r.fields))
	for rest := r.fields; len(rest) > 0; {
		frame := rest[0].node.Frame
		var refs []int
		for ; len(rest) > 0 && rest[0].node.Frame == frame; rest = rest[1:] {
			refs = append(refs, rest[0].node.Ref)
		}
		values, err := frame.Held(ctx, refs)
		if err != nil {
			values = make([]*string, len(refs))
		}
		held = append(held, values...)
	}
	return held
}

// rereadFields drops the fields that a press has changed, and reports whether it emptied or closed all that held text.
func (s *Step) rereadFields(ctx context.Context) (cleared bool) {
	r := s.runner
	page := sync.OnceValues(func() (*observe.Snapshot, error) { return s.Read(ctx, observe.Query{}) })
	var kept []*setField
	hadText, hasText := false, false
	for i, now := range r.readFields(ctx) {
		field := r.fields[i]
		// A refused password is emptied too.
		if field.typed != "" && field.held != "" && !field.secret {
			shown := now
			if shown == nil {
				shown = field.heldByReplacement(page)
			}
			hadText, hasText = true, hasText || shown != nil && *shown != ""
		}
		if now != nil && *now == field.held {
			kept = append(kept, field)
		}
	}
	r.fields = kept
	return hadText && !hasText
}

// heldByReplacement reads the element that the page has drawn in place of a field that is gone, if there is one.
func (f *setField) heldByReplacement(page func() (*observe.Snapshot, error)) *string {
	snap, err := page()
	if err != nil {
		return nil
	}
	twins := snap.Within("", func(other *observe.Element) bool {
		return other.Role == f.element.Role && other.Name == f.element.Name && other.Context == f.element.Context
	})
	if len(twins) != 1 {
		return nil
	}
	return &twins[0].Value
}

// checkFields fails if a field no longer holds what it was given.
func (s *Step) checkFields(ctx context.Context) error {
	r := s.runner
	page := sync.OnceValues(func() (*observe.Snapshot, error) { return s.Read(ctx, observe.Query{}) })
	for i, now := range r.readFields(ctx) {
		field := r.fields[i]
		if now == nil && field.typed != "" {
			now = field.heldByReplacement(page)
		}
		if now == nil || *now == field.held {
			continue
		}
		if field.stillHolds != nil && field.stillHolds(ctx, *now) {
			field.held = *now
			continue
		}
		field.reported = true
		return field.changedTo(*now)
	}
	return nil
}

func (f *setField) changedTo(now string) error {
	hint := "set it again after what changed it, or give a value that the page allows"
	if f.secret {
		return fault.New(fault.NoEffect, "%s no longer holds what was typed", f.element.Describe()).WithHint("%s", hint)
	}
	return fault.New(fault.NoEffect, `%s was set to "%s", and the page has changed it to "%s"`, f.element.Describe(), f.held, now).WithHint("%s", hint)
}

// sendsOnPress reports whether pressing an element may hand something to the site.
func sendsOnPress(el *observe.Element) bool {
	opensSomething := el.HasPopup || el.Expandable
	isButton := observe.RoleIs(el.Role, observe.Acts)
	return el.Submits || isButton && !opensSomething && !el.Checkable
}

// beforePress leaves the field that was typed into, and reads the form back if the press may send it.
// It reports whether the page may have changed.
func (s *Step) beforePress(ctx context.Context, found *Located) (changed bool, err error) {
	r, el := s.runner, found.Element
	if s.DryRun || s.readBack || !s.Op.Commits() || !sendsOnPress(el) {
		return false, nil
	}
	s.readBack = true
	if typing := r.typing; typing != nil {
		next := s.Node(el)
		if next.Frame != typing.node.Frame {
			next = typing.node.Node(0)
		}
		outcome, err := s.leave(ctx, next, pagejs.BeforePress)
		if err != nil || outcome == "part" {
			return false, err
		}
		changed = true
	}
	if r.owing != nil && (el.Href != "" || el.Submits && r.typing == nil && !changed) {
		if err := s.settleDebts(ctx); err != nil {
			return false, err
		}
		changed = true
	}
	s.evidence.sends, s.submits = true, el.Submits
	return changed, s.checkFields(ctx)
}

// BeforeKey reads the form back if the key is about to send it.
func (s *Step) BeforeKey(ctx context.Context, stroke browser.Stroke, controls []act.Control) error {
	sends := stroke.Key == "Enter" || stroke.Key == " " && len(controls) > 0 || act.IsShortcut(stroke) && stroke.Key == "s"
	if !s.DryRun && !sends && stroke.Key != "Tab" {
		// The key may be meant to change whichever field has the focus.
		s.runner.fields = slices.DeleteFunc(s.runner.fields, func(field *setField) bool { return field.node.HasFocus(ctx) })
	}
	s.pressesKeys = true
	if s.DryRun || !sends {
		return nil
	}
	s.evidence.sends = true
	s.submits = slices.ContainsFunc(controls, func(c act.Control) bool { return c.Submits })
	if s.typed != nil {
		s.keepField(ctx)
	}
	if len(controls) == 0 {
		return nil
	}
	return s.checkFields(ctx)
}

// LeaveAndReturn lets the page correct what was just typed before Enter sends it.
func (s *Step) LeaveAndReturn(ctx context.Context) error {
	if s.typed == nil {
		return nil
	}
	s.keepField(ctx)
	if _, err := s.leave(ctx, s.typed.node.Node(0), pagejs.Pause); err != nil {
		return err
	}
	return s.checkFields(ctx)
}

// leave takes the focus from the field that was typed into, and waits for what that starts.
func (s *Step) leave(ctx context.Context, next pagejs.Node, occasion pagejs.Occasion) (outcome string, err error) {
	var left pagejs.Leaving
	err = s.unlessNavigating(ctx, func(ctx context.Context) error {
		left, err = next.Leave(ctx, occasion)
		return err
	})
	if browser.IgnoreMovedOn(err) != nil {
		return "", err
	}
	// What the page says about a field as it is left is no answer to the press that follows.
	s.runner.complain(left.Said)
	left.Said = nil
	s.hear(next.Frame, left.Answer)
	if left.Outcome != "stays" && left.Outcome != "part" {
		s.runner.typing = nil
	}
	return left.Outcome, s.Arrive(ctx)
}

func (r *Runner) complain(said []pagejs.Said) {
	for _, s := range said {
		if !s.Gone && s.Field != "" && (s.Style == "error" || s.Red) {
			r.keepComplaint(s.Text)
		}
	}
}
