package bind

import (
	"slices"
	"strings"

	"jev/internal/text/lazy"
	"jev/observe"
	"jev/providers/builtin/internal/parse"
)

var (
	// trimming is what a person leaves out of a name: a remark in brackets, a count, a shortcut.
	trimming = lazy.Compile(`(?i)\s*(?:[(\[][^()]*[)\]]|\b(?:ctrl|cmd|alt|shift)[-+]\S+)`)
	// detail follows the name of a choice: "Express - 2 days", "Yes, I will attend".
	detail = lazy.Compile(`(?:[,:]\s|\s[-–—·]\s).*`)
	// path leads up to it: "Europe > France".
	path  = lazy.Compile(`.*\s[|>›»]\s`)
	badge = lazy.Compile(`\s\d+$`)
)

// cues name the pairs of classes "cue x" and "for x" in words.txt.
var cues = []string{"from", "to", "person", "user", "party", "name", "text"}

// label is a text by which the page calls a control, or one of its options. A radio button is an option of its group.
type label struct {
	on     *Control
	option *observe.Option
	text   string
	words  parse.Phrase
	// other is set for an alias or a short form.
	other bool
}

// grade is how surely some words of the goal mean a label.
type grade int

const (
	// byCue is a preposition that points at a kind of field: "from Geneva".
	byCue grade = iota + 1
	// inPart has some of the label's words, and inOtherWords all, in another form or as synonyms.
	inPart
	inOtherWords
	// byOtherName spells an alias or a short form, and exactly the label itself.
	byOtherName
	exactly
)

// mention is a label that some words of the goal may mean.
type mention struct {
	*label
	said  parse.Phrase
	grade grade
	// missing are the label's words that matter and are not said.
	missing parse.Phrase
}

// weight puts the mention of more words first, and of those the surer. A noun counts for
// little, since it may be the kind of control: "Add group", but "the Save button".
func (m mention) weight() int {
	return 7*len(m.said.Content()) + 3*len(m.said) + int(m.grade)
}

func (p *Page) addLabels(c *Control) {
	switch {
	case c.Kind == Radio:
		p.addLabel(c, &observe.Option{Label: c.Name, Selected: c.Checked}, c.Name, c.Alias)
		p.addLabel(c, nil, c.Input.Group)
	case c.Role == "tab" || c.Role == "link" && c.Record() == nil || c.InChrome:
		p.addLabel(c, nil, c.Name, c.Alias, c.Input.Placeholder, p.mainText(c), badge.ReplaceAllString(c.Name, ""))
	default:
		p.addLabel(c, nil, c.Name, c.Alias, c.Input.Placeholder, p.mainText(c))
	}
	for i := range c.Input.Options {
		if c.Kind == List {
			p.addLabel(c, &c.Input.Options[i], c.Input.Options[i].Label)
		}
	}
}

func (p *Page) addLabel(c *Control, option *observe.Option, text string, others ...string) {
	short := trimming.ReplaceAllString(text, "")
	if option != nil || c.Kind == Checkbox || c.Role == "option" {
		others = append(others, detail.ReplaceAllString(short, ""), path.ReplaceAllString(short, ""))
	}
	for n, form := range slices.Concat([]string{text, short}, others) {
		if n > 0 && form == text {
			continue
		}
		l := &label{on: c, option: option, text: form, words: parse.Label(form), other: n > 0 || c.captioned}
		for _, w := range l.words {
			for _, sense := range w.Senses {
				p.labels[sense] = append(p.labels[sense], l)
			}
		}
	}
}

func (p *Page) isLabel(said parse.Phrase) bool { return p.mentions(said) != nil }

// mentions returns every label that the whole of a phrase may mean.
func (p *Page) mentions(said parse.Phrase) []mention {
	// The name of a secret is no word of the user's.
	if len(said) == 0 || said[0].Secret() {
		return nil
	}
	key := [2]int{said[0].Index, said.Last().Index}
	found, known := p.mentioned[key]
	if known {
		return found
	}
	seen := map[*label]bool{}
	for _, sense := range said[0].Senses {
		for _, l := range p.labels[sense] {
			if !seen[l] {
				seen[l], found = true, append(found, l.mentionedBy(said)...)
			}
		}
	}
	// A caption yields to a real label.
	if slices.ContainsFunc(found, func(m mention) bool { return !m.on.captioned && m.grade >= byOtherName }) {
		found = Where(found, func(m mention) bool { return !m.on.captioned })
	}
	found = slices.Concat(found, p.sameValues(said), p.cued(said))
	p.mentioned[key] = found
	return found
}

