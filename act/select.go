package act

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"jev/internal/fault"
	"jev/observe"
)

// optionWait is how long a list gets to load the option that is asked for.
const optionWait = 3 * time.Second

func (s *step) selectOption(ctx context.Context) error {
	target, err := s.locate(ctx, toType)
	if err != nil {
		return err
	}
	wanted := s.Op.Values
	if wanted == nil {
		wanted = []string{s.Op.Value}
	}
	if field := target.el.Field; field != nil && field.Type == "select" {
		return s.selectNative(ctx, wanted)
	}
	var suggestions []observe.Option
	if target.el.Editable && len(wanted) == 1 {
		if err := callOn(ctx, target.el, &suggestions, "suggestions"); err != nil {
			return err
		}
	}
	if suggestions != nil {
		return s.selectSuggestion(ctx, target, suggestions, wanted)
	}
	for _, label := range wanted {
		if err := s.selectDrawn(ctx, target, label); err != nil {
			return err
		}
	}
	return nil
}

// selectSuggestion types an option of a datalist, whose popup is the browser's and not the page's.
func (s *step) selectSuggestion(ctx context.Context, target *located, options []observe.Option, wanted []string) error {
	indexes, err := matchOptions(options, wanted)
	if err != nil {
		return err
	}
	s.Op.Text = options[indexes[0]].Value
	// The text is the page's, so a placeholder in it must not be filled.
	s.Reveal = func(_ Intent, text string) (string, error) { return text, nil }
	return s.typeInto(ctx, target)
}

func (s *step) selectNative(ctx context.Context, wanted []string) error {
	target, options, indexes, err := s.awaitOptions(ctx, wanted)
	if err != nil {
		return err
	}
	controls := target.Controls
	for _, i := range indexes {
		option := target.Controls[0]
		option.Role, option.Name, option.Labels = "option", options[i].Label, nil
		controls = append([]Control{option}, controls...)
	}
	if err := s.permit(ctx, Intent{Origin: target.Origin, Controls: controls}); err != nil {
		return err
	}
	isSet := func() bool {
		for i, option := range options {
			if option.Selected != slices.Contains(indexes, i) {
				return false
			}
		}
		return true
	}
	if isSet() {
		return nil
	}
	if err := s.send(ctx, func(ctx context.Context) error { return callOn(ctx, target.el, nil, "chooseOptions", indexes) }); err != nil {
		return err
	}
	after, err := s.settle(ctx, target.el, false)
	if err != nil || after.Gone {
		return err
	}
	if err := callOn(ctx, target.el, &options, "options"); err != nil || options == nil {
		return ignoreMovedOn(err)
	}
	// The page may have moved the option elsewhere, as a menu of actions does.
	if indexes, err = matchOptions(options, wanted); err == nil && !isSet() {
		return fault.New(fault.NoEffect, "the page put another option back").WithHint("observe the page to see why")
	}
	return nil
}

func ignoreMovedOn(err error) error {
	if pageMovedOn(err) {
		return nil
	}
	return err
}

func (s *step) awaitOptions(ctx context.Context, wanted []string) (target *located, options []observe.Option, indexes []int, err error) {
	for since := time.Now(); ; {
		if target, err = s.locate(ctx, need{Enabled: true, Press: true}); err != nil {
			return nil, nil, nil, err
		}
		if err = callOn(ctx, target.el, &options, "options"); err != nil {
			return nil, nil, nil, err
		}
		if len(wanted) > 1 && !target.el.Field.Multiple {
			return nil, nil, nil, fault.New(fault.WrongTarget, "it takes one option, not %d", len(wanted)).WithHint(`give "value"`)
		}
		indexes, err = matchOptions(options, wanted)
		// Its options may depend on a field that a dry run has not filled.
		if err != nil && s.DryRun && (target.el.Disabled || len(options) < 2) {
			return target, options, nil, nil
		}
		if !fault.Is(err, fault.NoSuchOption) || s.DryRun || time.Since(since) > s.wait(optionWait) {
			return target, options, indexes, err
		}
		if err = sleep(ctx, maxPoll); err != nil {
			return nil, nil, nil, err
		}
	}
}

// matchOptions takes a whole label before a value, and never a part of either.
func matchOptions(options []observe.Option, wanted []string) ([]int, error) {
	var indexes []int
	for _, want := range wanted {
		index := -1
		for _, same := range []func(observe.Option) bool{
			func(o observe.Option) bool { return o.Label == want },
			func(o observe.Option) bool { return observe.Normalize(o.Label) == observe.Normalize(want) },
			func(o observe.Option) bool { return o.Value == want },
		} {
			usable := func(o observe.Option) bool { return same(o) && !o.Disabled }
			if index = slices.IndexFunc(options, usable); index < 0 {
				continue
			}
			if slices.ContainsFunc(options, func(o observe.Option) bool { return usable(o) && o.Value != options[index].Value }) {
				return nil, fault.New(fault.Ambiguous, "several options are labelled %q", want).WithHint("give the option's value")
			}
			break
		}
		if index < 0 {
			var labels []string
			for _, option := range options {
				if !option.Disabled {
					labels = append(labels, option.Label)
				}
			}
			return nil, noSuchOption(want, labels)
		}
		indexes = append(indexes, index)
	}
	return indexes, nil
}

func noSuchOption(want string, labels []string) error {
	const shown = 12
	list := strings.Join(labels[:min(shown, len(labels))], " | ")
	if len(labels) > shown {
		list += fmt.Sprintf(" and %d more", len(labels)-shown)
	}
	return fault.New(fault.NoSuchOption, "it has no option %q; it offers: %s", want, list).WithHint("give an option's whole label")
}
