package act

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"jev/internal/browser"
	"jev/internal/placeholder"
	"jev/internal/spec"
)

var (
	modifierNames = map[string]string{
		"alt": "Alt", "option": "Alt", "control": "Control", "ctrl": "Control", "shift": "Shift",
		"meta": "Meta", "cmd": "Meta", "command": "Meta", "controlormeta": ShortcutModifier(), "mod": ShortcutModifier(),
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
			if _, err := ParseChord(chord.(string)); err != nil && placeholder.Names(chord.(string)) == nil {
				return nil, err
			}
		}
		return list, nil
	},
}

// modifierList gives each modifier its one name.
var modifierList = spec.Type{
	Label: spec.Strings.Label, Schema: spec.Strings.Schema,
	Canonical: func(value any) (any, error) {
		list, _ := spec.Strings.Canonical(value)
		var names []any
		for _, given := range list.([]any) {
			name := modifierNames[strings.ToLower(given.(string))]
			if name == "" {
				return nil, fmt.Errorf("%.40q is not one of Shift, Control, Alt, Meta and ControlOrMeta", given)
			}
			names = append(names, name)
		}
		return names, nil
	},
}

// ShortcutModifier is the key that is held for select-all and paste on this system.
func ShortcutModifier() string {
	if runtime.GOOS == "darwin" {
		return "Meta"
	}
	return "Control"
}

// ParseChord reads "Enter", "a" or "Ctrl+Shift+K". Its errors do not repeat the chord, which may be text meant for a secret field.
func ParseChord(chord string) (browser.Stroke, error) {
	var stroke browser.Stroke
	key := chord
	for {
		name, rest, _ := strings.Cut(key, "+")
		modifier := modifierNames[strings.ToLower(strings.TrimSpace(name))]
		if modifier == "" || rest == "" {
			break
		}
		key = rest
		if !slices.Contains(stroke.Modifiers, modifier) {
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
		stroke.Modifiers[0] = ShortcutModifier()
	}
	return stroke, nil
}

// IsShortcut reports whether a key is pressed with Control or Meta.
func IsShortcut(stroke browser.Stroke) bool {
	return slices.Contains(stroke.Modifiers, "Control") || slices.Contains(stroke.Modifiers, "Meta")
}
