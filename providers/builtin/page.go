package builtin

import (
	"regexp"
	"slices"
	"strings"

	"jev/act"
	"jev/observe"
)

// control is an element with its words read.
type control struct {
	*observe.Element
	index              int
	name, alias, group phrase
	// hints are its placeholder and its name and id attributes.
	hints  phrase
	around *surroundings
}

type surroundings struct {
	own, labels []phrase
	// listed is set for a control in a row or with twins, which acts on one thing among others.
	listed bool
}

// page is a snapshot as the decider reads it.
type page struct {
	*observe.Snapshot
	lex *lexicon
	// controls leaves out what is covered.
	controls []*control
	// lines is the visible text, less any echo of the goal.
	lines []string
	// topic holds the title, the first heading and the names of dialogs.
	topic []phrase
	// vocabulary holds the words on controls, their options and the topic.
	vocabulary phrase

	// These are read when first needed.
	allChoices []choice
	lineWords  []phrase
	// read counts the controls whose surroundings were asked for.
	read    int
	answers map[question]bool
	peers   map[string][]*control
}

// Reading surroundings costs a pass over the page. Past this many controls, the short Context stands in.
const maxControlsReadClosely = 400

var camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

func readPage(lex *lexicon, snap *observe.Snapshot, goal string) *page {
	p := &page{Snapshot: snap, lex: lex, answers: map[question]bool{}, peers: map[string][]*control{}}
	goal = observe.Fold(goal)
	// A page that shows the instruction itself says nothing new by it.
	echoes := func(text string) bool {
		text = observe.Fold(text)
		return strings.Count(goal, " ") > 1 && strings.Contains(text, goal) || strings.HasSuffix(text, ".") && strings.HasSuffix(goal, text)
	}
	known := map[string]bool{}
	learn := func(words phrase) phrase {
		for _, w := range words {
			if !known[w.stem] && !w.grammar() {
				known[w.stem] = true
				p.vocabulary = append(p.vocabulary, w)
			}
		}
		return words
	}
	for i := range snap.Elements {
		el := &snap.Elements[i]
		if el.Covered || el.Incidental {
			continue
		}
		c := &control{Element: el, index: i, alias: learn(lex.read(el.Alias))}
		if !el.NameGuessed || !echoes(el.Name) {
			c.name = learn(lex.read(el.Name))
		}
		if el.Field != nil {
			c.group = learn(lex.read(el.Field.Group))
			c.hints = lex.read(camelHump.ReplaceAllString(el.Field.Hints+" "+el.Field.Autocomplete+" "+el.Field.Type, "$1 $2"))
			if c.multiline() {
				c.hints = append(c.hints, lex.read("message")...)
			}
			for _, option := range el.Field.Options {
				learn(lex.read(option.Label))
			}
		}
		p.controls = append(p.controls, c)
	}
	p.lines = slices.DeleteFunc(snap.Lines(), echoes)
	p.topic = []phrase{learn(lex.read(snap.Title))}
	if i := slices.IndexFunc(snap.Text, func(piece observe.Piece) bool { return piece.Heading && !piece.InControl }); i >= 0 {
		p.topic = append(p.topic, learn(lex.read(snap.Text[i].Text)))
	}
	for _, dialog := range snap.Dialogs {
		p.topic = append(p.topic, learn(lex.read(dialog.Name)))
	}
	return p
}

func (p *page) around(c *control) *surroundings {
	if c.around != nil {
		return c.around
	}
	if p.read++; p.read > maxControlsReadClosely || c.Context != "" && len(p.Elements) > maxControlsReadClosely {
		c.around = &surroundings{own: []phrase{p.lex.read(c.Context)}, listed: true}
		return c.around
	}
	found := p.Surroundings(c.Element)
	c.around = &surroundings{listed: found.InRow || c.Context != ""}
	for _, text := range found.Own {
		if slices.ContainsFunc(p.lines, func(line string) bool { return strings.Contains(line, text) }) {
			c.around.own = append(c.around.own, p.lex.read(text))
		}
	}
	for _, text := range found.Labels {
		c.around.labels = append(c.around.labels, p.lex.read(text))
	}
	return c.around
}

