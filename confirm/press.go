package confirm

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"jev/act"
	"jev/observe"
)

const (
	// A link or a card with more letters than this is a headline or a row, not a command.
	maxCommand = 48
	// Longer text is a part of a page, and may warn of something else than the control.
	maxNotice = 400
)

// The reasons for a stop.
const (
	reasonPays    = "it pays or places an order"
	reasonMoves   = "it moves money"
	reasonDeletes = "it deletes something, perhaps for good"
	reasonEnds    = "it cancels a service"
	reasonListed  = "it is on your list of controls to confirm"
	reasonWarned  = "the page warns that it costs money or cannot be undone"
)

// kind is how much a press on a control is likely to do.
type kind int

const (
	button kind = iota
	// surface is a script link, or anything else that can be clicked.
	surface
	// pageLink most likely just shows another page.
	pageLink
	// pick is an option, checkbox, radio or switch.
	pick
	entry
)

func kindOf(c *act.Control) kind {
	switch c.Role {
	case "textbox", "searchbox", "combobox", "spinbutton", "slider", "listbox", "file", "pane":
		return entry
	case "checkbox", "radio", "switch", "option", "menuitemcheckbox", "menuitemradio":
		return pick
	case "tab", "treeitem":
		return pageLink
	}
	switch {
	case !c.Submits && strings.HasPrefix(c.Href, "http") && !strings.HasSuffix(c.Href, "#"):
		return pageLink
	case c.Role == "button" || c.Role == "menuitem" || c.Submits:
		return button
	}
	return surface
}

// pressStops lists the controls that need approval. Those whose own words say
// so come alone, so that approving one by name also covers its label or icon.
func (g *Gate) pressStops(controls []act.Control) []Verdict {
	for _, judge := range []func(*act.Control) string{g.byName, g.bySurroundings} {
		var stops []Verdict
		for i := range controls {
			if reason := judge(&controls[i]); reason != "" {
				stops = append(stops, about(&controls[i], Ask, reason))
			}
		}
		if len(stops) > 0 {
			return stops
		}
	}
	return nil
}

func (g *Gate) byName(c *act.Control) string {
	if kindOf(c) == entry {
		return ""
	}
	for _, label := range append([]string{c.Name}, c.Labels...) {
		matches := func(pattern *regexp.Regexp) bool { return pattern.MatchString(observe.Fold(label)) }
		said := read(label)
		if g.words.always.in(said) || slices.ContainsFunc(g.patterns, matches) {
			return reasonListed
		}
		if len(g.patterns) > 0 || g.onlyExplains(c, said) {
			continue
		}
		if reason := g.byLabel(c, g.words.harmless.blankOut(said)); reason != "" {
			return reason
		}
	}
	return ""
}

// onlyExplains is true of "How to delete your account", but not of "Buy the guide".
func (g *Gate) onlyExplains(c *act.Control, said text) bool {
	w := g.words
	commands := kindOf(c) == button && (w.mayPay.starts(said) || w.deletes.starts(said))
	return w.explains.in(said) && !said.hasAmount() && !commands
}

func (g *Gate) byLabel(c *act.Control, said text) string {
	w, kind := g.words, kindOf(c)
	if kind == pick {
		return g.byPick(c, said)
	}
	says := list.in
	if kind != button && len(said.letters) > maxCommand {
		if kind == pageLink {
			return ""
		}
		says = list.starts
	}
	if reason := g.commits(said, says); reason != "" {
		return reason
	}
	switch {
	case says(w.deletes, said) && !g.canBeUndone(c, said) && !opensDeletePage(c):
		return reasonDeletes
	case kind == pageLink:
		return ""
	case says(w.mayPay, said), says(w.priced, said) && said.hasAmount():
		return reasonPays
	}
	return ""
}

// byPick passes the choice of a way to pay, and a box that only acknowledges a warning.
func (g *Gate) byPick(c *act.Control, said text) string {
	w := g.words
	switch {
	case c.Unchecks || w.agrees.starts(said):
		return ""
	case said.hasAmount() && c.Role != "radio" && (w.mayPay.in(said) || w.pays.in(said) || w.movesMoney.in(said)):
		return reasonPays
	case said.hasAmount() && c.Role == "switch" && w.priced.in(said):
		return reasonPays
	case c.Role == "radio" || c.Role == "checkbox":
		// These wait for their form to be sent, and that press is judged with them.
		return ""
	}
	return g.commits(said, list.in)
}

// commits returns the reason if the words alone leave no doubt.
func (g *Gate) commits(said text, says func(list, text) bool) string {
	switch w := g.words; {
	case says(w.destroys, said):
		return reasonDeletes
	case says(w.endsService, said):
		return reasonEnds
	case says(w.movesMoney, said):
		return reasonMoves
	case says(w.pays, said):
		return reasonPays
	}
	return ""
}

// canBeUndone reports whether a plain "delete" is about something slight, or something that can be had back.
func (g *Gate) canBeUndone(c *act.Control, said text) bool {
	if g.words.trivial.in(said) {
		return true
	}
	notice := g.words.harmless.blankOut(read(c.Heading + ". " + short(c.Near) + ". " + short(c.Around)))
	return g.words.recoverable.in(notice) && !g.words.warns.in(notice)
}

// opensDeletePage recognises the link to a page that asks first. A link that
// deletes at once carries a query, or leads to the item itself and leaves the rest to a script.
func opensDeletePage(c *act.Control) bool {
	address, err := url.Parse(c.Href)
	if err != nil || kindOf(c) != pageLink {
		return false
	}
	return c.Href == "" || address.RawQuery == "" && (strings.Contains(address.Path, "delete") || strings.Contains(address.Path, "confirm"))
}

func short(notice string) string {
	if len(notice) > maxNotice {
		return ""
	}
	return notice
}
