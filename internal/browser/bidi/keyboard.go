package bidi

import (
	"context"
	"strconv"
	"strings"

	"jev/internal/browser"
	"jev/internal/browser/engine"
)

// namedKeys are WebDriver's private-use characters for the keys that have a name.
var namedKeys = map[string]rune{
	"Backspace": 0xE003, "Tab": 0xE004, "Enter": 0xE006, "Shift": 0xE008, "Control": 0xE009, "Alt": 0xE00A, "Escape": 0xE00C,
	"PageUp": 0xE00E, "PageDown": 0xE00F, "End": 0xE010, "Home": 0xE011, "ArrowLeft": 0xE012, "ArrowUp": 0xE013, "ArrowRight": 0xE014, "ArrowDown": 0xE015,
	"Insert": 0xE016, "Delete": 0xE017, "Meta": 0xE03D,
}

// shiftedKeys are the characters that a US keyboard makes with Shift, which WebDriver does not hold by itself.
const shiftedKeys = `~!@#$%^&*()_+{}|:"<>?ABCDEFGHIJKLMNOPQRSTUVWXYZ`

const firstReserved, lastReserved, beforeF1 = 0xE000, 0xE05D, 0xE030

// Insert is left to the page script: BiDi has only keys, and a line break must not press Enter.
func (t *tab) Insert(ctx context.Context, text string) error {
	err := t.activate(ctx)
	for at := (frame{t, t.id}); err == nil && at.id != ""; {
		at, err = at.child(ctx, "insertText", text)
	}
	return err
}

func (t *tab) Paste(ctx context.Context, text string) error {
	return engine.Paste(ctx, t.Top(), text, t.Insert)
}

func (t *tab) Press(ctx context.Context, strokes ...browser.Stroke) error {
	var actions []object
	add := func(kind string, keys ...string) { actions = append(actions, keyActions(kind, keys...)...) }
	for i, stroke := range strokes {
		if stroke.Key == "ContextMenu" {
			stroke = browser.Stroke{Key: "F10", Modifiers: []string{"Shift"}}
		}
		// As a key, such a character of someone's text could be Enter.
		if strings.ContainsFunc(stroke.Key, func(r rune) bool { return r >= firstReserved && r <= lastReserved }) {
			return t.pressAround(ctx, actions, stroke.Key, strokes[i+1:])
		}
		if len(stroke.Key) == 1 && strings.Contains(shiftedKeys, stroke.Key) && len(stroke.Modifiers) == 0 {
			stroke.Modifiers = []string{"Shift"}
		}
		add("keyDown", stroke.Modifiers...)
		add("keyDown", stroke.Key)
		add("keyUp", stroke.Key)
		add("keyUp", stroke.Modifiers...)
	}
	return t.perform(ctx, "key", actions)
}

func (t *tab) pressAround(ctx context.Context, before []object, text string, after []browser.Stroke) error {
	if err := t.perform(ctx, "key", before); err != nil {
		return err
	}
	if err := t.Insert(ctx, text); err != nil {
		return err
	}
	return t.Press(ctx, after...)
}

func keyActions(kind string, keys ...string) []object {
	var actions []object
	for _, key := range keys {
		actions = append(actions, object{"type": kind, "value": keyValue(key)})
	}
	return actions
}

func keyValue(key string) string {
	if named, ok := namedKeys[key]; ok {
		return string(named)
	}
	if number, isFunction := strings.CutPrefix(key, "F"); isFunction {
		if n, err := strconv.ParseInt(number, 10, 8); err == nil {
			return string(beforeF1 + rune(n))
		}
	}
	return key
}
