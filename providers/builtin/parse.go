package builtin

import (
	"slices"
	"strings"

	"jev/internal/text/lazy"
	"jev/providers/internal/values"
)

// Stage 1: parse the goal into clauses. It is done anew on each page, since the page's labels say what belongs together.

// The verbs that say how to act, named as their classes in words.txt. Any other clause describes what is wanted.
var (
	gestures    = []string{"click", "dblclick", "rightclick", "hover", "drag", "open"}
	mannerVerbs = append([]string{"choose", "tick", "untick", "type", "set", "clear", "upload"}, gestures...)
	effectVerbs = []string{"search", "distinct", "ask", "finish", "locate"}
)

var laterPage = lazy.Compile(`^(?:on|in) (?:the (?:first|next|following|second|third|last|final|new) (?:page|screen|step)|(?:page|step) \d+)\b`)

// clause is a part of the goal with at most one verb.
type clause struct {
	span
	// verb is a class of words.txt, or "". A borrowed one is not in the clause's own words, and has no verbAt.
	verb     string
	verbAt   span
	borrowed bool
	// verbBefore is the one that it would borrow.
	verbBefore string
	// lead is the verb of a clause that was joined to it: "find" in "find Ann and click Edit".
	lead span
	// then is set when the goal says that it comes after the clause before.
	then bool
}

func (c clause) does(verbs ...string) bool { return slices.Contains(verbs, c.verb) }

// literal reports whether the clause says how to act.
func (c clause) literal() bool { return c.does(mannerVerbs...) }

func (g *goal) parse(labels map[string]labelled) {
	g.clauses, g.remarks, g.holdBack = nil, nil, false
	classify(g.words)
	g.findAnchors(labels)
	for i := range g.words {
		g.reclassify(i)
	}
	for _, c := range g.withRemarks(g.cut()) {
		g.add(c)
	}
	g.putInOrder()
}

// reclassify settles what a word is from the page and from the words around it.
func (g *goal) reclassify(i int) {
	w, rest, label := &g.words[i], g.words[i:min(i+4, len(g.words))], g.anchorAt(i)
	opens := i == 0 || g.is(i-1, "and", "then", "filler") && !g.is(i-1, "vague") || g.punctuated(i)
	leadsOn := g.is(i+1, mannerVerbs...) || g.is(i+1, "place") || strings.Contains(g.gap(i+1), ",") && label.of == 0
	closes := i == len(g.words)-1 || g.punctuated(i+1) || g.is(i+1, "and", "then")
	switch v := g.valueAt(i); {
	case v != nil && v.Kind != values.Number, w.is("noun") && !w.is("set") && g.capital(i) && label.of != 0 && label.from == i:
		w.classes = nil
	case g.is(i, "sequence") && opens && leadsOn && !g.startsSentence(i+1) && label.to <= i+1:
		w.classes = []string{"then"}
	case w.plain == "first" && i == len(g.words)-1 && !opens && !g.named(i):
		// "Click Save, but tick A first."
		w.classes = []string{"filler", "earlier"}
	case g.is(i-2, "vague") && g.is(i-1, "record") && (w.is("relative", "position") || g.is(i+2, "position") && g.is(i+3, "link")):
		// "The row under Ann" and "the card to the left of Ann" are not Ann's.
		w.classes = nil
	case w.plain == "with" && g.givesState(i):
		w.classes, w.phraseEnd = []string{"then", "earlier"}, i+1
	case (w.plain == "first" || w.plain == "once") && closes && !opens && !g.named(i):
		w.classes = []string{"filler"}
	case opens && laterPage.MatchString(spelling(rest)) && (i > 0 || rest[2].plain == "first"):
		for n := range split(laterPage.FindString(spelling(rest))) {
			rest[n].classes, rest[n].phraseEnd = []string{"then"}, i
		}
	case g.is(i, "before", "after") && g.is(g.firstWord(span{w.phraseEnd, len(g.words)}, "doer"), append(mannerVerbs, "finish")...):
		// Before a step of its own, it gives an order and no condition.
		w.classes = append(where(w.classes, func(class string) bool { return class != "condition" }), "then")
	}
}

// givesState is true of the "with" in "click Save with Size set to Large".
func (g *goal) givesState(i int) bool {
	button, rest := g.anchorAt(i-1), span{i + 1, len(g.words)}
	pressed := button.of == aButton && (g.is(button.from-1, "click") || g.is(button.from-2, "click"))
	return pressed && g.holdsLabel(span{g.start(rest), g.start(rest) + 1}, aField, anOption)
}

// verbed returns the clause of some words, with the verb at their start or after words that say where: "in Name type Ada".
func (g *goal) verbed(s span) clause {
	first := g.firstWord(s, "filler", "and", "then", "not", "doer")
	if first < s.to && g.words[first].plain == "to" && g.is(first-1, "filler") {
		first = g.firstWord(span{first + 1, s.to}, "filler")
	}
	verbs := slices.Concat(mannerVerbs, effectVerbs)
	for i := first; i < s.to && (i == first || g.is(first, "place", "link")); i++ {
		w := g.words[i]
		isNoun := i > first && (g.named(i) || g.is(i-1, "vague") || w.is("noun") && !w.is(mannerVerbs...))
		if n := slices.IndexFunc(verbs, func(verb string) bool { return w.is(verb) }); n >= 0 && !isNoun && !g.isLabel(i) {
			return clause{span: s, verb: verbs[n], verbAt: span{i, min(w.phraseEnd, s.to)}}
		}
	}
	return clause{span: s}
}

