package act

import (
	"context"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/placeholder"
	"jev/internal/spec"
	"jev/observe"
)

var (
	modifierNames = map[string]string{
		"alt": "Alt", "option": "Alt", "control": "Control", "ctrl": "Control", "shift": "Shift",
		"meta": "Meta", "cmd": "Meta", "command": "Meta", "controlormeta": shortcutModifier(), "mod": shortcutModifier(),
	}
	keyNames = map[string]string{
		"enter": "Enter", "return": "Enter", "\n": "Enter", "\r": "Enter", "tab": "Tab", "\t": "Tab", "escape": "Escape", "esc": "Escape",
		"space": " ", "spacebar": " ", "plus": "+", "backspace": "Backspace", "delete": "Delete", "del": "Delete", "insert": "Insert",
		"home": "Home", "end": "End", "pageup": "PageUp", "pagedown": "PageDown", "contextmenu": "ContextMenu",
		"arrowup": "ArrowUp", "up": "ArrowUp", "arrowdown": "ArrowDown", "down": "ArrowDown",
		"arrowleft": "ArrowLeft", "left": "ArrowLeft", "arrowright": "ArrowRight", "right": "ArrowRight",
	}
	functionKey = regexp.MustCompile(`^f([1-9]|1[0-2])$`)
)

// chordList refuses an unknown key before anything runs.
var chordList = spec.Type{
	Label: spec.Strings.Label, Schema: spec.Strings.Schema,
	Canonical: func(value any) (any, error) {
		list, _ := spec.Strings.Canonical(value)
		for _, chord := range list.([]any) {
			if _, err := parseChord(chord.(string)); err != nil && placeholder.Names(chord.(string)) == nil {
				return nil, err
			}
		}
		return list, nil
	},
}

func shortcutModifier() string {
	if runtime.GOOS == "darwin" {
		return "Meta"
	}
	return "Control"
}

// parseChord reads "Enter", "a" or "Ctrl+Shift+K". Its errors do not repeat the chord, which may be text meant for a secret field.
func parseChord(chord string) (browser.Stroke, error) {
	var stroke browser.Stroke
	key := chord
	for {
		name, rest, _ := strings.Cut(key, "+")
		modifier := modifierNames[strings.ToLower(strings.TrimSpace(name))]
		if modifier == "" || rest == "" {
			break
		}
		if key = rest; !slices.Contains(stroke.Modifiers, modifier) {
			stroke.Modifiers = append(stroke.Modifiers, modifier)
		}
	}
	if len(key) > 1 {
		key = strings.TrimSpace(key)
	}
	first, size := utf8.DecodeRuneInString(key)
	switch lower := strings.ToLower(key); {
	case keyNames[lower] != "":
		stroke.Key = keyNames[lower]
	case modifierNames[lower] != "":
		stroke.Key = modifierNames[lower]
	case functionKey.MatchString(lower):
		stroke.Key = strings.ToUpper(key)
	case size != len(key) || first == utf8.RuneError || unicode.IsControl(first):
		return stroke, fmt.Errorf(`expected one key, such as "Enter", "a" or "Control+A"; text is for the type op`)
	case slices.Contains(stroke.Modifiers, "Shift"):
		stroke.Key = strings.ToUpper(key)
	case len(stroke.Modifiers) > 0:
		stroke.Key = lower
	default:
		stroke.Key = key
	}
	// People write the editing shortcuts of their own system, whatever runs the browser.
	if slices.Equal(stroke.Modifiers, []string{"Meta"}) && strings.Contains("acvxyz", stroke.Key) {
		stroke.Modifiers[0] = shortcutModifier()
	}
	return stroke, nil
}

func (s *step) pressKeys(ctx context.Context) error {
	if s.Op.Target != (observe.Target{}) {
		if _, err := s.locate(ctx, need{Enabled: true, Pointer: true}); err != nil {
			return err
		}
		if s.dryFocus = s.Element; !s.DryRun {
			if err := callOn(ctx, s.Element, nil, "focus"); err != nil {
				return err
			}
		}
	}
	for _, chord := range s.Op.Keys {
		stroke, err := parseChord(chord)
		if err != nil {
			return fault.New(fault.BadInput, "%v", err).WithHint("see docs/ops.md")
		}
		if err := s.pressStroke(ctx, stroke); err != nil {
			return err
		}
	}
	return nil
}

// pressStroke judges a key by where the focus is now, and presses it.
func (s *step) pressStroke(ctx context.Context, stroke browser.Stroke) error {
	var assumed *observe.Element
	if s.DryRun {
		assumed = s.dryFocus
	}
	frame, err := s.permitStroke(ctx, stroke, assumed)
	if err != nil || s.DryRun {
		return err
	}
	if err := s.send(ctx, func(ctx context.Context) error { return s.page.Tab.Press(ctx, stroke) }); err != nil {
		return err
	}
	_, err = s.settleIn(ctx, frame, 0, false)
	return err
}

// permitStroke asks the gate about a key at an element, or with nil at the focus, and returns that frame.
func (s *step) permitStroke(ctx context.Context, stroke browser.Stroke, at *observe.Element) (browser.Frame, error) {
	frame, ref := s.page.Tab.Top(), 0
	if at != nil {
		frame, ref = observe.Node(at)
	}
	for {
		var facts struct {
			Origin, FieldName string
			InFrame           bool
			Controls          []Control
			Field             *observe.Field
		}
		err := call(ctx, frame, &facts, "keyFacts", ref, stroke.Key, stroke.Modifiers)
		if err == nil && facts.InFrame {
			frame, err = frame.Child(ctx, "focusedFrame")
		}
		if err != nil {
			return nil, err
		}
		if facts.InFrame {
			continue
		}
		intent := Intent{Effect: Presses, Origin: facts.Origin, Controls: facts.Controls}
		if facts.Field != nil && addsText(stroke) {
			intent.Field, intent.Character = &observe.Element{Role: "textbox", Name: facts.FieldName, Field: facts.Field}, true
			intent.Field.Editable = true
		}
		intent.Pastes = intent.Character && (stroke.Key == "Insert" || isShortcut(stroke))
		asked := time.Now()
		if err := s.ask(ctx, intent); err != nil || time.Since(asked) <= promptness {
			return frame, err
		}
	}
}

func isShortcut(stroke browser.Stroke) bool {
	return slices.Contains(stroke.Modifiers, "Control") || slices.Contains(stroke.Modifiers, "Meta")
}

// addsText is true of characters and of pasting.
func addsText(stroke browser.Stroke) bool {
	if isShortcut(stroke) {
		return strings.EqualFold(stroke.Key, "v")
	}
	return utf8.RuneCountInString(stroke.Key) == 1 || stroke.Key == "Insert" && len(stroke.Modifiers) > 0
}
