package confirm

import (
	"regexp"
	"slices"
	"strings"

	"jev/act"
)

var sentence = regexp.MustCompile(`(?s).+?(?:[.!]\s+|[?？。！\n]+|$)`)

// bySurroundings judges a control whose own words commit to nothing, such as "Yes" or "Continue".
func (g *Gate) bySurroundings(c *act.Control) finding {
	w, kind, said := g.words, kindOf(c), read(c.Name)
	if kind == pick {
		return g.byWarningBeside(c)
	}
	if w.declines.in(said) || w.explains.in(said) || c.Resets || c.Searches {
		return finding{}
	}
	if found := g.byChosen(c, w.neutral.in(said)); found.stake != nothing {
		return found
	}
	slight := w.trivial.in(said) && !w.agrees.in(said) && !c.InDialog
	if slight || kind != button && said.length() > maxCommand {
		return finding{}
	}
	if w.neutral.in(said) {
		return finding{}
	}
	said = w.harmless.blankOut(said)
	answers := w.agrees.in(said) || w.concludes.in(said) || w.removes.in(said) || w.deletes.in(said)
	if kind == pageLink && (!answers || w.deletes.in(said) && !c.InDialog) {
		return finding{}
	}
	// Any button may be the yes of a short dialog, or the subject of a warning beside it.
	notice := short(c.Near)
	if answers || c.InDialog && short(c.Around) != "" {
		notice = c.Around + "\n" + c.Near
	}
	if found := g.atStake(c, notice, answers || c.InDialog); found.stake != nothing || kind == pageLink {
		return found
	}
	return g.byPrice(c, said)
}

// byWarningBeside judges a switch by the warning next to it. Turning one off costs no money, but may lose data.
func (g *Gate) byWarningBeside(c *act.Control) finding {
	w := g.words
	notice := w.harmless.blankOut(read(short(c.Near)))
	acknowledges := w.agrees.starts(read(c.Name))
	if !togglesAtOnce(c) || acknowledges || !w.warns.in(notice) || c.Unchecks && !w.loses.in(notice) {
		return finding{}
	}
	return finding{stake: warned}
}

// byChosen judges the "Go" of a bulk action by the action that is selected.
// A "Save" answers only for what was changed: the rest are standing settings.
func (g *Gate) byChosen(c *act.Control, saves bool) finding {
	choices := c.Chosen
	if saves {
		choices = c.Changed
	}
	for _, chosen := range choices {
		said := g.words.harmless.blankOut(read(chosen))
		found := g.words.stakeOf(said)
		// A box that accepts terms may mention anything. One that accepts a deletion leads to it.
		onlyAgrees := g.words.agrees.starts(said) && found != deletes
		if found != nothing && found != pays && said.length() <= maxCommand && !onlyAgrees {
			return found.because("it carries out %q", chosen)
		}
	}
	return finding{}
}

// atStake looks for a warning and, if the control is an answer, for a question about something sensitive.
func (g *Gate) atStake(c *act.Control, notice string, isAnswer bool) finding {
	w := g.words
	whole := w.harmless.blankOut(read(notice))
	if w.warns.in(whole) {
		return finding{stake: warned}
	}
	if !isAnswer {
		return finding{}
	}
	for _, question := range g.questions(c, notice) {
		said := w.harmless.blankOut(read(question))
		found := w.stakeOf(said)
		if found == deletes && !w.destroys.in(said) && w.recoverable.in(whole) {
			continue
		}
		if found == nothing && (w.mayPay.in(said) || w.priced.in(said)) && said.hasAmount() {
			found = pays
		}
		if found != nothing {
			return found.because("it answers %.120q", question)
		}
	}
	return finding{}
}

// questions lists the sentences of a notice that a control may be the answer to.
func (g *Gate) questions(c *act.Control, notice string) []string {
	w := g.words
	var questions []string
	for i, part := range append([]string{c.Heading}, sentence.FindAllString(notice, -1)...) {
		said := read(part)
		asks := strings.ContainsAny(part, "?？") && !w.explains.in(said) || w.asks.in(said)
		// A dialog's title is its question. A page's title is one only for a button that concludes.
		titlesDialog := c.InDialog && (i == 1 || i == 0 && strings.Contains(notice, part))
		if asks || titlesDialog || i == 0 && w.concludes.in(read(c.Name)) {
			questions = append(questions, strings.TrimSpace(part))
		}
	}
	return questions
}

// byPrice judges a control by the money in its form.
func (g *Gate) byPrice(c *act.Control, said text) finding {
	w := g.words
	concludes, priced := w.concludes.in(said), w.priced.in(said)
	if c.Submits && asksFor(c.Fields, w.cardField) {
		return pays.because("it sends a form with card details")
	}
	takesAmount := c.Posts && asksFor(c.Fields, w.amountField)
	if !concludes && !priced && !takesAmount {
		return finding{}
	}
	around := read(c.Heading + ". " + c.Near + ". " + c.Around)
	choosesToPay := func(chosen string) bool { return w.certain(w.harmless.blankOut(read(chosen)), list.in) != nothing }
	switch {
	case w.bill.in(around) && (around.hasAmount() || asksFor(c.Fields, w.amountField)):
		return pays.because("it concludes a form with an amount")
	case priced && read(short(c.Near)).hasAmount(), slices.ContainsFunc(c.Chosen, choosesToPay):
		return finding{stake: pays}
	}
	return finding{}
}
