package input

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"jev/act"
	"jev/act/runner"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/pagejs"
	"jev/observe"
)

// leavingKeys send a field's text or leave the field, and do not edit it.
var leavingKeys = []string{"Enter", "Tab", "Escape"}

func pressKeys(ctx context.Context, s *runner.Step) error {
	if s.Op.HasTarget() {
		if _, err := s.Locate(ctx, pagejs.Need{Enabled: true, Pointer: true}); err != nil {
			return err
		}
		s.AssumeFocus(s.Element)
		if !s.DryRun {
			if err := s.Node(s.Element).Focus(ctx); err != nil {
				return err
			}
		}
	}
	for _, chord := range s.Op.Keys {
		stroke, err := act.ParseChord(chord)
		if err != nil {
			return fault.New(fault.BadInput, "%v", err).WithHint("see docs/ops.md")
		}
		if err := pressStroke(ctx, s, stroke); err != nil {
			return err
		}
	}
	return nil
}

// pressStroke judges a key by where the focus is now, and presses it.
func pressStroke(ctx context.Context, s *runner.Step, stroke browser.Stroke) error {
	permit, frame, err := permitStroke(ctx, s, stroke, s.AssumedFocus())
	if err != nil || s.DryRun {
		return err
	}
	if err := permit.Send(ctx, func(ctx context.Context, in runner.Input) error { return in.Press(ctx, stroke) }); err != nil {
		return err
	}
	_, err = s.SettleAt(ctx, frame.Node(0))
	return err
}

// permitStroke asks the gate about a key at an element, or with nil at the focus, and returns that frame too.
func permitStroke(ctx context.Context, s *runner.Step, stroke browser.Stroke, at *observe.Element) (runner.Permit, pagejs.Frame, error) {
	node := s.Node(at)
	for {
		facts, err := pagejs.KeyFacts[act.Control, observe.Field](ctx, node, stroke)
		if err == nil && facts.InFrame {
			node.Frame, err = node.FocusedFrame(ctx)
		}
		if err != nil {
			return runner.Permit{}, node.Frame, err
		}
		if facts.InFrame {
			continue
		}
		intent := act.Intent{Effect: act.Presses, Origin: facts.Origin, Controls: facts.Controls}
		if facts.Field != nil && addsText(stroke) {
			intent.Field, intent.Character = &observe.Element{Role: "textbox", Name: facts.FieldName, Field: facts.Field}, true
			intent.Field.Editable = true
		}
		intent.Pastes = intent.Character && (stroke.Key == "Insert" || act.IsShortcut(stroke))
		intent.EditsSecret = !slices.Contains(leavingKeys, stroke.Key) && s.IsSecret(facts.FieldValue)
		permit, err := s.PermitAhead(ctx, intent)
		if err == nil && !permit.Stale && at == nil {
			err = s.BeforeKey(ctx, stroke, facts.Controls)
		}
		if err != nil || !permit.Stale {
			return permit, node.Frame, err
		}
	}
}

// addsText is true of characters and of pasting.
func addsText(stroke browser.Stroke) bool {
	if act.IsShortcut(stroke) {
		return strings.EqualFold(stroke.Key, "v")
	}
	return utf8.RuneCountInString(stroke.Key) == 1 || stroke.Key == "Insert" && len(stroke.Modifiers) > 0
}
