package act

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"jev/internal/browser"
	"jev/internal/fault"
	"jev/observe"
)

// maxKeystrokes is the longest text that is sent key by key unless the op says slow.
const maxKeystrokes = 200

func (s *step) typeText(ctx context.Context) error {
	target, err := s.locate(ctx, toType)
	if err != nil {
		return err
	}
	return s.typeInto(ctx, target)
}

func (s *step) typeInto(ctx context.Context, target *located) error {
	el := target.el
	intent := Intent{Effect: Types, Origin: target.Origin, Field: el}
	if err := s.ask(ctx, intent); err != nil {
		return err
	}
	text, err := s.Reveal(intent, s.Op.Text)
	if err != nil {
		return err
	}
	if target.Typing.Method == "readonly" && !s.DryRun {
		// Forms that keep autofill out unlock a field when it takes the focus.
		if err := callOn(ctx, el, &target.Typing, "typingOnFocus"); err != nil {
			return err
		}
	}
	if err := checkTypable(target); err != nil {
		return err
	}
	// Nothing is typed if the Enter that follows would be stopped.
	if s.dryFocus = el; s.Op.Submit {
		if _, err := s.permitStroke(ctx, browser.Stroke{Key: "Enter"}, el); err != nil {
			return err
		}
	}
	if s.DryRun {
		return nil
	}
	if err := s.fill(ctx, target, text); err != nil || !s.Op.Submit {
		return err
	}
	return s.pressStroke(ctx, browser.Stroke{Key: "Enter"})
}

func checkTypable(target *located) error {
	switch method := target.Typing.Method; {
	case method == "readonly":
		return fault.New(fault.Disabled, "it is read-only").WithHint("click it if it opens a picker")
	case method == "none" && target.el.Role != "slider" && target.el.Role != "spinbutton":
		return fault.New(fault.WrongTarget, "it takes no text").WithHint("use select for a list, toggle for a checkbox, and click for the rest")
	}
	return nil
}

func (s *step) fill(ctx context.Context, target *located, text string) error {
	switch target.Typing.Method {
	case "none":
		return s.stepTo(ctx, target.el, text)
	case "set":
		return s.setValue(ctx, target.el, text)
	}
	if !target.Typing.Multiline {
		// A line break would submit the form without passing the gate.
		text = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ").Replace(strings.TrimRight(text, "\r\n"))
	}
	replace := *cmp.Or(s.Op.Clear, new(true))
	var field struct{ Focused, Filled, AmongFrames bool }
	if err := callOn(ctx, target.el, &field, "focusForTyping", replace); err != nil {
		return err
	}
	if !field.Focused {
		s.liftGuards(ctx, target.el, true)
		return fault.New(fault.NoEffect, "it does not take the focus").WithHint("click it first, and type into the field that opens")
	}
	var err error
	if (field.AmongFrames || len(target.snap.Frames) > 0) && s.IsSecret != nil && s.IsSecret(text) {
		// Keys go to whichever frame has the focus, and any frame can take it.
		err = s.send(ctx, func(ctx context.Context) error { return callOn(ctx, target.el, nil, "typeHere", text) })
	} else {
		err = s.sendText(ctx, target, text, replace, field.Filled)
	}
	if err != nil {
		return err
	}
	return s.readBack(ctx, target.el, text, replace)
}

func (s *step) sendText(ctx context.Context, target *located, text string, replace, filled bool) error {
	tab := s.page.Tab
	var inputs []func(context.Context) error
	press := func(strokes ...browser.Stroke) {
		inputs = append(inputs, func(ctx context.Context) error { return tab.Press(ctx, strokes...) })
	}
	if replace && target.Typing.Editor {
		// An editor keeps its own selection, and may not follow the DOM's.
		press(browser.Stroke{Key: "a", Modifiers: []string{shortcutModifier()}})
	}
	if replace && text == "" && (filled || target.Typing.Editor) {
		press(browser.Stroke{Key: "Backspace"})
	}
	oneByOne := s.Op.Slow || target.Typing.Method == "boxes" && len(text) <= maxKeystrokes
	hasKeys := !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) || r > 0xFFFF })
	switch {
	case text == "":
	case hasKeys && oneByOne:
		for _, stroke := range strokesOf(text) {
			press(stroke)
			inputs = append(inputs, func(ctx context.Context) error { return callOn(ctx, target.el, nil, "betweenKeys", s.Op.Slow) })
		}
	case hasKeys && target.Typing.Method == "keys" && utf8.RuneCountInString(text) <= maxKeystrokes:
		press(strokesOf(text)...)
	default:
		inputs = append(inputs, func(ctx context.Context) error { return tab.Insert(ctx, text) })
	}
	for _, input := range inputs {
		if err := s.send(ctx, input); err != nil || tab.Tracker().State().Navigations != s.before.Navigations {
			return err
		}
	}
	return nil
}

func strokesOf(text string) []browser.Stroke {
	var strokes []browser.Stroke
	for _, character := range text {
		strokes = append(strokes, browser.Stroke{Key: string(character)})
	}
	return strokes
}

func (s *step) setValue(ctx context.Context, el *observe.Element, text string) error {
	valid := true
	if err := s.send(ctx, func(ctx context.Context) error { return callOn(ctx, el, &valid, "setValue", strings.TrimSpace(text)) }); err != nil {
		return err
	}
	if valid {
		return s.readBack(ctx, el, text, true)
	}
	s.Sent = false
	form := map[string]string{
		"date": "2031-03-14", "time": "18:45", "datetime-local": "2031-03-14T18:45", "month": "2031-03", "week": "2031-W11", "color": "#ff8800",
		"range": fmt.Sprintf("a step from %s to %s", cmp.Or(el.Field.Min, "0"), cmp.Or(el.Field.Max, "100")),
	}
	return fault.New(fault.NoEffect, "a %s field cannot hold %q", el.Field.Type, text).WithHint("write it like %s", form[el.Field.Type])
}

func (s *step) readBack(ctx context.Context, el *observe.Element, text string, cleared bool) error {
	after, err := s.settle(ctx, el, true)
	if err != nil || after.Gone {
		return err
	}
	if after.Blocked > 0 && !took(text, after.Value, "") {
		return fault.New(fault.NoEffect, "the focus left the field, and the rest of the text was held back").WithHint("observe the page to see what took the focus")
	}
	before := ""
	if cleared {
		before = el.Value
	}
	if took(text, after.Value, before) || text != "" && shows(after.Face, text) {
		return nil
	}
	// A field for tags, or a search that picks its match, moves the text out beside itself.
	var widget string
	if after.Value == "" && callOn(ctx, el, &widget, "widgetText") == nil && shows(widget, text) {
		return nil
	}
	held := fmt.Sprintf("%q", observe.Clip(after.Value, 200))
	if el.Field != nil && el.Field.Secret || text != s.Op.Text {
		held = fmt.Sprintf("%d characters of %d", utf8.RuneCountInString(after.Value), utf8.RuneCountInString(text))
	}
	return fault.New(fault.NoEffect, "the value did not take: the field holds %s", held).
		WithHint(`check the field's format and length, or try "slow": true`)
}
