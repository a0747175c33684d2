package builtin

import (
	"slices"

	"jev/internal/text/lazy"
)

// A remark explains a step and asks for nothing: a reason, a purpose, a description in brackets. It is known by
// its grammar, so its words need no place on the page. It never picks a control, but it may veto one (heed.go).

var (
	reason = lazy.Compile(`^(?:because|cos|in order|(?:so|since) (?:that|the|my|our|nobody)|(?:so|since|as) (?:i|we|it|they|s?he))\b`)
	// ifNeeded is the condition that setting a field meets by itself.
	ifNeeded = lazy.Compile(`^(?:if|unless) (?:needed|necessary|(?:it|they)\S*(?: (?:is|are)\S*)?(?: not)?(?: \w+)? (?:already|yet)(?: \w+)?)$`)
)

func (g *goal) inRemark(i int) bool {
	return slices.ContainsFunc(g.remarks, func(s span) bool { return s.holds(i) })
}

// withRemarks finds the remarks, and joins each clause that is nothing else to the step that it is about.
func (g *goal) withRemarks(cut []clause) []clause {
	var kept []clause
	for n := 0; n < len(cut); n++ {
		c, last, more := cut[n], len(kept)-1, n+1 < len(cut)
		switch spared := g.spared(cut[n:]); {
		case spared > 0:
			n += spared - 1
		case g.waits(c.span):
			if more {
				cut[n+1].then = true
			}
		case last < 0 && more && g.introduces(c.span, cut[n+1:]):
			g.remarks, cut[n+1].from = append(g.remarks, c.span), c.from
		case last >= 0 && kept[last].to == c.from && g.goesOn(g.verbed(kept[last].span), c):
			kept[last].to = c.to
			g.findRemarks(kept[last].span)
		default:
			g.findRemarks(c.span)
			kept = append(kept, c)
		}
	}
	return kept
}

// spared counts the clauses of "leave A and B alone" or "don't touch A and B", which ask for nothing.
func (g *goal) spared(cut []clause) int {
	first := g.firstWord(cut[0].span, "filler", "and", "then", "not")
	object := span{first + 1, cut[0].to}
	forbids := g.is(first, "touch") && g.has(span{cut[0].from, first}, "not") && !g.has(object, "link", "condition") ||
		g.is(first, "skip") && g.anchorAt(g.start(object)).of == aField
	// In "Notes can stay empty", one label or a few plain words must be all that comes first.
	subject := max(g.anchorAt(first).to, g.firstWord(span{first, cut[0].to}, "the rest", "filler"))
	stays := g.is(g.firstWord(span{subject, cut[0].to}, "modal", "can"), "stays") || g.is(subject-1, "stays")
	for n, c := range cut {
		if n > 0 && (c.then || g.startsSentence(c.from) || g.verbed(c.span).literal()) {
			break
		}
		switch label := g.anchorAt(g.start(c.span)); {
		case forbids && n > 0 && (label.of != aField || label.to < c.to):
			return n
		case forbids && (n+1 == len(cut) || g.anchorAt(g.start(cut[n+1].span)).of != aField || cut[n+1].then || g.startsSentence(c.to)):
			return n + 1
		case (g.is(first, "keep") || stays) && g.is(c.to-1, "untouched") && !g.has(span{first, c.to - 1}, "on", "off", "link"):
			return n + 1
		}
	}
	return 0
}

// waits reports whether some words only say to scroll, or that the page moves on, which every op waits for by itself.
func (g *goal) waits(s span) bool {
	first := g.start(s)
	if g.firstWord(s, "after", "settled", "filler", "preposition", "and", "then") == s.to {
		return g.has(s, "after") || g.has(s, "means") && g.has(s, "settled")
	}
	announces := (g.is(first, "after") || g.has(span{s.from, first + 1}, "subject")) && !g.verbed(s).literal()
	arrives := g.has(s, "arrival") && (announces || g.is(first, "wait"))
	if !arrives && !g.is(first, "wait") || g.has(s, "not", "condition") {
		return false
	}
	// Only what arrives may be unknown: "once the dashboard loads", but not "wait for approval".
	arrived := !arrives
	return !span{first, s.to}.any(func(i int) bool {
		arrived = arrived || g.is(i, "arrival")
		known := g.small(i) || g.is(i, "arrival", "wait", "after", "finish", "position") || g.anchorAt(i).of >= aButton
		return !known && (arrived || g.named(i) || g.valueAt(i) != nil)
	})
}

