package builtin

import (
	"slices"
	"strings"

	"jev/providers/internal/values"
)

// label finds the words around tokens from to to that name field c. It
// returns no tokens if there are none, and conflict if they name something else.
func (t *turn) label(c *control, from, to int) (best fit, conflict bool) {
	n := t.tokens[from].clause
	cl := t.clauses[n]
	start := cl.from
	// "In the notes box, write …"
	if n > 0 && t.clauses[n-1].verb < 0 && t.tokens[t.clauses[n-1].from].is("into") && cl.verb >= 0 {
		start = t.clauses[n-1].from
	}
	for _, side := range [][]int{span(start, from), span(min(to, cl.to), cl.to)} {
		side = slices.DeleteFunc(side, func(i int) bool { return t.state[i] == spent && !t.isVerb(i) })
		f := t.fieldFit(c, side)
		if !f.found() {
			continue
		}
		// In "search for jobs in Leeds", the verb labels only what follows it.
		if len(f.tokens) <= 2 && t.isVerb(f.first()) && t.does(n, "search") && !t.followsVerb(from) && !t.content(f.last()) {
			continue
		}
		if len(f.missed) > 0 && slices.ContainsFunc(t.strays(f), func(s token) bool { return s.start < t.tokens[f.last()].start }) && f.cover < 0.75 {
			conflict = true
			continue
		}
		if f.score += t.nearness(f, from, to); f.score > best.score {
			best = f
		}
	}
	return best, conflict && !best.found()
}

// fieldFit matches a field's own label, its group's, its position, or failing those its attributes.
func (t *turn) fieldFit(c *control, among []int) fit {
	var f fit
	if !c.Checkable {
		f = t.identify(c, among)
	}
	if c.Field != nil {
		group := t.fit(c.Field.Group, c.group, among)
		if f.found() && group.found() && !overlaps(f.tokens, group.tokens) {
			f.tokens, f.score = slices.Concat(f.tokens, group.tokens), f.score+group.score/2
		} else if group.score *= 0.7; !f.found() {
			f = group
		}
	}
	if !f.found() {
		f = t.fit("", c.hints, slices.DeleteFunc(slices.Clone(among), func(i int) bool { return !t.content(i) }))
		f.score, f.missed = f.score*0.6, nil
	}
	// A verb of manner, or a word like "box", is no label.
	if !slices.ContainsFunc(f.tokens, func(i int) bool {
		return t.content(i) || t.tokens[i].is("=name", "=search") || !t.isVerb(i) && f.cover > 0.45
	}) {
		return fit{}
	}
	return f
}

// nearness scores what stands between a label and its value.
func (t *turn) nearness(label fit, from, to int) float64 {
	between, score := span(label.last()+1, from), 0.2
	if label.first() >= to {
		between, score = span(to, label.first()), -0.9
		if label.byRole || len(between) > 0 && t.tokens[to].is("into") || len(between) == 0 && t.tokens[from].kind(values.Number) {
			score = 0.2
		}
	}
	for _, i := range between {
		if t.tokens[i].value != nil && !t.precedesAssignment(i) {
			score -= 0.7
		} else if t.content(i) {
			score -= 0.25
		}
	}
	return score
}

// cue scores the preposition before a value, as "from" points at "Origin".
func (t *turn) cue(c *control, from int) float64 {
	i := from - 1
	for i >= 0 && t.tokens[i].is("article") {
		i--
	}
	if i < 0 || t.tokens[i].clause != t.tokens[from].clause || t.tokens[i].hard() || t.does(t.tokens[i].clause, "set") && t.tokens[i].folded == "to" {
		return 0
	}
	best, value := 0.0, t.tokens[from]
	for _, tag := range t.tokens[i].tags {
		sense, isCue := strings.CutPrefix(tag, "cue ")
		if !isCue || !c.name.has("for "+sense) && !c.alias.has("for "+sense) && !c.group.has("for "+sense) {
			continue
		}
		repeated := len(c.name) > 0 && c.name[0].folded == t.tokens[i].folded
		misfit := !repeated && !fitsCue(sense, value, c)
		switch {
		case misfit, sense == "to" && t.tokens[i].folded == "for" && value.kind(values.Date, values.Time):
		case repeated:
			best = max(best, 1.8)
		case sense == "person" && t.tokens[i].is("cue from", "cue to"), sense == "place":
			best = max(best, 1.2)
		default:
			best = max(best, 1.4)
		}
	}
	return best
}

func fitsCue(sense string, value token, c *control) bool {
	isText := value.kind(values.Quoted, values.Param)
	switch sense {
	case "party", "least", "most":
		return value.kind(values.Number)
	case "person":
		return (value.proper || isText) && !c.name.has("=email", "=phone")
	case "place":
		return value.value == nil || isText
	}
	return !value.kind(values.Number)
}