// isLabel reports whether a word that could be a verb is a label here: "Type: Gift", "Leave type", ", Update."
func (g *goal) isLabel(i int) bool {
	end, label := g.words[i].phraseEnd, g.anchorAt(i)
	switch {
	case g.inLabel(i), strings.ContainsAny(g.gap(end), ":=") && g.capital(i):
		return true
	case label.of == aField && label.to < len(g.words) && g.words[label.to].plain == "for" && g.words[i].is("search"):
		return false
	case label.of == aField:
		return label.to > end || g.is(label.to, "link") || g.named(i) || joint.MatchString(g.gap(label.to))
	}
	return label.of == aButton && g.named(i) && g.punctuated(label.to)
}

// add settles a clause's verb, and keeps the clause if it asks for anything.
func (g *goal) add(c clause) {
	own := g.verbed(c.span)
	c.verb, c.verbAt = own.verb, own.verbAt
	g.findMeans(&c)
	negated := g.has(span{c.from, c.verbAt.from}, "not")
	noObject := g.firstWord(span{c.verbAt.to, c.to}, "filler", "noun", "preposition") == c.to
	switch {
	case g.start(c.span) == c.to, c.does("type") && noObject && g.has(c.span, "noun") && !g.holdsLabel(c.span, aField, aButton):
		// "Fill in the form" is said by the clauses that follow.
		return
	case negated && (c.does("click") || noObject && (g.is(c.verbAt.from, "finish") || g.anchorAt(c.verbAt.from).of == aButton)):
		// Then no button is pressed that the goal does not name.
		g.holdBack = true
		return
	}
	if last := len(g.clauses) - 1; last >= 0 && g.clauses[last].literal() && !g.startsSentence(c.from) {
		c.verbBefore = g.clauses[last].verb
	}
	sharesGesture := slices.Contains(gestures, c.verbBefore) && g.is(c.from, "and") && !c.then
	switch {
	case g.isBarePress(c) && !sharesGesture:
		c.verb, c.verbAt, c.borrowed = "click", span{}, true
	case c.verbBefore != "" && (c.verb == "" || !c.literal() && g.named(c.verbAt.from) || g.isBarePress(c)):
		// With a capital, "Order" and "Message" are labels.
		c.verb, c.verbAt, c.borrowed = c.verbBefore, span{}, true
	}
	g.clauses = append(g.clauses, c)
}

// isBarePress is true of a step that is only the name of a button or a key, or a part of a path.
func (g *goal) isBarePress(c clause) bool {
	first := g.start(c.span)
	button := g.anchorAt(first)
	oneOfSeveral := c.from > 0 || c.to < len(g.words) || g.inRemark(0)
	return button.of == aButton && oneOfSeveral && g.capital(first) && g.firstWord(span{button.to, c.to}, "filler", "noun") == c.to ||
		g.words[first].is("key") && g.named(first) && first == c.to-1 ||
		c.verb == "" && (pathBreak.MatchString(g.gap(c.from)) || pathBreak.MatchString(g.gap(c.to)))
}

// findMeans reads "confirm with Yes" and "submit using the Send button" as clicks.
func (g *goal) findMeans(c *clause) {
	at := g.firstWord(span{c.verbAt.to, c.to}, "filler", "noun")
	if c.verb != "" && g.words[c.verbAt.from].is("finish") && g.is(at, "means") && at+1 < c.to && !g.inLabel(c.verbAt.to) &&
		(c.verb != "distinct" || g.is(c.to-1, "role button")) && !g.holdsLabel(span{at, c.to}, aField) {
		c.verb, c.verbAt.to = "click", at+1
	}
}

// putInOrder moves the clauses that "before", "after" and "but first" take out of turn.
func (g *goal) putInOrder() {
	for _, c := range slices.Clone(g.clauses) {
		before, after := g.opensWith(c, "before"), g.opensWith(c, "after")
		earlier := g.opensWith(c, "earlier") || g.is(c.to-1, "earlier")
		if !before && !after && !earlier {
			continue
		}
		at := slices.Index(g.clauses, c)
		end := at + 1
		for end < len(g.clauses) && !g.startsSentence(g.clauses[end].from) && (before || !g.clauses[end].then) {
			end++
		}
		// It leads if the main clause is yet to come: "after choosing A, click Save".
		group := slices.Clone(g.clauses[at:end])
		leads := len(group) > 1 && (g.punctuated(c.from) || g.is(c.from, "and")) && g.words[c.from].plain != "but" &&
			!g.opensWith(group[1], "and", "then") || g.startsSentence(c.from) || g.words[c.from].plain == "then"
		switch {
		case before && leads:
			copy(g.clauses[at:], append(group[1:], c))
		case at > 0 && (earlier || after && !leads):
			copy(g.clauses[at-1:], append(group, g.clauses[at-1]))
		}
		// "Click Save. After saving, ..." is one press.
		at = slices.Index(g.clauses, c)
		if slices.ContainsFunc(g.clauses[max(0, at-1):min(at+2, len(g.clauses))], func(other clause) bool { return g.restates(c, other) }) {
			g.clauses = slices.Delete(g.clauses, at, at+1)
		}
	}
}

func (g *goal) opensWith(c clause, classes ...string) bool {
	return g.has(span{c.from, g.start(c.span)}, classes...)
}

// restates reports whether a clause has no word that matters beyond those of another.
func (g *goal) restates(c, other clause) bool {
	return c != other && (c.verb == other.verb || !c.literal()) && !c.any(func(i int) bool {
		saysHow := c.literal() && c.verbAt.holds(i)
		return !g.small(i) && !saysHow && !other.any(func(n int) bool { return g.words[n].root == g.words[i].root })
	})
}
