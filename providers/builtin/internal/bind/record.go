package bind

import (
	"regexp"
	"slices"
	"strings"

	"jev/observe"
	"jev/providers/builtin/internal/parse"
)

// namesRelative is true of "Ann's manager" and "the manager of Ann" where another column than the control's is
// called Manager, since the row of that person may be meant.
func namesRelative(c *Control, words parse.Phrase) bool {
	record := c.Record()
	for i, w := range words {
		owned := i > 0 && words[i-1].Possessive() || words[i+1:].Starts("of")
		if record == nil || !owned || w.Small() {
			continue
		}
		at := slices.IndexFunc(record.Collection.Columns, func(column string) bool { return Says(w, parse.Label(column)) })
		if at >= 0 && record.Collection.Columns[at] != c.Column() && slices.ContainsFunc(record.Collection.Records, func(other *observe.Record) bool {
			return other != record && other.Subject == record.Cells[at]
		}) {
			return true
		}
	}
	return false
}

// partOfName reports whether a text was found only inside a longer name, as "Cold Harbour" is in "Cold Harbour Nights".
// After holds the goal's next words: "the Contact page" is not "Contact form".
func (p *Page) partOfName(fit observe.Fit, text string, after parse.Phrase) bool {
	if fit.Rank != observe.PartOfText || strings.ContainsAny(text, "0123456789@") {
		return false
	}
	quoted := "(?i:" + regexp.QuoteMeta(text) + ")"
	goesOn := ` (?:\p{Lu}|\d+(?:$|[^:\d]))`
	if after.Starts("noun") && !after.Starts("record", "one") && !Says(after[0], parse.Label(fit.Key.Value)) {
		goesOn = ` [\pL\d]`
	}
	longer := regexp.MustCompile(`\p{Lu}\pL* ` + quoted + `|` + quoted + goesOn)
	// A cell may hold several elements, and a name ends with its own.
	return slices.ContainsFunc(p.Text, func(piece observe.Piece) bool {
		return strings.Contains(fit.Key.Value, piece.Text) && longer.MatchString(piece.Text)
	})
}

// leadsLikeAll is true of "Ann Lee" in "Ann Lee Finance" where each of several records has a subject of that length,
// so that the rest is a detail and no part of the name.
func leadsLikeAll(record *observe.Record, text string) bool {
	if record == nil || len(record.Collection.Records) < 3 || !strings.HasPrefix(record.Subject, text+" ") || !strings.Contains(text, " ") {
		return false
	}
	return !slices.ContainsFunc(record.Collection.Records, func(other *observe.Record) bool {
		return len(strings.Fields(other.Subject)) != len(strings.Fields(record.Subject))
	})
}

// inSomeRecord reports whether a word is in the text of a row or a card.
func (p *Page) inSomeRecord(w parse.Word) bool {
	if p.recordTexts == nil {
		for _, piece := range p.Text {
			if piece.InRecord && (!piece.InControl || piece.InLink) {
				p.recordTexts = append(p.recordTexts, parse.Label(piece.Text))
			}
		}
	}
	return Says(w, p.recordTexts...)
}

func (p *Page) isSurelyIn(c *Control, place string) bool {
	return p.Around(c).Fit(place).Rank >= observe.OuterLabel
}

func (p *Page) isSurelyPlaced(m Move) bool {
	return slices.ContainsFunc(m.Places, func(place string) bool { return p.isSurelyIn(m.On, place) })
}

// continuesPlace reports whether a control is in the row or section that the goal last named.
func (p *Page) continuesPlace(c *Control) bool {
	if p.Places == nil {
		return false
	}
	if record := p.Around(c).Record; record != nil && record.Subject != "" {
		if unsaid(parse.Label(trimming.ReplaceAllString(record.Subject, "")), parse.Label(strings.Join(p.Places, " "))) == nil {
			return true
		}
	}
	return slices.ContainsFunc(p.Places, func(place string) bool { return p.isSurelyIn(c, place) })
}

// unplacedRecord reports whether a control is some record's, and nothing in the goal has said which.
func (p *Page) unplacedRecord(m Move) bool {
	c, record := m.On, m.On.Record()
	return record != nil && m.Places == nil && !c.InChrome && !c.IsOption() && !p.continuesPlace(c) &&
		!record.Collection.IsMenu() && !strings.Contains(c.Name, record.Subject)
}

// staysInRecord is false when the goal goes on speaking of one record, and the control is another's.
func (p *Page) staysInRecord(m Move) bool {
	prior := p.Prior.On
	sameList := prior != nil && prior.Record() != nil && m.On.Record() != nil && !m.On.Fresh &&
		prior.Record().Collection.Name() == m.On.Record().Collection.Name() &&
		slices.ContainsFunc(p.Places, func(place string) bool { return prior.Record().Fit(place).Rank > observe.Absent })
	return p.Places == nil || !p.unplacedRecord(m) || !sameList && (!m.Rest.Has("pronoun") || m.On.Fresh && m.Purpose == Fills)
}

// heeds reports whether a move agrees with the goal's remarks. They never pick a control, but may rule one out.
func (p *Page) heeds(m Move) bool {
	if m.Purpose == Presses && (p.unplacedRecord(m) && p.namesRecordNext(m) || p.goal.LimitsNext(m.Words)) {
		return false
	}
	// "There" is what the last step brought up.
	if last := p.Last; m.Rest.Has("there") && last.On != nil && last.On.Unfolds() && !m.On.Fresh && !p.isSurelyIn(m.On, last.On.Name) {
		return false
	}
	// In "give Name Ada by clicking Save", what leads up to the press is a step too.
	if m.VerbWords != nil && m.Purpose == Presses {
		lead := m.Remark.Before(m.VerbWords[0])
		if p.NamesField(p.goal.Unsaid(lead)) || lead.Any(parse.Word.Secret) {
			return false
		}
	}
	remark := slices.Concat(m.Remark, p.goal.Contrast(m.Words), p.Remarks)
	for _, run := range p.goal.Unsaid(remark).Where(parse.Word.Proper).Runs() {
		isHere := p.fit(&m, run) > observe.Absent
		denied := remark.Before(run[0]).Has("contrast")
		isIt := p.Remarks.Holds(run[0]) && run.Marked() != nil && m.Rest.Has("pronoun")
		switch {
		case denied && isHere && m.On.Record() != nil:
			// "Not the one in Leeds" rules out that row.
			return false
		case denied && m.Places == nil && m.On.Record() == nil && remark.Before(run[0]).Ends("place"):
			// "Not for Ann" asks for an exception that a control of no row cannot make.
			return false
		case !denied && !isHere && (p.unplacedRecord(m) || isIt):
			// "Ann has left, so ..." rules out every other row.
			return false
		}
	}
	return true
}

// namesRecordNext reports whether the clause after a move names another record of its list, and so may be its place.
func (p *Page) namesRecordNext(m Move) bool {
	own, next := m.On.Record(), p.goal.Words.After(m.Words.Last()).Clause()
	if verb, _ := next.Verb(); len(next) == 0 || next[0].Break != parse.Comma || next.Starts("and") || verb != "" || next.Has("contrast") {
		return false
	}
	return slices.ContainsFunc(next.Names(maxSubject), func(name parse.Phrase) bool {
		return slices.ContainsFunc(own.Collection.Records, func(other *observe.Record) bool {
			return other != own && other.Fit(name.Name()).Rank == observe.Subject
		})
	})
}