func (l *label) mentionedBy(said parse.Phrase) []mention {
	m := mention{label: l, said: said, grade: exactly}
	if l.other {
		m.grade = byOtherName
	}
	// "Click Add. User name: ..." does not say "Add user".
	parted := said[1:].Any(func(w parse.Word) bool {
		return strings.ContainsFunc(w.Gap, func(mark rune) bool {
			return strings.ContainsRune(".,;:>→\n", mark) && !strings.ContainsRune(l.text, mark)
		})
	})
	if !parted && slices.EqualFunc(said, l.words, func(a, b parse.Word) bool { return a.Plain == b.Plain }) {
		return []mention{m}
	}
	isOwn := func(w parse.Word) bool { return l.words.Any(w.Means) && (!isGrammar(w) || len(w.Senses) > 1) }
	if parted || said.All(isGrammar) || l.other && !said.All(isOwn) || !isOwn(said[0]) || !isOwn(said.Last()) ||
		!said.All(func(w parse.Word) bool { return isOwn(w) || isGrammar(w) && !w.Is("and") }) {
		return nil
	}
	m.grade, m.missing = inOtherWords, unsaid(l.words, said)
	if m.missing != nil {
		m.grade = inPart
	}
	return []mention{m}
}

func isGrammar(w parse.Word) bool { return w.Is("filler", "preposition", "and") }

// unsaid returns the words of a label that matter and that no word of the goal means.
func unsaid(label, said parse.Phrase) parse.Phrase {
	var missing parse.Phrase
	for i, own := range label {
		// The last word of "Plan A" or "Sign in" is no mere article or preposition.
		matters := !isGrammar(own) || i == len(label)-1 && (own.Plain == "a" || own.Is("preposition"))
		if matters && !said.Any(func(w parse.Word) bool { return w.Means(own) }) {
			missing = append(missing, own)
		}
	}
	return missing
}

// sameValues finds the options that are a time, a day or a number in another spelling.
func (p *Page) sameValues(said parse.Phrase) []mention {
	v := said.Marked()
	if v == nil {
		return nil
	}
	var found []mention
	for _, c := range p.Controls {
		for _, option := range c.options() {
			if v.Means(option.Label) || v.Means(trimming.ReplaceAllString(option.Label, "")) {
				found = append(found, mention{label: &label{on: c, option: &option}, said: said, grade: byOtherName})
			}
		}
	}
	return found
}

func (c *Control) options() []observe.Option {
	switch c.Kind {
	case Radio:
		return []observe.Option{{Label: c.Name, Selected: c.Checked}}
	case List:
		return c.Input.Options
	}
	return nil
}

// cued finds the fields that a preposition points at.
func (p *Page) cued(said parse.Phrase) []mention {
	var found []mention
	for _, cue := range Where(cues, func(cue string) bool { return said.Opens("cue "+cue) == len(said) }) {
		for _, c := range p.Find(func(c *Control) bool { return c.Kind != Pressable && !c.InChrome && !c.captioned }) {
			if c.Label.Has("for "+cue) || cue == "text" && c.Input.Type == "textarea" || cue == "person" && c.Label.Spelling() == "name" {
				found = append(found, mention{label: &label{on: c, words: c.Label}, said: said, grade: byCue})
			}
		}
	}
	return found
}

// mentionsIn returns every whole label that some words say.
func (p *Page) mentionsIn(words parse.Phrase) []mention {
	var found []mention
	for from := range words {
		for to := from + 1; to <= len(words) && !words[to-1].Done && words[from:to].Whole(); to++ {
			found = append(found, Where(p.mentions(words[from:to]), func(m mention) bool { return m.grade >= inOtherWords })...)
		}
	}
	return found
}

// NamesField reports whether some words say the whole label of a field or an option, outside the site's header and footer.
func (p *Page) NamesField(words parse.Phrase) bool {
	return slices.ContainsFunc(p.mentionsIn(words), func(m mention) bool { return m.on.Kind != Pressable && !m.on.InChrome && !m.on.captioned })
}

// Says reports whether a word of the goal is in one of the labels.
func Says(w parse.Word, labels ...parse.Phrase) bool {
	return slices.ContainsFunc(labels, func(l parse.Phrase) bool { return l.Any(w.Means) })
}

// HasLabel reports whether some words start with a label as the page spells it, such as "If empty" or "Until".
func (p *Page) HasLabel(words parse.Phrase) bool {
	return slices.ContainsFunc(p.mentionsIn(words), func(m mention) bool { return m.grade == exactly && m.said.Holds(words[0]) })
}
