package builtin

import (
	"strings"

	"jev/internal/text/lazy"
)

var (
	sentenceBreak = lazy.Compile(`[.!?;]["'”’)]*\s|[\n。；]|\s\|\s`)
	commaBreak    = lazy.Compile(`,["'”’]?\s|[，、—]|\s(?:--?|–)\s`)
	pathBreak     = lazy.Compile(`[>→›]|\s[/»]\s`)
	// joint stands between a field's label and its value.
	joint = lazy.Compile(`[:=>→?]|\s[-–—]\s`)
)

// cut parts the goal at its punctuation and its conjunctions, but never inside a label or a value.
func (g *goal) cut() []clause {
	var all []clause
	current := clause{}
	for i := 1; i < len(g.words); i++ {
		sofar := g.verbed(span{current.from, i})
		if g.splitsValue(i) || g.inLabel(i) || !g.endsClause(sofar) {
			continue
		}
		if g.start(sofar.span) < i {
			current.to = i
			all, current = append(all, current), clause{span: span{from: i}}
		}
		current.then = current.then || g.saysThen(i) || pathBreak.MatchString(g.gap(i))
	}
	current.to = len(g.words)
	return append(all, current)
}

func (g *goal) saysThen(i int) bool {
	return g.is(i, "then") && g.words[i-1].phraseEnd == i || g.words[i].plain == "then"
}

// endsClause reports whether the word after c starts another clause.
func (g *goal) endsClause(c clause) bool {
	i := c.to
	gap, bracket, next := g.gap(i), g.bracketAt(i), g.anchorAt(i)
	acts := g.is(i, mannerVerbs...) && next.of != aField
	switch {
	case bracket.from < i && i < bracket.to && !g.verbed(bracket).literal() && g.anchorAt(bracket.from).of != aField:
		return false
	case g.saysThen(i):
		return true
	case g.awaitsValue(c) && joint.MatchString(gap) && !strings.Contains(gap, "\n") && !g.is(i, "and"):
		// What follows is the value, unless it is "Size > Save" or "Name: type Ada".
		object := g.words[i].phraseEnd
		return next.of == aButton && pathBreak.MatchString(gap) || acts && (g.named(object) || g.valueAt(object) != nil)
	case sentenceBreak.MatchString(gap), bracket.from == i && (g.verbed(bracket).literal() || g.has(bracket, "stays")):
		return true
	case pathBreak.MatchString(gap):
		return g.endsPathPart(c, acts)
	case g.is(i, "not") && g.is(i+1, "finish"):
		return !g.is(i-1, "filler")
	case g.text[g.words[i].start] == '&':
		return g.is(i+1, mannerVerbs...) || !c.does("type") && g.closed(i-1) && (g.valueAt(i+1) != nil || g.anchorAt(i+1).of != 0)
	case strings.Contains(gap, ": "):
		return acts || c.verb != "" && (next.of == aField || g.anchorAt(i-1).of >= aButton)
	case !commaBreak.MatchString(gap) && (!g.is(i, "and") || g.words[i-1].phraseEnd > i):
		return acts && g.endsUnmarked(c)
	case c.does("type") && c.verbAt.to < i && !g.has(span{c.verbAt.to, i}, "into", "link") && !g.closed(i-1) && !g.holdsLabel(c.span, aField):
		// The text of "type salt, pepper and oil into Notes" goes on.
		return acts || g.is(i+1, mannerVerbs...) || !g.has(span{i, len(g.words)}, "into")
	}
	// "Under Billing, set ..." says where the next verb acts.
	after := g.firstWord(span{i, len(g.words) - 1}, "filler")
	leadsIn := g.words[after].is(mannerVerbs...) || g.anchorAt(after).of == aField && !g.holdsLabel(c.span, aField, anOption)
	return c.verb != "" || !g.is(g.start(c.span), "place") || !leadsIn
}

// awaitsValue reports whether a clause ends in a field's label and has given no value for it.
func (g *goal) awaitsValue(c clause) bool {
	label := g.anchorAt(c.to - 1)
	return label.of == aField && !c.does(gestures...) && !c.does("tick", "untick") &&
		!g.has(span{max(g.start(c.span), c.verbAt.to) + 1, label.from}, "into")
}

// endsPathPart reports whether an arrow or a slash after c leads to the next step. In a text it does not.
func (g *goal) endsPathPart(c clause, acts bool) bool {
	// "Click Export under File > Share" names the way last.
	if menu := g.anchorAt(c.to - 1); menu.of == aButton && c.literal() && menu.from > c.verbAt.to+1 && g.is(menu.from-1, "into") {
		return false
	}
	inText := c.does("type", "set") || !c.literal() && g.holdsLabel(c.span, aField)
	return acts || g.anchorAt(c.to).of == aButton || g.anchorAt(c.to).of == aField && !c.does("type") || !inText
}

// endsUnmarked reports whether a verb starts a clause with no punctuation: "tick A click Save", "once it loads click Go".
func (g *goal) endsUnmarked(c clause) bool {
	i := c.to
	if g.is(i-1, "arrival") && g.has(c.span, "after") {
		return true
	}
	complete := c.literal() && i > c.verbAt.to && g.closed(i-1) && (g.anchorAt(i-1).of == aField || !c.does("type", "set"))
	return complete && g.is(i, "click", "tick", "untick", "choose", "type") && !g.is(i, "noun", "link")
}

// bracketAt returns the words in the brackets around a word, unless those are part of a label or a value.
func (g *goal) bracketAt(i int) span {
	for from := i; from > 0 && (from == i || !strings.Contains(g.gap(from+1), ")")); from-- {
		if strings.Contains(g.gap(from), "(") && !g.inLabel(from) && !g.splitsValue(from) {
			to := i + 1
			for to < len(g.words) && !strings.Contains(g.gap(to), ")") {
				to++
			}
			return span{from, to}
		}
	}
	return span{}
}
