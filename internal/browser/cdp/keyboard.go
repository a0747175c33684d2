package cdp

import (
	"context"
	"runtime"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-rod/rod/lib/proto"

	"jev/internal/browser"
	"jev/internal/browser/engine"
)

const shiftBit = 8

var modifierBits = map[string]int{"Alt": 1, "Control": 2, "Meta": 4, "Shift": shiftBit}

var namedKeyCodes = map[string]int{
	"Backspace": 8, "Tab": 9, "Enter": 13, "Shift": 16, "Control": 17, "Alt": 18, "Escape": 27,
	"PageUp": 33, "PageDown": 34, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40,
	"Insert": 45, "Delete": 46, "Meta": 91, "ContextMenu": 93,
}

// punctuationKeys are those of a US keyboard: the character, then its shifted one.
var punctuationKeys = []struct {
	characters, code string
	keyCode          int
}{
	{" ", "Space", 32}, {";:", "Semicolon", 186}, {"=+", "Equal", 187}, {",<", "Comma", 188}, {"-_", "Minus", 189},
	{".>", "Period", 190}, {"/?", "Slash", 191}, {"`~", "Backquote", 192}, {"[{", "BracketLeft", 219},
	{`\|`, "Backslash", 220}, {"]}", "BracketRight", 221}, {`'"`, "Quote", 222},
}

// On macOS these shortcuts belong to the application's menu, not to the page.
var macCommands = map[string]string{"a": "selectAll", "c": "copy", "v": "paste", "x": "cut", "z": "undo"}

func (t *tab) Insert(ctx context.Context, text string) error {
	return t.pipeline(ctx, proto.InputInsertText{Text: text})
}

func (t *tab) Paste(ctx context.Context, text string) error {
	return engine.Paste(ctx, t.Top(), text, t.Insert)
}

func (t *tab) Press(ctx context.Context, strokes ...browser.Stroke) error {
	var events []proto.Request
	for _, stroke := range strokes {
		events = append(events, holding(stroke.Modifiers, func(held int) []proto.Request {
			return []proto.Request{keyEvent(true, stroke.Key, held), keyEvent(false, stroke.Key, held)}
		})...)
	}
	return t.pipeline(ctx, events...)
}

// holding puts the presses and releases of modifiers around some input.
func holding(modifiers []string, input func(held int) []proto.Request) []proto.Request {
	var events []proto.Request
	held := 0
	for _, modifier := range modifiers {
		held |= modifierBits[modifier]
		events = append(events, keyEvent(true, modifier, held))
	}
	events = append(events, input(held)...)
	for _, modifier := range modifiers {
		held &^= modifierBits[modifier]
		events = append(events, keyEvent(false, modifier, held))
	}
	return events
}

func keyEvent(down bool, key string, held int) proto.Request {
	event := proto.InputDispatchKeyEvent{Type: "keyUp", Key: key, Modifiers: held}
	var shifted bool
	event.Code, event.WindowsVirtualKeyCode, shifted = locateKey(key)
	if shifted {
		event.Modifiers |= shiftBit
	}
	if !down {
		return event
	}
	switch {
	case held&^shiftBit != 0:
	case key == "Enter":
		event.Text = "\r"
	case utf8.RuneCountInString(key) == 1:
		event.Text = key
	}
	if event.Type = "keyDown"; event.Text == "" {
		event.Type = "rawKeyDown"
	}
	if name := macCommands[key]; runtime.GOOS == "darwin" && held == modifierBits["Meta"] && name != "" {
		event.Commands = []string{name}
	}
	return event
}

// locateKey finds a key on a US keyboard. Other characters have no code, as with an input method.
func locateKey(key string) (code string, keyCode int, shifted bool) {
	if modifierBits[key] != 0 {
		return key + "Left", namedKeyCodes[key], false
	}
	if len(key) != 1 {
		if n, err := strconv.Atoi(strings.TrimPrefix(key, "F")); err == nil {
			return key, 111 + n, false
		}
		if keyCode = namedKeyCodes[key]; keyCode != 0 {
			code = key
		}
		return code, keyCode, false
	}
	if upper := unicode.ToUpper(rune(key[0])); unicode.IsLetter(upper) {
		return "Key" + string(upper), int(upper), unicode.IsUpper(rune(key[0]))
	}
	if i := strings.Index("0123456789)!@#$%^&*(", key); i >= 0 {
		return "Digit" + strconv.Itoa(i%10), '0' + i%10, i >= 10
	}
	for _, punctuation := range punctuationKeys {
		if i := strings.Index(punctuation.characters, key); i >= 0 {
			return punctuation.code, punctuation.keyCode, i == 1
		}
	}
	return "", 0, false
}
