package agent

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"jev/act"
	"jev/internal/fault"
	"jev/internal/pagejs"
	"jev/observe"
)

// turnWait is how long a list gets to change after its next control was pressed.
const turnWait = 2 * time.Second

// findNext takes the first of several, since a list often has its pager above and below.
func (l *list) findNext(snap *observe.Snapshot) (observe.Match, error) {
	outside := view{snap, l.on(snap)}.isOutside
	found, err := l.next.FindAmong(snap, outside, nil)
	// A pager's numbers also stand in for a control that is misnamed, which would hide all pages but the first.
	if l.pagesByNumber() || fault.Is(err, fault.NotFound) && !l.hasNext {
		return l.findNextNumber(snap, outside)
	}
	l.hasNext = true
	if !fault.Is(err, fault.Ambiguous) {
		return found, err
	}
	twins := snap.Within(l.next.Within, func(el *observe.Element) bool {
		return outside(el) && observe.Normalize(el.Name) == observe.Normalize(l.next.Name)
	})
	if len(twins) != 2 || twins[0].Href != twins[1].Href {
		return found, err
	}
	return observe.Match{Element: twins[0]}, nil
}

func (l *list) pagesByNumber() bool {
	_, err := strconv.Atoi(l.next.Name)
	return err == nil
}

// findNextNumber is for a pager that has only numbers. The open page's is marked, or is the one that is no link.
func (l *list) findNextNumber(snap *observe.Snapshot, outside area) (observe.Match, error) {
	var counted *observe.Element
	for i := range snap.Elements {
		el := &snap.Elements[i]
		number, err := strconv.Atoi(el.Name)
		if err != nil || el.Field != nil || el.At == 0 || !outside(el) {
			continue
		}
		before := snap.Text[el.At-1]
		if before.Text != strconv.Itoa(number-1) {
			continue
		}
		if !before.InControl || i > 0 && (snap.Elements[i-1].Current || snap.Elements[i-1].Disabled) {
			return observe.Match{Element: el}, nil
		}
		if l.page > 0 && number == l.page+1 {
			counted = cmp.Or(counted, el)
		}
	}
	if counted == nil {
		return observe.Match{}, fault.New(fault.NotFound, "the list has no next page")
	}
	return observe.Match{Element: counted}, nil
}

// turn goes to the next page, and reports whether there was one.
func (l *list) turn(ctx context.Context) (turned bool, err error) {
	before, err := l.view(ctx)
	if err != nil {
		return false, err
	}
	next, err := l.findNext(before.snap)
	if fault.Is(err, fault.NotFound) && l.page == 1 && !l.hasNext {
		return false, l.checkOnlyPage(ctx, before)
	}
	if fault.Is(err, fault.NotFound) || err == nil && next.Element.Disabled {
		return false, nil
	}
	if err == nil {
		err = l.move(ctx, act.Op{Op: "click", Target: *l.next, TimeoutMS: 2000}, l.findNext)
	}
	if fault.Is(err, fault.Disabled) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	var now view
	err = l.flow.poll(ctx, turnWait, func() (done bool, err error) {
		now, err = l.view(ctx)
		turned = len(now.records()) > 0 && now.signature() != before.signature()
		return turned, err
	})
	if turned && l.page > 0 {
		l.page++
	}
	// A pager that never ends leads past a last page that is not full.
	if err == nil && now.Collection == nil && len(before.records()) >= len(l.first.Records) {
		return false, fault.New(fault.NotFound, "the next page does not show the list").WithHint(`check that "next" names the list's own control`)
	}
	return turned, err
}

// checkOnlyPage fails if a list whose next control was never found has another page all the same.
func (l *list) checkOnlyPage(ctx context.Context, only view) error {
	marked, err := pagejs.In(l.flow.session.tabs.Current().Tab.Top()).NextPageControls(ctx)
	if err != nil {
		return err
	}
	for i := range only.snap.Elements {
		el := &only.snap.Elements[i]
		if el.Disabled || el.InChrome || el.Field != nil || !only.isOutside(el) {
			continue
		}
		_, ref := observe.Node(el)
		beginsAlike := !l.pagesByNumber() && l.next.Name != "" &&
			strings.HasPrefix(observe.Normalize(el.Name), observe.Normalize(l.next.Name)+" ")
		if beginsAlike || slices.Contains(marked, ref) {
			return fault.New(fault.NotFound, "no control is %s, and the list seems to go on by %s", l.next.Describe(), el.Describe()).
				WithHint(`give "next" that control's whole name, or leave it out to take this page alone`)
		}
	}
	return nil
}
