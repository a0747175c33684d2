package bind

import (
	"slices"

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
	fit := p.Around(m.On).Fit(words.Name())
	switch {
	case fit.Rank > observe.Absent && !p.fitsByChance(m, words, fit):
		return fit.Rank
	case p.cameThrough(m.On, words.Name()), p.saysHeading(m, words):
		return observe.PartOfLabel
	}
	return observe.Absent
}

// fitsByChance reports whether some words stand around a control without naming its place.
func (p *Page) fitsByChance(m *Move, words parse.Phrase, fit observe.Fit) bool {
	c, text := m.On, words.Name()
	around := p.Around(c)
	inLabel := observe.Surroundings{Labels: around.Labels}.Fit(text).Rank > observe.Absent
	// Outside a record, text near a control names it only when it tells it from a twin, or heads a dialog.
	alone := around.Record == nil && around.Twins == 0 && !c.InDialog
	if alone && (fit.Rank == observe.PartOfText || !inLabel && words.All(p.inSomeRecord)) {
		return true
	}
	// The label of a field or a button beside it is no place: the goal wants something of that one too.
	beside := !inLabel && slices.ContainsFunc(p.mentionsIn(m.Words), func(other mention) bool {
		pointedAt := other.option == nil && m.Words.Before(words[0]).Has("place")
		isAnchor := fit.Rank == observe.Subject && (around.Record != nil || pointedAt)
		return !isAnchor && other.grade >= byOtherName && other.on.isBeside(c) && words.Content().All(other.said.Holds)
	})
	return beside || p.partOfName(fit, text, m.Words.After(words.Last())) && !leadsLikeAll(around.Record, text)
}

// cameThrough reports whether a name is that of the tab, the link or the row that led to a control.
func (p *Page) cameThrough(c *Control, name string) bool {
	isNamed := func(other *Control) bool { return observe.Normalize(other.Name) == observe.Normalize(name) }
	isOpen := func(other *Control) bool {
		return (other.Current || other.Expanded) && other.Record() == nil && isNamed(other)
	}
	// The row that was opened is still meant in the dialog that it opened.
	stillMeant := c.Record() == nil && slices.Contains(p.Places, name) && (c.InDialog || c.Fresh)
	return stillMeant || p.Last.On != nil && c.Fresh && isNamed(p.Last.On) || slices.ContainsFunc(p.Controls, isOpen)
}

func (p *Page) saysHeading(m *Move, words parse.Phrase) bool {
	headings := p.Headings(m.On)
	if m.Purpose == Fills {
		headings = append(headings, m.On.Label)
	}
	// A form is also called by its button: "the login page".
	if !words[0].Named && m.Words.After(words.Last()).Starts("page") {
		headings = append(headings, p.topics(m.On)...)
	}
	return words.Content().All(func(w parse.Word) bool {
		return (w.Value == nil || w.Value.Kind == values.Quoted) && Says(w, headings...)
	})
}

// isBeside reports whether a control does something of its own in the row or the form of another.
func (c *Control) isBeside(other *Control) bool {
	together := c.Record() == other.Record() || other.Record() != nil && other.Record().Holds(c.Element)
	isName := c.Role == "clickable" || c.Role == "link" && (c.Record() != nil || c.Current)
	return c != other && together && !isName && !c.Expanded && !c.InChrome
}

// Headings are the texts that say what kind of thing a control belongs to.
func (p *Page) Headings(c *Control) []parse.Phrase {
	if c.headings == nil {
		texts := append([]string{p.Title, c.Input.Group, c.Column()}, p.Around(c).Labels...)
		if record := c.Record(); record != nil {
			texts = append(append(texts, record.Collection.Name()), record.Collection.Columns...)
			// Old tables write their header as a plain first row.
			if first := record.Collection.Records[0]; record.Collection.Kind == observe.Table && c.Column() == "" && first.Controls == nil {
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
	heads := func(piece observe.Piece) bool { return piece.Heading && !piece.InRecord && isTitle(piece.Text) }
	return verb == "open" && name != nil && (isTitle(p.Title) || slices.ContainsFunc(p.Text, heads))
}
