package input

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"jev/act"
	"jev/act/runner"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/pagejs"
	"jev/observe"
)

// optionWait is how long a list gets to load the option that is asked for.
const optionWait = 3 * time.Second

func selectOption(ctx context.Context, s *runner.Step) error {
	target, err := s.Locate(ctx, runner.ToType)
	if err != nil {
		return err
	}
	wanted := s.Op.Values
	if wanted == nil {
		wanted = []string{s.Op.Value}
	}
	if field := target.Element.Field; field != nil && field.Type == "select" {
		return selectNative(ctx, s, wanted)
	}
	var suggestions []observe.Option
	if target.Element.Editable && len(wanted) == 1 {
		if suggestions, err = pagejs.Suggestions[observe.Option](ctx, s.Node(target.Element)); err != nil {
			return err
		}
	}
	if suggestions != nil {
		return selectSuggestion(ctx, s, target, suggestions, wanted)
	}
	return selectDrawn(ctx, s, target, wanted)
}

// selectSuggestion types an option of a datalist, whose popup is the browser's and not the page's.
func selectSuggestion(ctx context.Context, s *runner.Step, target *runner.Located, options []observe.Option, wanted []string) error {
	indexes, err := matchOptions(options, wanted)
	if err != nil {
		return err
	}
	permit, err := s.PermitAhead(ctx, typingInto(target))
	if err != nil {
		return err
	}
	// The text is the page's, so a placeholder in it is not filled.
	s.Op.Text = options[indexes[0]].Value
	return typeInto(ctx, s, permit, target, s.Op.Text)
}

func selectNative(ctx context.Context, s *runner.Step, wanted []string) error {
	target, options, indexes, err := awaitOptions(ctx, s, wanted)
	if err != nil {
		return err
	}
	controls := target.Controls
	for _, i := range indexes {
		option := target.Controls[0]
		option.Role, option.Name, option.Labels = "option", options[i].Label, nil
		controls = append([]act.Control{option}, controls...)
	}
	permit, err := s.Permit(ctx, act.Intent{Origin: target.Origin, Controls: controls})
	if err != nil {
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
	node := s.Node(target.Element)
	err = permit.Send(ctx, func(ctx context.Context, in runner.Input) error { return in.ChooseOptions(ctx, node, indexes) })
	if err != nil {
		return err
	}
	after, err := s.Settle(ctx, target.Element)
	if err != nil || after.Gone {
		return err
	}
	options, err = pagejs.Options[observe.Option](ctx, node)
	if err != nil || options == nil {
		return browser.IgnoreMovedOn(err)
	}
	// The page may have moved the option elsewhere, as a menu of actions does.
	if indexes, err = matchOptions(options, wanted); err == nil && !isSet() {
		return fault.New(fault.NoEffect, "the page put another option back").WithHint("observe the page to see why")
	}
	return nil
}

func awaitOptions(ctx context.Context, s *runner.Step, wanted []string) (target *runner.Located, options []observe.Option, indexes []int, err error) {
	for since := time.Now(); ; {
		if target, err = s.Locate(ctx, pagejs.Need{Enabled: true, Press: true}); err != nil {
			return nil, nil, nil, err
		}
		if options, err = pagejs.Options[observe.Option](ctx, s.Node(target.Element)); err != nil {
			return nil, nil, nil, err
		}
		if len(wanted) > 1 && !target.Element.Field.Multiple {
			return nil, nil, nil, fault.New(fault.WrongTarget, "it takes one option, not %d", len(wanted)).WithHint(`give "value"`)
		}
		indexes, err = matchOptions(options, wanted)
		// Its options may depend on a field that a dry run has not filled.
		if err != nil && s.DryRun && (target.Element.Disabled || len(options) < 2) {
			return target, options, nil, nil
		}
		if !fault.Is(err, fault.NoSuchOption) || s.DryRun || time.Since(since) > s.Limit(optionWait) {
			return target, options, indexes, err
		}
		if err = browser.Sleep(ctx, runner.MaxPoll); err != nil {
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
	if len(labels) == 0 {
		return fault.New(fault.NoSuchOption, "it has no option %q, and shows no other", want).
			WithHint("check the spelling, and fill in first the fields that its options depend on")
	}
	const shown = 12
	list := strings.Join(labels[:min(shown, len(labels))], " | ")
	if len(labels) > shown {
		list += fmt.Sprintf(" and %d more", len(labels)-shown)
	}
	return fault.New(fault.NoSuchOption, "it has no option %q; it offers: %s", want, list).WithHint("give an option's whole label")
}
