package confirm

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"jev/act"
)

var sentence = regexp.MustCompile(`(?s).+?(?:[.!]\s+|[?？。！\n]+|$)`)

// bySurroundings judges a control whose own words commit to nothing, such as "Yes" or "Continue".
func (g *Gate) bySurroundings(c *act.Control) string {
	w, kind, said := g.words, kindOf(c), read(c.Name)
	if len(g.patterns) > 0 || kind == entry || kind == pick && (c.Role != "switch" || c.Unchecks) || w.declines.in(said) || w.explains.in(said) {
		return ""
	}
	if reason := g.byChosen(c); reason != "" {
		return reason
	}
	if w.neutral.in(said) || w.trivial.in(said) && !w.agrees.in(said) && !c.InDialog || kind != button && len(said.letters) > maxCommand {
		return ""
	}
	said = w.harmless.blankOut(said)
	answers := w.agrees.in(said) || w.concludes.in(said) || w.removes.in(said) || w.deletes.in(said)
	if kind == pageLink && (!answers || w.deletes.in(said) && !c.InDialog) {
		return ""
	}
	// Any button may be the yes of a short dialog, or the subject of a warning beside it.
	notice := short(c.Near)
	if answers || c.InDialog && short(c.Around) != "" {
		notice = c.Around + "\n" + c.Near
	}
	if reason := g.atStake(c, notice, answers || c.InDialog); reason != "" {
		return reason
	}
	if kind == pageLink {
		return ""
	}
	return g.byPrice(c, said)
}

// byChosen judges the "Go" of a bulk action by the action that is selected.
func (g *Gate) byChosen(c *act.Control) string {
	w := g.words
	for _, chosen := range c.Chosen {
		said := w.harmless.blankOut(read(chosen))
		if w.destroys.in(said) || w.endsService.in(said) || w.deletes.in(said) && !w.trivial.in(said) {
			return fmt.Sprintf("it carries out %q", chosen)
		}
	}
	return ""
}

// atStake looks for a warning and, if the control is an answer, for a question about something sensitive.
func (g *Gate) atStake(c *act.Control, notice string, isAnswer bool) string {
	w := g.words
	whole := w.harmless.blankOut(read(notice))
	if w.warns.in(whole) {
		return reasonWarned
	}
	if !isAnswer {
		return ""
	}
	for i, part := range append([]string{c.Heading}, sentence.FindAllString(notice, -1)...) {
		said := read(part)
		asks := strings.ContainsAny(part, "?？") && !w.explains.in(said) || w.asks.in(said)
		// A dialog's title is its question. A page's title is one only for a button that concludes.
		isTitle := c.InDialog && (i == 1 || i == 0 && strings.Contains(notice, part)) || i == 0 && w.concludes.in(read(c.Name))
		if !asks && !isTitle {
			continue
		}
		said = w.harmless.blankOut(said)
		reason := g.commits(said, list.in)
		if reason == "" && w.deletes.in(said) && !w.trivial.in(said) && !w.recoverable.in(whole) {
			reason = reasonDeletes
		}
		if reason == "" && (w.mayPay.in(said) || w.priced.in(said)) && said.hasAmount() {
			reason = reasonPays
		}
		if reason != "" {
			return fmt.Sprintf("%s: it answers %.120q", reason, strings.TrimSpace(part))
		}
	}
	return ""
}

// byPrice judges a control by the money in its form.
func (g *Gate) byPrice(c *act.Control, said text) string {
	w := g.words
	concludes, priced := w.concludes.in(said), w.priced.in(said)
	if c.Submits && asksFor(c.Fields, w.cardField) {
		return "it sends a form with card details"
	}
	if !concludes && !priced {
		return ""
	}
	around := read(c.Heading + ". " + c.Near + ". " + c.Around)
	billed := w.bill.in(around)
	switch {
	case billed && (around.hasAmount() || asksFor(c.Fields, w.amountField)):
		return "it concludes a payment or an order"
	case priced && read(short(c.Near)).hasAmount():
		return reasonPays
	case slices.ContainsFunc(c.Chosen, func(chosen string) bool { return g.commits(w.harmless.blankOut(read(chosen)), list.in) != "" }):
		return reasonPays
	}
	return ""
}