// introduces reports whether a goal's first words are the background or the gist of the literal steps that follow.
func (g *goal) introduces(s span, steps []clause) bool {
	first, next := g.start(s), steps[0].from
	stepsFollow := g.verbed(steps[0].span).literal() || g.capital(next) && (g.anchorAt(next).of == aField || g.anchorAt(next).to == steps[0].to)
	isStep := g.is(next, "and") || g.words[next].plain == "then" || pathBreak.MatchString(g.gap(next))
	related := s.any(func(i int) bool { return !g.small(i) && !g.is(i, "not") && g.saidElsewhere(i, s) })
	sets := s.any(func(i int) bool { return g.holdsLabel(span{i, i + 1}, aField, anOption) && !g.saidElsewhere(i, s) })
	if first == s.to || !stepsFollow || isStep || sets || g.has(s, "condition") || g.is(first, "after") || g.has(s, "not") && !related {
		return false
	}
	// What is wished for takes a press, which the steps must hold.
	last := steps[len(steps)-1]
	clicks := g.has(span{next, last.to}, "click") || g.anchorAt(g.start(last.span)).of == aButton
	speaks := g.has(span{s.from, first + 1}, "speaker")
	switch hasVerb := g.verbed(s).verb != ""; {
	case g.isGist(s):
		return clicks
	case g.has(s, "wish"):
		return speaks && related && (clicks || !hasVerb)
	case hasVerb:
		return false
	}
	return speaks || related && g.has(s, "copula")
}

// isGist is true of "To add a hook, ...", of "Add a hook: ...", and of "Add a hook." where a later step says the same.
func (g *goal) isGist(s span) bool {
	first, c := g.start(s), g.verbed(s)
	unrepeated := func(i int) bool { return !g.small(i) && !g.saidElsewhere(i, s) }
	switch {
	case s.any(func(i int) bool { return g.named(i) && unrepeated(i) }):
		return false
	case g.words[first].plain == "to":
		return g.is(first+1, "purpose", "set", "ask", "distinct", "finish") && !g.is(first-1, "wish")
	case g.gap(s.to) != "" && g.gap(s.to)[0] == ':':
		return (c.verb != "" || g.has(span{s.from, first + 1}, "subject")) && !g.is(first, "place", "locate") && !s.any(func(i int) bool {
			return c.literal() && (g.named(i) || g.anchorAt(i).of != 0)
		})
	}
	return (c.does(effectVerbs...) || g.is(first, "records")) && g.startsSentence(s.to) && g.anchorAt(first).to != s.to && !s.any(unrepeated)
}

// goesOn reports whether a clause only adds to the step before: ", the one next to Ann", ", not Cancel", ", so it is saved".
func (g *goal) goesOn(step, c clause) bool {
	first, at := g.firstWord(c.span, "and"), g.start(c.span)
	if c.then || at == c.to || g.verbed(c.span).literal() {
		return false
	}
	qualifies := g.is(at, "place") || g.words[at].plain == "one" || g.is(at, "preposition") && c.to == len(g.words)
	isPlace := qualifies && !g.holdsLabel(c.span, aField) && !g.is(c.from, "and")
	lacksPlace := step.does(gestures...) && !g.has(span{step.verbAt.to + 1, step.to}, "place")
	step.to = c.to
	return isPlace && lacksPlace && !g.startsSentence(c.from) || g.remarkAt(step, first).to > 0
}

func (g *goal) findRemarks(s span) {
	c := g.verbed(s)
	for i := g.start(s) + 1; i < s.to; i++ {
		if g.is(i, "means") && g.saysHow(c, i+1) {
			g.remarks = append(g.remarks, span{s.from, i + 1})
			c = g.verbed(s)
		} else if remark := g.remarkAt(c, i); remark.to > 0 && !g.inRemark(i) {
			g.remarks = append(g.remarks, remark)
		}
	}
}