func (p *page) where(test func(*control) bool) []*control {
	var found []*control
	for _, c := range p.controls {
		if test(c) {
			found = append(found, c)
		}
	}
	return found
}

// question is something asked of the whole page about one token.
type question struct {
	about string
	token int
}

// once keeps an answer that every row of a long list would otherwise work out again.
func (p *page) once(q question, work func() bool) bool {
	answer, known := p.answers[q]
	if !known {
		answer = work()
		p.answers[q] = answer
	}
	return answer
}

// narrow applies each preference in turn, unless it would leave nothing.
func narrow(controls []*control, preferences ...func(*control) bool) []*control {
	for _, prefers := range preferences {
		if fewer := slices.DeleteFunc(slices.Clone(controls), func(c *control) bool { return !prefers(c) }); len(fewer) > 0 {
			controls = fewer
		}
	}
	return controls
}

func (p *page) has(test func(*control) bool) bool { return slices.ContainsFunc(p.controls, test) }

func (p *page) wording() []phrase {
	if p.lineWords == nil {
		for _, line := range p.lines {
			p.lineWords = append(p.lineWords, p.lex.read(line))
		}
	}
	return p.lineWords
}

// hasFields tells a real form from one that only wraps a button.
func (p *page) hasFields(form int) bool {
	return form != 0 && p.has(func(c *control) bool { return c.Form == form && c.Field != nil })
}

func (c *control) fieldType() string {
	if c.Field == nil {
		return ""
	}
	return c.Field.Type
}

func (c *control) takesText() bool {
	return !c.Disabled && !c.isSelect() && (c.Editable || c.Role == "slider" || c.fieldType() == "color")
}

// isFor reports a one-line field whose label, type or attributes name a set of synonyms.
func (c *control) isFor(concept string) bool {
	return !c.multiline() && (c.name.has(concept) || c.hints.has(concept))
}

func (c *control) multiline() bool { return c.fieldType() == "textarea" || c.fieldType() == "editor" }
func (c *control) isSelect() bool  { return c.fieldType() == "select" }
func (c *control) isRadio() bool   { return c.Role == "radio" || c.Role == "menuitemradio" }
func (c *control) isSwitch() bool  { return c.Checkable && !c.isRadio() }

// isDropdown is true of a widget whose options exist only once it is opened.
func (c *control) isDropdown() bool { return c.Role == "combobox" && !c.Editable && !c.isSelect() }

func (c *control) pressable() bool {
	return !c.Editable && !c.Checkable && !c.isSelect() && !slices.Contains([]string{"pane", "region", "listbox", "slider", "file"}, c.Role)
}

func (c *control) isButton() bool {
	return c.pressable() && (c.Role == "button" || c.Role == "clickable" || c.Submits)
}

func (c *control) isSearch() bool {
	return c.Editable && (c.Role == "searchbox" || c.name.has("=search") || c.alias.has("=search"))
}

// hasRole reports whether a noun of the goal, such as "button", describes c.
func (c *control) hasRole(noun word) bool {
	switch {
	case noun.is("role radio"):
		return c.isRadio()
	case noun.is("role textarea"):
		return c.multiline()
	case noun.is("role checkbox") && c.isSwitch():
		return true
	case noun.is("role textbox"):
		return c.Editable
	case noun.is("role select"):
		return c.isSelect() || c.Role == "combobox" || c.Role == "listbox"
	case noun.is("role link", "role result"):
		return c.Role == "link" || c.Role == "clickable"
	case noun.is("role section"):
		return c.Role == "tab" || c.pressable() && !c.Submits && !c.name.has("commit") && c.Href == ""
	}
	return noun.is("role " + c.Role)
}

// key tells a control from the others across snapshots and reloads.
func (c *control) key() string { return c.Role + "\n" + c.Name + "\n" + c.Context + "\n" + c.Href }

func (c *control) op(name string) act.Op { return act.Op{Op: name, Target: observe.Target{Ref: c.Ref}} }

func (c *control) typeOp(text string) act.Op {
	op := c.op("type")
	op.Text = text
	return op
}

func (c *control) toggleOp(state bool) act.Op {
	op := c.op("toggle")
	op.State = &state
	return op
}
