package confirm

import (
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
	case "tab", "treeitem", "row":
		return pageLink
	}
	sends := c.Submits || c.Confirms || c.Method != "" && c.Method != "GET"
	switch {
	case !sends && strings.HasPrefix(c.Href, "http") && !strings.HasSuffix(c.Href, "#"):
		return pageLink
	case c.Role == "button" || c.Role == "menuitem" || sends:
		return button
	}
	return surface
}

// stop is a control that needs approval.
type stop struct {
	finding
	control *act.Control
}

// pressStops lists the controls that need approval. Those whose own words say
// so come alone, so that approving one by name also covers its label or icon.
func (g *Gate) pressStops(controls []act.Control) []stop {
	judges := []func(*act.Control) finding{g.byName, g.byRequest, g.bySurroundings, g.byMarks, g.byLanguage}
	if len(g.patterns) > 0 {
		judges = judges[:1]
	}
	for _, judge := range judges {
		var stops []stop
		for i := range controls {
			c := &controls[i]
			if kindOf(c) == entry {
				continue
			}
			if found := judge(c); found.stake != nothing {
				stops = append(stops, stop{found, c})
			}
		}
		if len(stops) > 0 {
			return stops
		}
	}
	return nil
}

func (g *Gate) byName(c *act.Control) finding {
	for _, label := range append([]string{c.Name}, c.Labels...) {
		matches := func(pattern *regexp.Regexp) bool { return pattern.MatchString(observe.Fold(label)) }
		said := read(label)
		if g.words.always.in(said) || slices.ContainsFunc(g.patterns, matches) {
			return finding{stake: listed}
		}
		if len(g.patterns) > 0 || c.Resets || g.onlyExplains(c, said) {
			continue
		}
		for _, clause := range g.commands(c, g.words.harmless.blankOut(said)) {
			if found := g.byLabel(c, clause); found != nothing {
				return finding{stake: found}
			}
		}
	}
	return finding{}
}

// commands returns the parts of a label to judge. Only a button's clauses are commands: a link's may be a title's.
func (g *Gate) commands(c *act.Control, said text) []text {
	if kindOf(c) != button || said.length() > 2*maxCommand {
		return []text{said}
	}
	return g.words.clauses(said)
}

// onlyExplains is true of "How to delete your account", but not of "Buy the guide".
func (g *Gate) onlyExplains(c *act.Control, said text) bool {
	w := g.words
	commands := kindOf(c) == button && (w.mayPay.starts(said) || w.deletes.starts(said))
	return w.explains.in(said) && !said.hasAmount() && !commands
}

func (g *Gate) byLabel(c *act.Control, said text) stake {
	w, kind := g.words, kindOf(c)
	if kind == pick {
		return g.byPick(c, said)
	}
	says := list.in
	if kind != button && said.length() > maxCommand {
		if kind == pageLink {
			return nothing
		}
		says = list.starts
	}
	if found := w.certain(said, says); found != nothing {
		return found
	}
	switch {
	case says(w.deletes, said) && !g.canBeUndone(c, said) && (kind != pageLink || c.Href != ""):
		return deletes
	case kind == pageLink:
		return nothing
	case says(w.mayPay, said), says(w.priced, said) && said.hasAmount():
		return pays
	case c.EditsField || c.Opens || w.isSlight(said):
		return nothing
	}
	return w.commanded(said, says)
}

// byPick passes the choice of a way to pay, and a box that only acknowledges a warning.
func (g *Gate) byPick(c *act.Control, said text) stake {
	w := g.words
	switch {
	case c.Unchecks || w.agrees.starts(said):
		return nothing
	case said.hasAmount() && c.Role != "radio" && (w.mayPay.in(said) || w.pays.in(said) || w.movesMoney.in(said)):
		return pays
	case said.hasAmount() && c.Role == "switch" && w.priced.in(said):
		return pays
	case togglesAtOnce(c) && !w.neutral.starts(said) && w.certain(said, list.in) != pays:
		return w.stakeOf(said)
	case c.Role == "radio" || c.Role == "checkbox":
		// These wait for their form to be sent, and that press is judged with them.
		return nothing
	}
	return w.certain(said, list.in)
}

func togglesAtOnce(c *act.Control) bool {
	return c.Role == "switch" || c.AtOnce && (c.Role == "checkbox" || c.Role == "menuitemcheckbox")
}

// canBeUndone reports whether a plain "delete" is about something slight, or something that can be had back.
func (g *Gate) canBeUndone(c *act.Control, said text) bool {
	w := g.words
	if c.EditsField || w.isSlight(said) || w.recoverable.in(said) {
		return true
	}
	notice := w.harmless.blankOut(read(c.Heading + ". " + short(c.Near) + ". " + short(c.Around)))
	return w.recoverable.in(notice) && !w.warns.in(notice)
}

// isHarmless reports whether a press is known to lose nothing, even if it sends a request that deletes.
func (g *Gate) isHarmless(c *act.Control) bool {
	w, said := g.words, read(c.Name)
	takesAway := c.Bin || w.deletes.in(said) || w.removes.in(said) || w.recoverable.in(said)
	if takesAway {
		return g.canBeUndone(c, said)
	}
	answers := c.InDialog && w.agrees.in(said)
	return w.isSlight(said) && !w.neutral.in(said) || answers && g.canBeUndone(c, read(short(c.Around)))
}

func short(notice string) string {
	if len([]rune(notice)) > maxNotice {
		return ""
	}
	return notice
}
