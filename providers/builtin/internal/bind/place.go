package bind

import (
	"regexp"
	"slices"
	"strings"

	"jev/observe"
	"jev/providers/builtin/internal/parse"
	"jev/providers/internal/values"
)

// Words beside a label could change which control is meant. So each must say where the control is, or the move is not made.

// locate checks that the words name the row, the section or the page of a move's control, and notes them in its Places.
// It returns how closely they do, and false if one of them matches nothing.
func (p *Page) locate(m *Move, words parse.Phrase) (fit int, ok bool) {
	m.Places, ok = nil, !words.NamesNeighbour() && !namesRelative(m.On, words)
	for _, run := range words.Runs() {
		rank, placed := p.place(m, run)
		fit, ok = fit+int(rank), ok && placed
	}
	return fit, ok && p.staysInRecord(*m)
}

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

// Placed reports whether all the words say where a control is.
func (p *Page) Placed(c *Control, words parse.Phrase) bool {
	_, ok := p.locate(&Move{On: c, Purpose: Sends, Reading: parse.Reading{Words: words}}, words)
	return ok
}

// place takes a phrase as one place or as several, as in "invoice 1042" or "Ann Lee in Members". It never parts a name.
func (p *Page) place(m *Move, words parse.Phrase) (observe.Rank, bool) {
	if len(words) == 0 {
		return observe.Absent, true
	}
	for cut := len(words); cut > 0; cut-- {
		first, rest := words[:cut], words[cut:].Trim()
		if first.Last().Small() || cut < len(words) && !words[cut].StartsAnew(first.Last()) {
			continue
		}
		rank := p.fit(m, first)
		if rank == observe.Absent && !p.describes(*m, first) {
			continue
		}
		if further, ok := p.place(m, rest); ok {
			if rank > observe.Absent {
				m.Places = append(m.Places, first.Name())
			}
			return max(rank, further), true
		}
	}
	return observe.Absent, false
}

// fit says how surely a phrase names the place of a move's control.
func (p *Page) fit(m *Move, words parse.Phrase) observe.Rank {
	c, text := m.On, words.Name()
	around := p.Around(c)
	fit := around.Fit(text)
	// Outside a record, text near a control names it only when it tells it from a twin, or heads a dialog.
	inLabel := observe.Surroundings{Labels: around.Labels}.Fit(text).Rank > observe.Absent
	near := around.Record == nil && around.Twins == 0 && !c.InDialog &&
		(fit.Rank == observe.PartOfText || !inLabel && words.All(p.inSomeRecord))
	// The label of a field or a button beside it is no place: the goal wants something of that one too.
	beside := !inLabel && slices.ContainsFunc(p.mentionsIn(m.Words), func(other mention) bool {
		isAnchor := fit.Rank == observe.Subject && (around.Record != nil || other.option == nil && m.Words.Before(words[0]).Has("place"))
		return !isAnchor && other.grade >= byOtherName && other.on.isBeside(c) && words.Content().All(other.said.Holds)
	})
	if fit.Rank > observe.Absent && !near && !beside && !p.partOfName(fit, text, m.Words.After(words.Last())) {
		return fit.Rank
	}
	isOpen := func(other *Control) bool {
		return (other.Current || other.Expanded) && other.Record() == nil && observe.Normalize(other.Name) == observe.Normalize(text)
	}
	cameFrom := p.Last.On != nil && c.Fresh && observe.Normalize(p.Last.On.Name) == observe.Normalize(text)
	// The row that was opened is still meant in the dialog that it opened.
	stillMeant := c.Record() == nil && slices.Contains(p.Places, text) && (c.InDialog || c.Fresh)
	headings := p.Headings(c)
	if m.Purpose == Fills {
		headings = append(headings, c.Label)
	}
	// A form is also called by its button: "the login page".
	if !words[0].Named && m.Words.After(words.Last()).Starts("page") {
		headings = append(headings, p.topics(c)...)
	}
	isHeading := words.Content().All(func(w parse.Word) bool {
		return (w.Value == nil || w.Value.Kind == values.Quoted) && Says(w, headings...)
	})
	if cameFrom || stillMeant || isHeading || slices.ContainsFunc(p.Controls, isOpen) {
		return observe.PartOfLabel
	}
	return observe.Absent
}

// isBeside reports whether a control does something of its own in the row or the form of another.
func (c *Control) isBeside(other *Control) bool {
	together := c.Record() == other.Record() || other.Record() != nil && other.Record().Holds(c.Element)
	return c != other && together && (c.Role != "link" || c.Record() == nil && !c.Current) && c.Role != "clickable" && !c.Expanded && !c.InChrome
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
	// A cell may have several lines, and a name ends with its own.
	endsLine := func(piece observe.Piece) bool {
		return piece.Heading && strings.Contains(fit.Key.Value, piece.Text) && strings.HasSuffix(piece.Text, text) && !longer.MatchString(piece.Text)
	}
	return longer.MatchString(fit.Key.Value) && !slices.ContainsFunc(p.Text, endsLine)
}

