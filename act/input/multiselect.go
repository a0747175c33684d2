package input

import (
	"context"
	"slices"
	"strings"

	"jev/act"
	"jev/act/runner"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/observe"
)

// chooseSet leaves the wanted options chosen and, if the op gave values, no others.
func (l *drawnList) chooseSet(ctx context.Context, wanted []string) error {
	// In a list that is always open, a plain click may replace the choice.
	l.holdsKey = l.owner.Role == "listbox"
	// unmarked are those that were clicked in a list which has no way to tell what is chosen.
	var unmarked []string
	for range 2*(len(wanted)+len(l.state.Chosen)) + 2 {
		before := l.state.Chosen
		missing, extra := without(wanted, slices.Concat(before, unmarked)), l.extra(wanted)
		var err error
		switch {
		case len(extra) > 0:
			err = l.remove(ctx, extra[len(extra)-1])
		case len(missing) > 0:
			err = l.click(ctx, missing[0])
		default:
			return l.finishSet(ctx, wanted)
		}
		if err == nil {
			err = l.look(ctx)
		}
		if err != nil {
			return err
		}
		switch {
		case len(extra) == 0 && !l.state.Multiple && !l.state.Certain:
			unmarked = append(unmarked, missing[0])
		case slices.Equal(before, l.state.Chosen):
			return l.setDiffers()
		case len(extra) == 0 && len(without(before, l.state.Chosen)) > 0:
			l.holdsKey = true
		}
	}
	return l.setDiffers()
}

func (l *drawnList) extra(wanted []string) []string {
	if l.step.Op.Values == nil || !l.state.Multiple {
		return nil
	}
	return without(l.state.Chosen, wanted)
}

// remove uses a chip's cross, or else the option, or else Backspace, which takes the last chip.
func (l *drawnList) remove(ctx context.Context, label string) error {
	if cross := l.state.Crosses[label]; cross != 0 {
		return clickPart(ctx, l.step, l.owner, cross)
	}
	if err := l.open(ctx); err != nil {
		return err
	}
	snap, err := l.step.Read(ctx, observe.Query{})
	if err != nil {
		return err
	}
	_, err = l.finder(label)(snap)
	field := focusedField(snap)
	if err == nil || field == nil || field.Value != "" {
		return l.click(ctx, label)
	}
	return pressStroke(ctx, l.step, browser.Stroke{Key: "Backspace"})
}

// finishSet closes a list that the op has opened, since it would cover the next target.
func (l *drawnList) finishSet(ctx context.Context, wanted []string) error {
	marked := l.state.Multiple
	if l.closed != nil && l.state.Expanded {
		stroke := browser.Stroke{Key: "Escape"}
		if l.owner.InDialog {
			// Escape might close the dialog instead.
			stroke.Key = "Tab"
		}
		if err := pressStroke(ctx, l.step, stroke); err != nil {
			return err
		}
		if err := l.look(ctx); err != nil {
			return err
		}
	}
	// A closed list may mark nothing, and show only a count.
	if marked && !l.state.Certain && len(l.state.Chosen) == 0 {
		return nil
	}
	for _, label := range without(wanted, l.state.Chosen) {
		if l.state.Certain || !shows(l.state.Text, label) {
			return l.setDiffers()
		}
	}
	return nil
}

func (l *drawnList) setDiffers() error {
	shown := l.state.Text
	if l.state.Multiple {
		shown = strings.Join(l.state.Chosen, ", ")
	}
	return fault.New(fault.NoEffect, "the list did not take that choice: it shows %q", observe.Clip(shown, 200)).
		WithHint("observe the page: the list may take only one option, or limit their number")
}

// modifiers are those to hold for a click on an option.
func (l *drawnList) modifiers() []string {
	if l.holdsKey {
		return []string{act.ShortcutModifier()}
	}
	return nil
}

// without lists the labels that are not among the others.
func without(labels, others []string) []string {
	return slices.DeleteFunc(slices.Clone(labels), func(label string) bool {
		return slices.ContainsFunc(others, func(other string) bool { return sameLabel(label, other) })
	})
}

func sameLabel(a, b string) bool { return observe.Normalize(a) == observe.Normalize(b) }

// clickPart clicks a part of a widget, by the number that the widget's frame knows it by.
func clickPart(ctx context.Context, s *runner.Step, widget *observe.Element, ref int) error {
	node := s.Node(widget).Node(ref)
	find := func(snap *observe.Snapshot) (observe.Match, error) {
		for i := range snap.Elements {
			if el := &snap.Elements[i]; s.Node(el) == node {
				return observe.Match{Element: el}, nil
			}
		}
		return observe.Match{}, fault.New(fault.StaleRef, "the page has replaced a part of it").WithHint("observe the page, and try again")
	}
	return press(ctx, s, func() (*runner.Located, error) {
		return s.Await(ctx, runner.Search{Find: find, Need: runner.ToPress}, s.Limit(optionWait))
	}, 1)
}
