package builtin

import (
	"slices"

	"jev/providers/internal/describe"
)

// More new lines than this are content, whatever words they hold.
const maxComplaintLines = 3

// conclude checks that the last move has had its effect, and that the page asks nothing more.
func (r *run) conclude() (*move, *doubt) {
	last := r.last
	switch {
	case last.on == nil:
		return nil, &doubt{reason: "it found nothing to do in the goal"}
	case last.purpose == looks && !last.clause.does("open"):
		return nil, &doubt{reason: "it opened " + describe.Label(last.on.Element) + " and found nothing to do there"}
	case last.purpose == fills || last.clause.does("open", "hover", "rightclick"):
		return nil, nil
	case !r.answered && !last.clause.literal():
		return nil, &doubt{reason: "the page showed no effect of " + describe.Label(last.on.Element)}
	}
	if complaint := r.complaint(); complaint != "" {
		return nil, &doubt{reason: "the page says " + describe.Quote(complaint)}
	}
	asking := r.confirmations()
	switch {
	case len(asking) == 1 && !last.clause.literal() && !r.confirmed:
		r.confirmed = true
		return &move{on: asking[0], op: clicking(asking[0]), purpose: sends, clause: last.clause}, nil
	case asking != nil:
		return nil, &doubt{reason: "the page now asks for " + describe.Label(asking[0].Element) + ", which the goal does not name"}
	case last.clause.literal() || r.accepted:
		return nil, nil
	}
	// A press that only led to a form or a menu has not done what the goal describes.
	if last.purpose == presses && (last.on.unfolds() || last.on.Href != "" && r.page.URL != r.lastURL ||
		slices.ContainsFunc(r.controls, func(c *control) bool { return c.fresh && !c.InChrome && (c.Submits || c.InDialog) })) {
		return nil, &doubt{reason: describe.Label(last.on.Element) + " led to more than the goal covers"}
	}
	return nil, nil
}

// agrees reports whether a clause says no more than "confirm", and the page has one way to do that.
func (r *run) agrees(c clause) bool {
	first := r.start(c.span)
	return r.last.purpose == presses && first < c.to && r.is(first, "affirm") && r.onlySmall(first+1, c.to) && len(r.confirmations()) == 1
}

// confirmations are the buttons with which the page asks whether the last press was meant.
func (r *run) confirmations() []*control {
	pressed := r.last.on
	fresh := where(r.controls, func(c *control) bool { return c.fresh && c.kind == pressable && !c.InChrome })
	// A lone "OK" only closes a notice.
	mayDecline := slices.ContainsFunc(fresh, func(c *control) bool { return c.name().opens("decline") })
	return where(fresh, func(c *control) bool {
		repeats := repeatsVerb(c.name(), pressed) && !pressed.name().opens("opener", "maker")
		shown := c.InDialog && !r.accepted || c.Submits && pressed.Href != ""
		return repeats && shown || c.name().opens("affirm") && (mayDecline || c.name()[0].plain == "yes")
	})
}

// complaint returns a line that the last press brought to its own page, and that reads like a refusal.
func (r *run) complaint() string {
	if r.before == nil || r.before.URL != r.page.URL || r.last.on.unfolds() {
		return ""
	}
	known, goal := r.before.Lines(), newLabel(r.text)
	added := where(r.page.Lines(), func(line string) bool { return !slices.Contains(known, line) })
	for _, line := range added {
		refuses := func(w word) bool { return w.is("failure") && goal.index([]string{w.stem}) < 0 }
		if len(added) <= maxComplaintLines && slices.ContainsFunc(newLabel(line), refuses) {
			return line
		}
	}
	return ""
}
