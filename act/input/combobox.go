package input

import (
	"context"
	"slices"
	"time"

	"jev/act"
	"jev/act/runner"
	"jev/internal/browser"
	"jev/internal/fault"
	"jev/internal/pagejs"
	"jev/observe"
)

const (
	// listWait is how long an opened list gets to show the option before it is searched.
	listWait = 400 * time.Millisecond
	// seekWait is how long a list is scrolled through.
	seekWait = 20 * time.Second
)

func isOption(el *observe.Element) bool { return observe.RoleIs(el.Role, observe.IsOption) }

// drawnList is a list of options that the page draws itself.
type drawnList struct {
	step  *runner.Step
	owner *observe.Element
	state pagejs.ListState
	// closed is the page before the op opened the list, or nil if that was open.
	closed *observe.Snapshot
	// offered is what the list showed at the last look, and clicked the last option that was clicked.
	offered []*observe.Element
	clicked *observe.Element
	// holdsKey is set when a click adds to the choice only with Control.
	holdsKey bool
}

// selectDrawn works a combobox or a listbox as a person would.
func selectDrawn(ctx context.Context, s *runner.Step, target *runner.Located, wanted []string) error {
	el := target.Element
	if el.Checkable {
		return fault.New(fault.WrongTarget, "it is not a list (not_a_select)").WithHint("use toggle")
	}
	if s.DryRun {
		var options []act.Control
		for _, label := range wanted {
			options = append(options, act.Control{Role: "option", Name: label})
		}
		_, err := s.Permit(ctx, act.Intent{Origin: target.Origin, Controls: options})
		return err
	}
	state, err := s.Node(el).UseList(ctx)
	if err != nil || state == nil {
		return err
	}
	defer func(snap *observe.Snapshot) { s.Snapshot, s.Element = snap, el }(s.Snapshot)
	l := &drawnList{step: s, owner: el, state: *state}
	if !el.Expanded && !target.Snapshot.Encloses(el, isOption) {
		l.closed = target.Snapshot
	}
	label := wanted[0]
	if s.Op.Values == nil && !el.Editable && el.Role == "combobox" && sameLabel(el.Value, label) {
		return nil
	}
	// Only the open list may say that it takes several, and which of them are on.
	if !l.state.Certain {
		if err := l.open(ctx); err != nil {
			return err
		}
	}
	if l.state.Multiple || len(wanted) > 1 {
		return browser.IgnoreMovedOn(l.chooseSet(ctx, wanted))
	}
	if err := l.click(ctx, label); err != nil {
		return err
	}
	return browser.IgnoreMovedOn(l.checkChosen(ctx, label))
}

// look reads the list's state anew. It returns ErrGone once the list is.
func (l *drawnList) look(ctx context.Context) error {
	// The walk gives refs to new chips.
	if _, err := l.step.Read(ctx, observe.Query{}); err != nil {
		return err
	}
	state, err := l.step.Node(l.owner).ListState(ctx)
	if err != nil {
		return err
	}
	if state == nil {
		return browser.ErrGone
	}
	l.state = *state
	return nil
}

// open clicks the list's control, unless the list is open: a second click would close it.
func (l *drawnList) open(ctx context.Context) error {
	s := l.step
	if l.state.Expanded || l.closed == nil && l.clicked == nil {
		return nil
	}
	if !s.Sent {
		if err := click(ctx, s); err != nil {
			return err
		}
		return browser.IgnoreMovedOn(l.look(ctx))
	}
	snap, err := s.Read(ctx, observe.Query{})
	if err != nil {
		return err
	}
	if l.showsOptions(snap) {
		return nil
	}
	l.closed = snap
	if err := clickPart(ctx, s, l.owner, l.state.Ref); err != nil {
		return err
	}
	return browser.IgnoreMovedOn(l.look(ctx))
}

// showsOptions tells whether a list that does not say so is open.
func (l *drawnList) showsOptions(snap *observe.Snapshot) bool {
	if l.clicked == nil {
		return len(l.state.Crosses) == 0 && !l.state.Certain || slices.ContainsFunc(l.options(snap), isOption)
	}
	return slices.ContainsFunc(l.offered, func(el *observe.Element) bool { return snap.ByRef(el.Ref) != nil })
}

// click opens the list, searches it or scrolls through it if need be, and clicks an option.
func (l *drawnList) click(ctx context.Context, label string) error {
	s := l.step
	if err := l.open(ctx); err != nil {
		return err
	}
	option := runner.Search{Target: observe.Target{Name: label}, Find: l.finder(label)}
	_, err := s.Await(ctx, option, listWait)
	for _, seek := range []func(context.Context, string) error{l.search, l.scrollTo} {
		if !fault.Is(err, fault.NoSuchOption) {
			break
		}
		if err := seek(ctx, label); err != nil {
			return err
		}
		_, err = s.Await(ctx, option, 0)
	}
	option.Need, s.Op.Modifiers = runner.ToPress, l.modifiers()
	defer func() { s.Op.Modifiers = nil }()
	return press(ctx, s, func() (*runner.Located, error) {
		found, err := s.Await(ctx, option, s.Limit(optionWait))
		if err == nil {
			l.clicked = found.Element
		}
		return found, err
	}, 1)
}

// isNew reports whether opening the list brought an element.
func (l *drawnList) isNew(el *observe.Element) bool {
	if l.closed == nil || l.closed.ByRef(el.Ref) != nil {
		return false
	}
	return !el.Incidental || !slices.ContainsFunc(l.closed.Text, func(p observe.Piece) bool { return p.Text == el.Name })
}

