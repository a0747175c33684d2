package input

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"jev/act"
	"jev/act/runner"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/text/amount"
	"jev/observe"
)

// maxKeystrokes is the longest text that is sent key by key unless the op says slow.
const maxKeystrokes = 200

func typeText(ctx context.Context, s *runner.Step) error {
	target, err := s.Locate(ctx, runner.ToType)
	if err != nil {
		return err
	}
	permit, err := s.PermitAhead(ctx, typingInto(target))
	if err != nil {
		return err
	}
	text, err := s.Reveal(typingInto(target))
	if err != nil {
		return err
	}
	return typeInto(ctx, s, permit, target, text)
}

func typingInto(target *runner.Located) act.Intent {
	return act.Intent{Effect: act.Types, Origin: target.Origin, Field: target.Element}
}

func typeInto(ctx context.Context, s *runner.Step, permit runner.Permit, target *runner.Located, text string) (err error) {
	if target.Typing.Method == "readonly" && !s.DryRun {
		// Forms that keep autofill out unlock a field when it takes the focus.
		if target.Typing, err = s.Node(target.Element).TypingOnFocus(ctx); err != nil {
			return err
		}
	}
	slider, err := sliderOf(ctx, s, target, text)
	if err == nil && slider == nil {
		err = checkTypable(target)
	}
	if err != nil {
		return err
	}
	s.AssumeFocus(target.Element)
	enter := browser.Stroke{Key: "Enter"}
	if s.Op.Submit {
		// Nothing is typed if the Enter that follows would be stopped.
		if _, _, err := permitStroke(ctx, s, enter, target.Element); err != nil {
			return err
		}
	}
	if s.DryRun {
		return nil
	}
	if slider != nil {
		err = setSlider(ctx, s, permit, target.Element, *slider, text)
	} else {
		err = fill(ctx, s, permit, target, text)
	}
	if err != nil || !s.Op.Submit {
		return err
	}
	// Pages cap and round numbers as the field is left, and Enter would send the form first.
	if amount.IsBare(text) && target.Element.Form != 0 && target.Element.Role != "combobox" {
		if err := s.LeaveAndReturn(ctx); err != nil {
			return err
		}
	}
	return pressStroke(ctx, s, enter)
}

func checkTypable(target *runner.Located) error {
	switch target.Typing.Method {
	case "readonly":
		return fault.New(fault.Disabled, "it is read-only").WithHint("click it if it opens a picker")
	case "none":
		return fault.New(fault.WrongTarget, "it takes no text").WithHint("use select for a list, toggle for a checkbox, and click for the rest")
	}
	return nil
}

func fill(ctx context.Context, s *runner.Step, permit runner.Permit, target *runner.Located, text string) error {
	if target.Typing.Method == "set" {
		return setValue(ctx, s, permit, target.Element, text)
	}
	if !target.Typing.Multiline {
		// A line break would submit the form without passing the gate.
		text = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ").Replace(strings.TrimRight(text, "\r\n"))
	}
	replace := *cmp.Or(s.Op.Clear, new(true))
	node := s.Node(target.Element)
	field, err := node.FocusForTyping(ctx, replace)
	if err != nil {
		return err
	}
	if !field.Focused {
		s.LiftGuards(ctx, runner.FramesOf(target.Element))
		return fault.New(fault.NoEffect, "it does not take the focus").WithHint("click it first, and type into the field that opens")
	}
	switch {
	case (field.AmongFrames || len(target.Snapshot.Frames) > 0) && s.IsSecret(text):
		// Keys go to whichever frame has the focus, and any frame can take it.
		err = permit.Send(ctx, func(ctx context.Context, in runner.Input) error { return in.TypeHere(ctx, node, text) })
	case needsPaste(s, target.Typing, text):
		return paste(ctx, s, permit, target, text, replace)
	default:
		err = sendText(ctx, s, permit, target, text, replace, field.Filled)
	}
	if err != nil {
		return err
	}
	return readBack(ctx, s, target.Element, text, replace)
}

