package bind

import (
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
	isPart := p.partOfName(fit, text, m.Words.After(words.Last())) && !leadsLikeAll(around.Record, text)
	if fit.Rank > observe.Absent && !near && !beside && !isPart {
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
	case len(words) == 1 && leads && !words[0].Known() && m.Words.Before(words[0]).Ends("determiner") && len(after) == 0:
		// "The Issues tab of the repository", which the step before has opened.
		return m.On.Record() == nil && p.Last.On != nil && p.Last.On.Href != "" && !p.Last.On.InChrome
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
