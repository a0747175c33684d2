package confirm

import (
	"slices"
	"strings"
	"unicode"

	"jev/act"
	"jev/internal/text/amount"
	"jev/observe"
)

// Approval is an approved press. It also covers the site's own question about the same act, once.
type Approval struct {
	stake stake
	// name is what was pressed, with the action that was chosen for it, and context what stood beside it.
	name, context string
	// href is set if it was a link.
	href     string
	inDialog bool
}

// Follow returns the approval that stands after an input was let through.
// approved says that the caller approved this input itself, in any way.
func (g *Gate) Follow(standing *Approval, intent act.Intent, approved bool) *Approval {
	if intent.Effect == act.Reads && !answersDialog(intent) || intent.Effect == act.Types {
		return standing
	}
	if intent.URL != "" && approved {
		return &Approval{stake: g.words.byAddress(intent.URL, false).stake, href: intent.URL}
	}
	if intent.Effect != act.Presses || len(intent.Controls) == 0 {
		return nil
	}
	pressed := stop{control: &intent.Controls[0]}
	if stops := g.pressStops(intent.Controls); len(stops) > 0 {
		pressed = stops[0]
	}
	c := pressed.control
	switch kind := kindOf(c); {
	case pressed.stake == nothing && (kind == pick || kind == entry):
		// The question may have a box to tick, or a name to type.
		return standing
	case !approved || c.InDialog && c.OnlyAsks:
		return nil
	}
	approval := &Approval{stake: pressed.stake, name: c.Name, context: c.Heading + ". " + c.Near, inDialog: c.InDialog}
	approval.context += ". " + c.Question
	for _, chosen := range c.Changed {
		approval.name += ". " + chosen
	}
	if kindOf(c) == pageLink {
		approval.href = c.Href
	}
	return approval
}

// covers reports whether a stopped control answers the site's question about the approved act.
func (g *Gate) covers(a *Approval, s stop) bool {
	w, c := g.words, s.control
	if a == nil || s.stake == listed || !g.isAnswer(c, a) {
		return false
	}
	question := strings.Join(append(g.questions(c, c.Around), c.Name), ". ")
	said := w.harmless.blankOut(read(question))
	asked := w.stakeOf(said)
	differs := asked != nothing && !isVague(a.stake) && asked != a.stake
	switch {
	case w.also.in(said), !sameAmounts(c.Name+". "+short(c.Around), a.name+". "+a.context):
		return false
	case differs && isMoney(asked) != isMoney(a.stake):
		return false
	case a.stake == nothing || differs && !isMoney(asked):
		// Nothing but their words ties the two together.
		return sharesWord(question, a.name) && g.namesNothingGreater(said, a, question)
	}
	return g.namesNothingGreater(said, a, question)
}

// isAnswer is true in a dialog and on a page that asks, but not of the next row's Delete.
func (g *Gate) isAnswer(c *act.Control, a *Approval) bool {
	w, said := g.words, read(c.Name)
	if c.InDialog {
		// A dialog that holds a list of its own asks nothing.
		return c.OnlyAsks || c.RepeatsName || !a.inDialog
	}
	// "Remove" under "Remove alpha?" answers "Remove from list…". The next row's button has the approved one's name.
	repeatsVerb := sharesWord(a.name, c.Name) && observe.Fold(a.name) != observe.Fold(c.Name) && strings.ContainsAny(c.Heading, "?？")
	isYes := w.agrees.starts(said) || w.concludes.starts(said) || repeatsVerb
	// A link to an address that deletes, which has led to a form instead, has led to its question.
	return isYes || c.RepeatsName || c.Submits && a.href != "" && samePath(c.Href, a.href)
}

func samePath(a, b string) bool {
	a, _, _ = strings.Cut(a, "?")
	b, _, _ = strings.Cut(b, "?")
	return a == b
}

// namesNothingGreater is false when "Delete comment" was approved and the question is about an account.
func (g *Gate) namesNothingGreater(said text, a *Approval, question string) bool {
	w, approved := g.words, read(a.name+". "+a.context+". "+a.href)
	isGreater := func(thing span) bool {
		isNew := !strings.Contains(approved.letters, strings.TrimSuffix(said.letters[thing.start:thing.end], "s"))
		return isNew && w.isActedOn(said, thing)
	}
	if !slices.ContainsFunc(w.holdings.findAll(said), isGreater) {
		return true
	}
	// A bare "Delete" names no thing, so its row must be the one that is asked about.
	return read(a.name).wordCount() == 1 && sharesWord(question, a.context)
}

// isActedOn tells "delete your account" from "this key gives access to your account".
func (w *words) isActedOn(said text, thing span) bool {
	const maxWordsBetween = 4
	verbs := slices.Concat(w.deletes.findAll(said), w.destroys.findAll(said), w.endsService.findAll(said), w.warns.findAll(said))
	return slices.ContainsFunc(verbs, func(verb span) bool {
		from, to := min(verb.end, thing.end), max(verb.start, thing.start)
		if from >= to {
			return true
		}
		between := text{said.letters[from:to], said.breaks[from : to+1]}
		return between.wordCount() <= maxWordsBetween && !strings.Contains(between.letters, pauseMark)
	})
}

func isVague(s stake) bool {
	return s == grave || s == warned || s == unread || s == feared || s == listed
}

func isMoney(s stake) bool { return s == pays || s == movesMoney }

// sameAmounts is false when the question names a sum of money that the approved press did not show.
func sameAmounts(question, approved string) bool {
	shown := amount.Money.FindAllString(strings.ToLower(approved), -1)
	return !slices.ContainsFunc(amount.Money.FindAllString(strings.ToLower(question), -1), func(sum string) bool {
		return !slices.ContainsFunc(shown, func(other string) bool {
			order, ok := amount.Compare(sum, other)
			return ok && order == 0
		})
	})
}

// sharesWord reports whether a word of b, other than a short one, stands in a.
func sharesWord(a, b string) bool {
	const minLength = 4
	words := strings.FieldsFunc(observe.Fold(b), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.ContainsFunc(words, func(word string) bool {
		return len(word) >= minLength && strings.Contains(observe.Fold(a), word)
	})
}