func sendText(ctx context.Context, s *runner.Step, permit runner.Permit, target *runner.Located, text string, replace, filled bool) error {
	var inputs []func(context.Context, runner.Input) error
	press := func(strokes ...browser.Stroke) {
		inputs = append(inputs, func(ctx context.Context, in runner.Input) error { return in.Press(ctx, strokes...) })
	}
	if replace && target.Typing.Editor {
		// An editor keeps its own selection, and may not follow the DOM's.
		press(selectAll)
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
			inputs = append(inputs, func(ctx context.Context, _ runner.Input) error {
				return s.Node(target.Element).BetweenKeys(ctx, s.Op.Slow)
			})
		}
	case hasKeys && target.Typing.Method == "keys" && utf8.RuneCountInString(text) <= maxKeystrokes:
		press(strokesOf(text)...)
	default:
		inputs = append(inputs, func(ctx context.Context, in runner.Input) error { return in.Insert(ctx, text) })
	}
	for _, input := range inputs {
		if err := permit.Send(ctx, input); err != nil || s.Tracker().State().Navigations != s.Before.Navigations {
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

func setValue(ctx context.Context, s *runner.Step, permit runner.Permit, el *observe.Element, text string) error {
	valid := true
	err := permit.Send(ctx, func(ctx context.Context, in runner.Input) (err error) {
		valid, err = in.SetValue(ctx, s.Node(el), strings.TrimSpace(text))
		return err
	})
	if err != nil {
		return err
	}
	if valid {
		return readBack(ctx, s, el, text, true)
	}
	s.Sent = false
	form := map[string]string{
		"date": "2031-03-14", "time": "18:45", "datetime-local": "2031-03-14T18:45", "month": "2031-03", "week": "2031-W11", "color": "#ff8800",
		"range": fmt.Sprintf("a step from %s to %s", cmp.Or(el.Field.Min, "0"), cmp.Or(el.Field.Max, "100")),
	}
	return fault.New(fault.NoEffect, "a %s field cannot hold %q", el.Field.Type, text).WithHint("write it like %s", form[el.Field.Type])
}

func readBack(ctx context.Context, s *runner.Step, el *observe.Element, text string, cleared bool) error {
	after, err := s.SettleTyped(ctx, el)
	if err != nil || after.Gone {
		return err
	}
	if s.IsSecret(text) && !s.IsSecret(after.Value) {
		// The field has cut the secret short, or changed it.
		s.KeepSecret(after.Value)
	}
	if after.Blocked > 0 && !took(text, after.Value, "") {
		return fault.New(fault.NoEffect, "the focus left the field, and the rest of the text was held back").WithHint("observe the page to see what took the focus")
	}
	before := ""
	if cleared {
		before = el.Value
	}
	// A field for tags, or a search that picks its match, moves the text out beside itself.
	movedOut := func(ctx context.Context, now string) bool {
		if now != "" || observe.Letters(text) == "" {
			return false
		}
		widget, _ := s.Node(el).WidgetText(ctx)
		return widget != nil && shows(*widget, text)
	}
	if took(text, after.Value, before) || text != "" && shows(after.Face, text) || movedOut(ctx, after.Value) {
		s.Typed(el, text, func(ctx context.Context, now string) bool {
			return took(text, now, before) || isMasked(now) || movedOut(ctx, now)
		})
		return nil
	}
	held := fmt.Sprintf("%q", observe.Clip(after.Value, 200))
	if el.Field != nil && el.Field.Secret || text != s.Op.Text {
		held = fmt.Sprintf("%d characters of %d", utf8.RuneCountInString(after.Value), utf8.RuneCountInString(text))
	}
	return fault.New(fault.NoEffect, "the value did not take: the field holds %s", held).
		WithHint(`check the field's format and length, or try "slow": true`)
}