// options lists what has a role for one, and what opening the list brought.
func (l *drawnList) options(snap *observe.Snapshot) (options []*observe.Element) {
	for i := range snap.Elements {
		el := &snap.Elements[i]
		isNew := l.isNew(el)
		isReachable := !el.Covered || el.Offscreen || isNew
		if (isOption(el) || isNew && el.Field == nil) && isReachable {
			options = append(options, el)
		}
	}
	return options
}

func (l *drawnList) finder(label string) observe.Finder {
	return func(snap *observe.Snapshot) (observe.Match, error) {
		var labels []string
		var own, others []*observe.Element
		l.offered = nil
		for _, el := range l.options(snap) {
			isOwn := l.isNew(el) || snap.Encloses(l.owner, func(inner *observe.Element) bool { return inner == el })
			if !isOwn && l.closed != nil {
				continue
			}
			l.offered, labels = append(l.offered, el), append(labels, el.Name)
			switch {
			case !sameLabel(el.Name, label) && !sameLabel(el.Alias, label):
			case isOwn:
				own = append(own, el)
			default:
				others = append(others, el)
			}
		}
		if own == nil {
			own = others
		}
		if slices.ContainsFunc(own, isOption) {
			own = slices.DeleteFunc(own, func(el *observe.Element) bool { return !isOption(el) })
		}
		switch len(own) {
		case 0:
			return observe.Match{}, noSuchOption(label, labels)
		case 1:
			return observe.Match{Element: own[0]}, nil
		}
		return observe.Match{}, fault.New(fault.Ambiguous, "%d options are labelled %q", len(own), label).
			WithHint("open the list and click one by its ref")
	}
}

func focusedField(snap *observe.Snapshot) *observe.Element {
	at := slices.IndexFunc(snap.Elements, func(el observe.Element) bool { return el.Focused && el.Editable })
	if at < 0 {
		return nil
	}
	return &snap.Elements[at]
}

// search types the label into the list's search field, if that has the focus.
func (l *drawnList) search(ctx context.Context, label string) error {
	s := l.step
	snap, err := s.Tabs.Read(ctx, observe.Query{})
	if err != nil {
		return err
	}
	focused := focusedField(snap)
	// A list that is always open has not moved the focus, which may be in any field.
	if focused == nil || l.owner.Role == "listbox" {
		return nil
	}
	field := observe.Target{Ref: focused.Ref}
	target, err := s.Await(ctx, runner.Search{Target: field, Find: field.Find, Need: pagejs.Need{Typing: true}}, listWait)
	if err != nil {
		return err
	}
	permit, err := s.PermitAhead(ctx, typingInto(target))
	if err != nil {
		return err
	}
	defer s.ForgetTyped()
	return fill(ctx, s, permit, target, label)
}

// scrollTo goes through a list that draws or loads its options on demand.
func (l *drawnList) scrollTo(ctx context.Context, label string) error {
	if len(l.offered) == 0 {
		return nil
	}
	node := l.step.Node(l.offered[len(l.offered)/2])
	for deadline := time.Now().Add(l.step.Limit(seekWait)); time.Now().Before(deadline); node.Ref = 0 {
		if more, err := node.SeekOption(ctx, label); err != nil || !more {
			return err
		}
	}
	return fault.New(fault.Timeout, "it was scrolled through for %s, and %q did not come", l.step.Limit(seekWait), label).
		WithHint("raise timeout_ms")
}

// checkChosen accepts any sign that the widget took the option, since widgets show it in many ways, but not another option.
func (l *drawnList) checkChosen(ctx context.Context, label string) error {
	s, owner := l.step, l.owner
	state, err := s.Node(owner).ListState(ctx)
	if err != nil || state == nil {
		return err
	}
	// A menu of actions puts its select back to none.
	if state.Certain && len(state.Chosen) > 0 && len(without([]string{label}, state.Chosen)) > 0 && !shows(state.Text, label) {
		return otherChosen(state.Chosen[0])
	}
	// A widget that is gone, or a page that has moved on, has taken it.
	shown, _ := s.Node(owner).WidgetText(ctx)
	value, _ := s.Node(owner).Value(ctx)
	if shown == nil || value == nil || sameLabel(*value, label) {
		return ctx.Err()
	}
	if *value != "" && slices.ContainsFunc(l.offered, func(el *observe.Element) bool { return sameLabel(el.Name, *value) && el != l.clicked }) {
		return otherChosen(*value)
	}
	if shows(*value, label) || *value != owner.Value && *value != "" || shows(*shown, label) {
		return nil
	}
	snap, err := s.Tabs.Read(ctx, observe.Query{})
	if err != nil {
		return err
	}
	now := snap.ByRef(l.clicked.Ref)
	showsNoValue := owner.Role != "combobox" || snap.ByRef(owner.Ref) == nil || owner.Value == ""
	if now != nil && (now.Current || now.Checked) || now == nil && showsNoValue && !l.leftNoTrace(snap, label) {
		return nil
	}
	return otherChosen(*value)
}

// leftNoTrace is true when the page has the controls that it had, and names the option nowhere: the choice was taken back.
func (l *drawnList) leftNoTrace(snap *observe.Snapshot, label string) bool {
	if l.closed == nil || l.owner.Role != "combobox" || snap.URL != l.closed.URL || snap.Shows(label) {
		return false
	}
	return slices.EqualFunc(snap.Elements, l.closed.Elements, func(a, b observe.Element) bool { return a.Ref == b.Ref && a.Value == b.Value })
}

func otherChosen(shown string) error {
	return fault.New(fault.NoEffect, "the option was clicked, and the list shows %q", shown).WithHint("observe the page to see why")
}