// saysHow reports whether the step itself starts at i, after its purpose: "save it by clicking OK", "close it with Reject".
func (g *goal) saysHow(c clause, i int) bool {
	if c.does("type") || g.has(c.span, "not", "condition") {
		return false
	}
	button := g.anchorAt(g.firstWord(span{i, c.to}, "vague"))
	onlyButton := button.of == aButton && g.named(button.from) && g.firstWord(span{button.to, c.to}, "role button", "role link") == c.to
	return onlyButton && !c.does("set", "choose", "search", "click") && g.anchorAt(g.start(c.span)).of == 0 ||
		g.is(i, mannerVerbs...) && g.words[i].root != g.words[i].plain
}

// remarkAt returns the remark that starts at a word of a clause, or an empty span.
func (g *goal) remarkAt(c clause, i int) span {
	s, bracket, step := span{i, c.to}, g.bracketAt(i), span{max(c.verbAt.to, c.from), i}
	if bracket.from == i {
		s.to = min(s.to, bracket.to)
	}
	hasLabel := span{c.from, i}.any(func(n int) bool { return g.anchorAt(n).of != 0 && g.capital(n) })
	hasObject := c.literal() && step.any(func(n int) bool { return !g.small(n) }) && (!c.does("type") || g.has(step, "into", "link"))
	if !hasLabel && !hasObject || g.named(i) || g.valueAt(i) != nil || g.anchorAt(i).of != 0 || !g.isRemark(c, s) {
		return span{}
	}
	return s
}

func (g *goal) isRemark(c clause, s span) bool {
	i, said := s.from, spelling(g.words[s.from:s.to])
	switch {
	case ifNeeded.MatchString(said):
		return !c.does("click")
	case g.is(i, "contrast"):
		// "Tick A, not B" says what B is to be.
		other := span{g.words[i].phraseEnd, s.to}
		names := other.any(func(n int) bool { return g.closed(n) || g.named(n) || g.words[n].plain == "one" })
		return names && !c.does("tick", "untick") && !g.has(other, "condition", "after") && (g.punctuated(i) || g.words[i].plain != "not")
	case g.is(i, "after"):
		return g.waits(s)
	case g.has(s, "condition", "after", "amount"):
		return false
	case reason.MatchString(said), g.words[i].plain == "which" && g.punctuated(i):
		return !g.is(i, "untouched") && !g.verbed(s).literal()
	case g.words[i].plain == "to":
		return !c.does("type", "set", "drag") && g.anchorAt(i+1).to <= i+2 && g.isPurpose(span{i + 1, s.to})
	case g.bracketAt(i).from == i:
		// "(the billing one)" says which is meant.
		return g.is(i, "subject") && !g.has(s, "wish") && g.words[s.to-1].plain != "one" && !g.is(s.to-1, "section")
	}
	return g.startsSentence(i) && g.is(i, "speaker") && s.to == len(g.words) && !g.has(s, "wish", "not") && !c.does("type", "set")
}

// isPurpose is true of "get to page 2" and "save it", and false of "change the role to admin", which holds a value.
func (g *goal) isPurpose(s span) bool {
	if g.is(s.from, "set", "type", "choose") && g.has(span{s.from + 1, s.to}, "link") {
		return false
	}
	// Any word is a verb before its object: "to lodge the claim".
	hasObject := s.to > s.from+1 && g.words[s.from].classes == nil && !g.named(s.from) && g.is(s.from+1, "vague", "pronoun")
	return hasObject || g.is(s.from, "finish", "search", "purpose") ||
		s.to > s.from+1 && g.is(s.from, slices.Concat(mannerVerbs, effectVerbs)...)
}

func (g *goal) saidElsewhere(i int, remark span) bool {
	return span{0, len(g.words)}.any(func(n int) bool { return !remark.holds(n) && g.words[n].stem == g.words[i].stem })
}
