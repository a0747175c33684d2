package input

import (
	"context"
	"slices"
	"time"

	"jev/act"
	"jev/act/runner"
	"jev/internal/fault"
	"jev/internal/pagejs"
	"jev/observe"
)

// listWait is how long an opened list gets to show the option before it is searched by typing.
const listWait = 400 * time.Millisecond

var optionRoles = []string{"option", "menuitem", "menuitemradio", "menuitemcheckbox", "treeitem", "gridcell", "radio"}

// drawnList is a list of options that the page draws itself.
type drawnList struct {
	owner *observe.Element
	label string
	// closed is the page before the list was opened, or nil for one that is always open.
	closed *observe.Snapshot
}

// selectDrawn opens a combobox as a person would, searches it if need be, and clicks the option.
func selectDrawn(ctx context.Context, s *runner.Step, target *runner.Located, label string) error {
	el := target.Element
	if el.Checkable {
		return fault.New(fault.WrongTarget, "it is not a list (not_a_select)").WithHint("use toggle")
	}
	if s.DryRun {
		_, err := s.Permit(ctx, act.Intent{Origin: target.Origin, Controls: []act.Control{{Role: "option", Name: label}}})
		return err
	}
	if !el.Editable && el.Role == "combobox" && observe.Normalize(el.Value) == observe.Normalize(label) {
		return nil
	}
	defer func(snap *observe.Snapshot) { s.Snapshot, s.Element = snap, el }(s.Snapshot)
	list := drawnList{owner: el, label: label}
	if !el.Expanded && !target.Snapshot.Encloses(el, func(inner *observe.Element) bool { return slices.Contains(optionRoles, inner.Role) }) {
		list.closed = target.Snapshot
		if err := click(ctx, s); err != nil {
			return err
		}
	}
	option := runner.Search{Target: observe.Target{Name: label}, Find: list.find, Need: runner.ToPress}
	if _, err := s.Await(ctx, runner.Search{Target: option.Target, Find: list.find}, listWait); fault.Is(err, fault.NoSuchOption) {
		if err := searchList(ctx, s, label); err != nil {
			return err
		}
	}
	var chosen *observe.Element
	err := press(ctx, s, func() (*runner.Located, error) {
		found, err := s.Await(ctx, option, s.Limit(optionWait))
		if err == nil {
			chosen = found.Element
		}
		return found, err
	}, 1)
	if err != nil {
		return err
	}
	return checkChosen(ctx, s, el, chosen, label)
}

// find picks the option among what has a role for it, or else among what opening the list brought.
func (l drawnList) find(snap *observe.Snapshot) (observe.Match, error) {
	var labels []string
	var exact, others []*observe.Element
	for i := range snap.Elements {
		el := &snap.Elements[i]
		isNew := l.closed != nil && l.closed.ByRef(el.Ref) == nil && (!el.Incidental || !slices.ContainsFunc(l.closed.Text, func(p observe.Piece) bool { return p.Text == el.Name }))
		isOption := slices.Contains(optionRoles, el.Role)
		if !isOption && (!isNew || el.Field != nil) || el.Covered && !el.Offscreen && !isNew {
			continue
		}
		if labels = append(labels, el.Name); observe.Normalize(el.Name) != observe.Normalize(l.label) && observe.Normalize(el.Alias) != observe.Normalize(l.label) {
			continue
		}
		if isNew || snap.Encloses(l.owner, func(inner *observe.Element) bool { return inner == el }) {
			exact = append(exact, el)
		} else if l.closed == nil {
			others = append(others, el)
		}
	}
	if exact == nil {
		exact = others
	}
	if withRole := slices.DeleteFunc(slices.Clone(exact), func(el *observe.Element) bool { return !slices.Contains(optionRoles, el.Role) }); len(withRole) > 0 {
		exact = withRole
	}
	switch len(exact) {
	case 0:
		return observe.Match{}, noSuchOption(l.label, labels)
	case 1:
		return observe.Match{Element: exact[0]}, nil
	}
	return observe.Match{}, fault.New(fault.Ambiguous, "%d options are labelled %q", len(exact), l.label).WithHint("open the list and click one by its ref")
}

// searchList types the label into the list's search field, if that has the focus.
func searchList(ctx context.Context, s *runner.Step, label string) error {
	snap, err := s.Tabs.Read(ctx, observe.Query{})
	if err != nil {
		return err
	}
	at := slices.IndexFunc(snap.Elements, func(el observe.Element) bool { return el.Focused && el.Editable })
	if at < 0 {
		return nil
	}
	field := observe.Target{Ref: snap.Elements[at].Ref}
	target, err := s.Await(ctx, runner.Search{Target: field, Find: field.Find, Need: pagejs.Need{Typing: true}}, listWait)
	if err != nil {
		return err
	}
	permit, err := s.PermitAhead(ctx, typingInto(target))
	if err != nil {
		return err
	}
	return fill(ctx, s, permit, target, label)
}

// checkChosen accepts any sign that the widget took the option; widgets show it in many ways.
func checkChosen(ctx context.Context, s *runner.Step, owner, option *observe.Element, label string) error {
	// A widget that is gone, or a page that has moved on, has taken it.
	shown, _ := s.Node(owner).WidgetText(ctx)
	value, _ := s.Node(owner).Value(ctx)
	if shown == nil || value == nil {
		return ctx.Err()
	}
	if shows(*value, label) || *value != owner.Value && *value != "" || shows(*shown, label) {
		return nil
	}
	snap, err := s.Tabs.Read(ctx, observe.Query{})
	if err != nil {
		return err
	}
	now := snap.ByRef(option.Ref)
	if now != nil && (now.Current || now.Checked) || now == nil && (owner.Role != "combobox" || snap.ByRef(owner.Ref) == nil || owner.Value == "") {
		return nil
	}
	return fault.New(fault.NoEffect, "the option was clicked, and the list shows %q", *value).WithHint("observe the page to see why")
}
