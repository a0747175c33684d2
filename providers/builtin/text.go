package builtin

import (
	"slices"
	"strings"
	"unicode"

	"jev/internal/text/lazy"
	"jev/observe"
	"jev/providers/internal/values"
)

// Text without quotes has no marked ends. These functions find them, or find no text.

// textAfter finds the value that follows a label: "set Title to Head of Design", "name: Ada", "plate KX21 ABD".
func (r *run) textAfter(cl clause, c *control, name mention) []value {
	from, linked := r.afterLink(cl, name)
	if from >= cl.to {
		return nil
	}
	// Only a literal clause, a colon or "should be" says that all the rest is the text.
	whole := linked && (cl.literal() || joint.MatchString(r.gap(from)) || r.has(span{name.to, from}, "modal"))
	text := span{from, from + 1}
	for text.to < cl.to && !r.used[text.to] && !r.inRemark(text.to) &&
		(r.splitsValue(text.to) || r.oneWord(span{text.to - 1, text.to + 1}) || !r.endsText(cl, c, text, linked, whole)) {
		text.to++
	}
	// With nothing to say that it is a value, only a name, a number or one word is taken for one.
	plain := !r.named(from) && r.valueAt(from) == nil
	doubtful := cl.does("type", "choose") && (!r.named(name.from) || strings.HasSuffix(r.words[from].plain, "ly"))
	if !linked && plain && (!r.oneWord(text) || r.small(from) || name.grade == inPart || doubtful) || r.mayRunOn(cl, text) {
		return nil
	}
	found := r.unquoted(text)
	if found != nil && !linked && r.bracketAt(from) == text {
		found[0].Text = strings.Trim(found[0].Text, "()")
	}
	return found
}

