package builtin

import (
	"slices"
	"strings"

	"jev/observe"
	"jev/providers/internal/values"
)

// Text without quotes has no marked ends. These functions find them, or find no text.

// textAfter finds the value that follows a label: "set Title to Head of Design", "name: Ada", "plate KX21 ABD".
func (r *run) textAfter(cl clause, c *control, name mention) []value {
	from, linked := name.end(), false
	for ; from < cl.to && !linked && name.grade > byCue; from++ {
		if linked = strings.ContainsAny(r.gap(from), ":="); linked {
			break
		}
		if linked = r.is(from, "link", "cue name") || cl.verbAt.holds(from); linked {
			from = max(from, r.words[from].phraseEnd-1)
		} else if !r.is(from, "noun") && r.words[from].plain != "should" {
			break
		}
	}
	// As in "for Size set it to", "for Name fill in with" and "my name is now".
	if linked && r.is(from, "pronoun") && r.is(from+1, "link") || linked && from+1 < cl.to && r.words[from].plain == "now" {
		from++
	}
	if linked && r.is(from, "link") && (r.is(from-1, mannerVerbs...) || r.is(from-1, "pronoun")) {
		from++
	}
	to := from + 1
	for to < cl.to && !r.used[to] && (r.splitsValue(to) || !r.endsText(cl, c, span{from, to}, linked)) {
		to++
	}
	if from >= cl.to {
		return nil
	}
	// With nothing to say that it is a value, only a name, a number or one word is taken for one.
	plain := !r.named(from) && r.valueAt(from) == nil
	if !linked && plain && (to > from+1 || r.small(from) || name.grade == inPart || cl.does("type", "choose")) {
		return nil
	}
	return r.unquoted(span{from, to})
}

// endsText reports whether the word after some text starts something else.
func (r *run) endsText(cl clause, c *control, text span, linked bool) bool {
	next, rest := text.to, span{text.to, cl.to}
	marked := r.valueAt(text.from)
	// Only a literal clause or a colon says that all the rest is the text.
	whole := linked && (cl.literal() || strings.ContainsAny(r.gap(text.from), ":="))
	switch {
	case r.firstWord(rest, "courtesy") == cl.to, !whole && strings.Contains(r.gap(next), "("):
		return true
	case !r.is(next, "preposition"):
		return !linked && !r.named(next) && r.valueAt(next) == nil && (r.named(text.from) || marked != nil)
	case !whole, marked != nil && marked.span == text:
		return true
	case !r.is(next, "place"):
		return false
	}
	// In "set City to Leeds under Billing" the rest is a place, whether or not the page has it.
	place := r.open(clause{span: rest}, nil)
	if place == nil || r.words[next].plain == "under" || r.is(cl.to-1, "noun") || r.around(c).Twins > 0 || c.Record() != nil {
		return true
	}
	return r.fit(c, span{place[0], cl.to}) > observe.PartOfLabel
}

// textBefore finds the value between a verb and a label: "type oat milk into Notes".
func (r *run) textBefore(cl clause, name mention) []value {
	from := max(cl.verbAt.to, r.firstWord(cl.span, "and", "then"))
	to := name.from
	for to > from && r.is(to-1, "vague", "noun") {
		to--
	}
	for to--; to > from && r.is(to-1, "noun", "vague") && r.is(to, "preposition") && !r.is(to, "into"); {
		to--
	}
	if !cl.does("type", "choose", "set") || name.grade == byCue || to <= from || !r.is(to, "into") {
		return nil
	}
	// In "type 3 in the Rope row under Count" the value has ended before the label comes.
	if v := r.valueAt(from); v != nil && v.to < to && r.is(v.to, "place") {
		to = v.to
	}
	if cl.does("set") && r.words[to].plain != "as" {
		return nil
	}
	return r.unquoted(span{from, to})
}

// object finds what is to be searched for, added or typed, where no label is near: "add call Sam to my list".
func (r *run) object(cl clause, c *control) []value {
	adds := cl.verbAt.to > 0 && r.words[cl.verbAt.from].is("adding")
	searches := cl.does("search") && c.searches()
	if !adds && !searches && !cl.does("type") || cl.borrowed {
		return nil
	}
	from := cl.verbAt.to
	if from < cl.to && r.words[from].plain == "for" {
		from++
	}
	to := from
	for to < cl.to && !r.is(to, "into", "link") {
		to++
	}
	if to < cl.to && !r.onlySmall(to, cl.to) && !cl.does("search") || r.mentions(span{from, to}, c.names) != nil {
		return nil
	}
	return r.unquoted(span{from, to})
}

// unquoted makes a value of some words, unless they describe a text ("my address") or hold a quoted one.
func (r *run) unquoted(s span) []value {
	if s.from >= s.to || r.is(s.from, "vague") || !r.free(s) || r.has(s, "condition") {
		return nil
	}
	for _, v := range r.values {
		if v.span == s && v.Kind != values.Name {
			return []value{v}
		}
	}
	if slices.ContainsFunc(r.values, func(v value) bool { return v.given() && v.Kind != values.Param && s.holds(v.from) }) {
		return nil
	}
	text := r.quote(s)
	if strings.ContainsAny(text, `"“”`) || strings.Contains(text, "{{") {
		return nil
	}
	return []value{{values.Value{Kind: values.Span, Text: text}, s}}
}

// afterOldValue skips "from Bee" in "change Nickname from Bee to Wasp", if that is what the field holds.
func (r *run) afterOldValue(cl clause, c *control, at int) int {
	for _, old := range r.spelt(span{at, cl.to}, newLabel(c.Value)) {
		if old.from > at && r.words[old.from-1].plain == "from" && r.onlySmall(at, old.from) && r.is(old.to, "link") {
			return old.to
		}
	}
	return at
}

// withReach adds to the mentions of a label those whose value comes only after a place: "set Count for Rope to 3".
func (r *run) withReach(cl clause, c *control, names []mention) []mention {
	for i, name := range names {
		names[i].to = r.afterOldValue(cl, c, name.to)
		at := r.firstWord(span{name.to, cl.to}, "noun")
		if !cl.literal() || name.grade == byCue || at == cl.to || !r.is(at, "place") && r.words[at].plain != "of" {
			continue
		}
		for name.reach = at + 2; name.reach < cl.to; name.reach++ {
			if cl.verbAt.holds(name.reach) || r.is(name.reach, "link") && r.words[name.reach].plain != "of" && name.from >= cl.verbAt.to {
				names = append(names, name)
				break
			}
		}
	}
	return names
}