// describes reports whether some words only say how a control looks or where on the screen it is: "the big blue Save".
func (p *Page) describes(m Move, words parse.Phrase) bool {
	// "Retry it with the Retry button".
	if m.Purpose == Presses && words.Content().All(func(w parse.Word) bool { return Says(w, m.On.Label) && w.Value == nil }) {
		return Says(words[0], m.Label)
	}
	if words.Any(parse.Word.Proper) || len(words) == 1 && p.classifies(m, words[0]) {
		return !words.Any(parse.Word.Proper)
	}
	if !parse.Literal(m.Verb) {
		return false
	}
	after := m.Words.After(words.Last())
	beforeLabel := m.Label != nil && len(after) > 0 && after[0].Index == m.Label[0].Index
	leads := m.On.Role == "tab" || m.On.Role == "link" && !m.On.Label.Has("distinct")
	switch {
	case len(words) == 1 && words[0].Possessive():
		// In "the project's Issues tab" the page has settled whose it is.
		return leads && m.On.Record() == nil
	case words.Content().All(func(w parse.Word) bool { return w.Is("position") }):
		// Before a field's label it could be part of another label: "the left Margin".
		return !beforeLabel || m.Purpose == Presses
	case words.Content().All(func(w parse.Word) bool { return w.Is("look", "position") }):
		// Away from the label it could describe the row: "for the red one".
		return m.Purpose == Presses && (beforeLabel || m.On.Record() == nil || after.Starts("drawn"))
	}
	return false
}

// classifies reports whether a word is only the noun for a thing that the goal names: "the Mercury project", "build 813",
// "the message from Ann". It may be more if it tells some of the page's rows from others.
func (p *Page) classifies(m Move, w parse.Word) bool {
	name := m.Words.NameBeside(w)
	record := m.On.Record()
	switch {
	case name == nil:
		return false
	case name.Begun():
		return true
	case m.Label.Holds(name[0]):
		return m.On.Role == "link" && m.Does("open", "click", "choose") && !m.On.Label.Has("distinct") && !p.inSomeRecord(w)
	}
	// Only a button that the goal names for itself is sure to be the one for such a thing.
	isNamed := parse.Literal(m.Verb) || len(m.Label) > 1 || m.Label.Any(parse.Word.Proper) || Says(w, p.Headings(m.On)...) || m.Words.Begun()
	if record == nil {
		return false
	}
	tells := slices.ContainsFunc(record.Collection.Records, func(other *observe.Record) bool { return Says(w, parse.Label(strings.Join(other.Cells, " "))) })
	return isNamed && record.Fit(name.Name()).Rank >= observe.PartOfText && !tells
}

// inSomeRecord reports whether a word is in the text of a row or a card.
func (p *Page) inSomeRecord(w parse.Word) bool {
	return slices.ContainsFunc(p.Text, func(piece observe.Piece) bool {
		return piece.InRecord && (!piece.InControl || piece.InLink) && Says(w, parse.Label(piece.Text))
	})
}

// Headings are the texts that say what kind of thing a control belongs to.
func (p *Page) Headings(c *Control) []parse.Phrase {
	if c.headings == nil {
		texts := append([]string{p.Title, c.Input.Group, c.Column()}, p.Around(c).Labels...)
		if record := c.Record(); record != nil {
			texts = append(append(texts, record.Collection.Name()), record.Collection.Columns...)
			// Old tables write their header as a plain first row.
			if first := record.Collection.Records[0]; record.Collection.Kind == observe.Table && c.Column() == "" && !slices.ContainsFunc(p.Controls, func(other *Control) bool { return other.Record() == first }) {
				texts = append(texts, first.Cells...)
			}
		}
		for _, text := range texts {
			c.headings = append(c.headings, parse.Label(text))
		}
	}
	return slices.Clip(c.headings)
}

// topics are the texts that say what a control's form is about: its headings and its buttons.
func (p *Page) topics(c *Control) []parse.Phrase {
	topics := []parse.Phrase{parse.Label(p.Title)}
	for _, text := range Where(p.Around(c).Labels, func(text string) bool { return text != c.Input.Group }) {
		topics = append(topics, parse.Label(text))
	}
	for _, button := range p.Senders(c) {
		topics = append(topics, button.Label)
	}
	return topics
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
		prior.Record().Collection.Name() == m.On.Record().Collection.Name()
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
	remark := slices.Concat(m.Remark, p.goal.Contrast(m.Words), p.Remarks)
	for _, run := range p.goal.Unsaid(remark).Where(parse.Word.Proper).Runs() {
		isHere := p.fit(&m, run) > observe.Absent
		denied := remark.Before(run[0]).Has("contrast")
		// "Not the one in Leeds" rules out that row, and "Ann has left, so ..." every other.
		// "Not for Ann" asks for an exception that a control of no row cannot make.
		excepts := m.Places == nil && m.On.Record() == nil && remark.Before(run[0]).Ends("place")
		if denied && (excepts || isHere && m.On.Record() != nil) || !denied && !isHere && (p.unplacedRecord(m) || p.Remarks.Holds(run[0]) && run.Marked() != nil && m.Rest.Has("pronoun")) {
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

// IsAt reports whether a clause only says to open the page that is open, or to fill in its form.
func (p *Page) IsAt(clause parse.Phrase) bool {
	verb, said := clause.Verb()
	name := clause.Without(said).Content()
	if verb == "type" || verb == "open" && clause.Begun() {
		return name == nil && clause.Has("noun")
	}
	isTitle := func(text string) bool { return parse.Label(text).Content().Spelling() == name.Spelling() }
	return verb == "open" && name != nil &&
		(isTitle(p.Title) || slices.ContainsFunc(p.Text, func(piece observe.Piece) bool { return piece.Heading && !piece.InRecord && isTitle(piece.Text) }))
}