// afterLink returns where the value after a label starts, and whether a word or a sign links the two.
func (r *run) afterLink(cl clause, name mention) (from int, linked bool) {
	for from = name.end(); from < cl.to && !linked && name.grade > byCue; from++ {
		if joint.MatchString(r.gap(from)) {
			return from, true
		}
		plain := r.words[from].plain
		linked = r.is(from, "link", "cue name") || cl.verbAt.holds(from) || plain == "it" || plain == "at" && r.valueAt(from+1) != nil
		if linked {
			from = max(from, r.words[from].phraseEnd-1)
		} else if !r.is(from, "noun", "modal", "and", "then") && !r.inRemark(from) {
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
	return from, linked
}

// mayRunOn reports whether it is unclear where a text ends: a reason, a condition or a bracket may be its end, or no part of it.
func (r *run) mayRunOn(cl clause, text span) bool {
	v := r.valueAt(text.from)
	isName := r.punctuated(text.to) && !text.any(func(i int) bool { return !r.named(i) })
	if cl.holds(text.to) && r.inRemark(text.to) && !isName && (v == nil || v.span != text) {
		return true
	}
	return span{text.from + 1, text.to}.any(func(i int) bool {
		bracket := r.bracketAt(i)
		return r.is(i, "condition") && r.words[i].plain != "or" || bracket.from == i && bracket.to > i+1
	})
}

// endsText reports whether the word after some text starts something else.
func (r *run) endsText(cl clause, c *control, text span, linked, whole bool) bool {
	next, rest := text.to, span{text.to, cl.to}
	marked := r.valueAt(text.from)
	switch {
	case r.firstWord(rest, "courtesy") == cl.to, !whole && strings.Contains(r.gap(next), "("):
		return true
	case marked != nil && marked.span == text && marked.Kind != values.Code && r.firstWord(rest, "filler", "sequence") == cl.to:
		return true
	case marked != nil && marked.span == text && marked.Kind == values.Number && r.says(next, c.name()):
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
func (r *run) textBefore(cl clause, c *control, name mention) []value {
	from := max(cl.verbAt.to, r.firstWord(cl.span, "and", "then"))
	if !cl.literal() && r.is(from, "means") {
		from++
	}
	to := name.from
	for to > from && (r.is(to-1, "vague", "noun") || r.anchorAt(to-1).of == aPlace) {
		to--
	}
	for to--; to > from && r.is(to-1, "noun", "vague") && r.is(to, "preposition") && !r.is(to, "into"); {
		to--
	}
	if to > from && r.words[to-1].plain == "goes" {
		to--
	}
	if name.grade == byCue || to <= from || !r.is(to, "into") {
		return nil
	}
	// In "type 3 in the Rope row under Count" the value has ended before the label comes.
	if v := r.valueAt(from); v != nil && v.to < to && r.is(v.to, "place") {
		to = v.to
	}
	// "Replace Bee with Wasp in Nickname" and "enter the number 3 in Seats" lead up to the value.
	old, lead := r.spelt(span{from, to}, newLabel(c.Value)), from
	switch {
	case cl.does("set") && old != nil && old[0].from == from && r.is(old[0].to, "link"):
		from = old[0].to + 1
	case r.is(from, "vague") && r.is(from+1, "sort of value") && from+2 < to:
		from += 2
	case r.words[to-1].plain == "down" && !r.named(to-1):
		// "Put Ada down for Name", or "write server down in Notes".
		return nil
	case cl.does("set") && r.words[to].plain != "as", cl.literal() && !cl.does("type", "choose", "set"):
		return nil
	case !cl.literal() && (name.grade < byOtherName || !r.capital(name.from) || r.words[to].plain == "to" || from == cl.verbAt.to && from > 0):
		return nil
	case (cl.verbAt.to == 0 || !cl.literal()) && r.mayHoldVerb(span{from, to}, cl):
		return nil
	}
	found := r.unquoted(span{from, to})
	if found != nil {
		found[0].from = lead
	}
	return found
}

// mayHoldVerb reports whether the first word of a text with no verb before it could be an unknown one: "append Hi in Notes".
func (r *run) mayHoldVerb(s span, cl clause) bool {
	if r.valueAt(s.from) != nil || r.named(s.from) || r.oneWord(s) || r.words[s.to].plain == "goes" {
		return false
	}
	return !cl.borrowed || s.any(func(i int) bool { return r.named(i) || r.valueAt(i) != nil || r.is(i, "filler") })
}

// oneWord is true of "build-alerts".
func (r *run) oneWord(s span) bool { return len(strings.Fields(r.quote(s))) == 1 }

// object finds what is to be searched for, added or typed, where no label is near: "add call Sam to my list".
func (r *run) object(cl clause, c *control) []value {
	adds := cl.verbAt.to > 0 && r.words[cl.verbAt.from].is("adding")
	searches := cl.does("search") && c.searches()
	if !adds && !searches && !cl.does("type") || cl.borrowed {
		return nil
	}
	from := cl.verbAt.to
	// "Search the catalogue for tides".
	for at := from; at < cl.to && (r.small(at) || r.inLabel(at) || r.says(at, c.names...)); at++ {
		if r.words[at].plain == "for" {
			from = at + 1
			break
		}
	}
	to := from
	for to < cl.to && !r.is(to, "into", "link", "means") {
		to++
	}
	text := span{from, to}
	if to < cl.to && !r.onlySmall(to, cl.to) && !cl.does("search") || r.has(text, "condition") || r.mentions(text, c.names) != nil {
		return nil
	}
	return r.unquoted(text)
}

// unquoted makes a value of some words, unless they describe a text ("my address") or hold a quoted one.
func (r *run) unquoted(s span) []value {
	if s.from >= s.to || r.is(s.from, "vague", "condition") || r.is(s.to-1, "again") || !r.free(s) || r.standsBesideSign(s) {
		return nil
	}
	// "Leeds or York" is a choice and "Phone" another field's text, but "no nuts or sesame" is a text.
	if s.any(func(i int) bool {
		isChoice := r.is(i, "condition") && (r.named(i-1) || r.valueAt(i-1) != nil || i == s.from+1)
		return isChoice || r.anchorAt(i).of == aField && r.named(i) && r.valueAt(i) == nil
	}) {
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

// looseSign stands by itself and is no mark of a sentence, a list or a path.
var looseSign = lazy.Compile(`(?:^|\s)[^\s,.;:!?()>→›»/|="'“”‘’\x60–—-]+(?:\s|$|[,.;])`)

// standsBesideSign is true of the words of "0 2 * * *" and "< 5", since the signs may be part of the text.
func (r *run) standsBesideSign(s span) bool {
	after := r.gap(s.to)
	if s.to == len(r.words) {
		after = r.text[r.words[s.to-1].end:]
	}
	// What clings to a word is quoted with it, and a sign that starts a line is its bullet.
	after, _, _ = strings.Cut(strings.TrimLeftFunc(after, isNoSpace), "\n")
	before := strings.TrimRightFunc(r.gap(s.from), isNoSpace)
	return looseSign.MatchString(after) || !strings.Contains(before, "\n") && looseSign.MatchString(before)
}

func isNoSpace(r rune) bool { return !unicode.IsSpace(r) }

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
