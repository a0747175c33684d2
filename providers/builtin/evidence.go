package builtin

import (
	"slices"
	"strings"

	"jev/providers/internal/values"
)

// evidence sums the reasons to think that v is meant for c.
func (t *turn) evidence(c *control, v values.Value, from, to int, label fit) float64 {
	first := t.tokens[from]
	cue, labelled := t.cue(c, from), label.score
	byName := nameFit(t.lex.read(camelHump.ReplaceAllString(v.Name, "$1 $2")), c)
	if first.end == 0 {
		return byName
	}
	if !first.hard() {
		asText, byLabel := t.readsAsText(from, to, label, cue > 0)
		if !asText {
			return 0
		}
		labelled, cue = (labelled-0.3)*float64(btoi(byLabel)), cue*0.8
	}
	// A search box takes anything, so it needs to be asked for.
	asked := t.does(first.clause, "search", "type") || cue > 0 || label.cover >= 0.75 && !t.does(first.clause, "act", "distinct")
	if c.isSearch() && !asked {
		return 0
	}
	total := max(0, labelled) + cue + byName + t.shapeFit(c, v, from, to) + t.roleBonus(c, first.clause)
	if first.kind(values.Number) && c.name.has("=adults") {
		total += 2 * margin
	}
	return total + float64(btoi(t.onlyField(c, from, to) || t.onlyFieldThere(c, from)))
}

// readsAsText reports whether the sentence points at plain words as a value, and whether it does so through the label.
func (t *turn) readsAsText(from, to int, label fit, cued bool) (asText, byLabel bool) {
	words, n := t.words(from, to), t.tokens[from].clause
	labelFollows := label.found() && label.first() == to
	// "Enter the total" describes a value and does not give it.
	describes := t.at(from-1).is("article") && !t.does(n, "search") && !labelFollows || words.has("reference")
	switch {
	case describes, len(words) == 1 && words.opens("off", "on"):
		return false, false
	case t.introduced(from), t.followsVerb(from) && slices.ContainsFunc(span(from, to), t.wanting):
		return true, true
	case !slices.ContainsFunc(span(from, to), func(i int) bool { return t.content(i) && !t.vocabulary.mentions(t.tokens[i].word) }):
		return false, false
	case label.cover > 0.45 && (labelFollows || label.last() == from-1 && !t.isVerb(from-1)):
		return true, true
	}
	labelsValue := t.at(to).value != nil && t.at(to).chunk == t.tokens[from].chunk
	return cued && !labelsValue, false
}

// nameFit scores the name of a param or secret against a field.
func nameFit(name phrase, c *control) float64 {
	hits := 0
	for _, w := range name {
		if c.name.mentions(w) || c.hints.mentions(w) || w.is("=password") && c.fieldType() == "password" {
			hits++
		}
	}
	return 2 * float64(hits) / float64(max(1, len(name), len(c.name)/2))
}

// shapeFit scores what a value looks like against what a field is for.
func (t *turn) shapeFit(c *control, v values.Value, from, to int) float64 {
	kind := v.Kind
	if kind == values.Quoted || kind == values.Param {
		if inner := values.Find(v.Text, nil, nil); len(inner) > 0 && inner[0].Text == v.Text {
			kind = inner[0].Kind
		}
	}
	return max(kindFit(c, kind, v.Text, t.tokens[from].gap), t.textFit(c, kind, from, to))
}

func kindFit(c *control, kind values.Kind, text, gap string) float64 {
	sure, likely := c.Role == "file" || c.fieldType() == "datetime-local" || c.fieldType() == "color", false
	switch kind {
	case values.Email:
		sure, likely = sure || c.isFor("=email"), c.isFor("=username")
	case values.Phone:
		sure = sure || c.isFor("=phone")
	case values.URL:
		sure = sure || c.isFor("=url")
	case values.Date:
		sure = sure || c.isFor("=date") || c.fieldType() == "month"
	case values.Time:
		sure = sure || c.isFor("=time")
	case values.Secret:
		sure = sure || c.fieldType() == "password"
	case values.Code:
		likely = c.isFor("=code")
	case values.Number:
		likely = c.isFor("=postcode") && len(text) == 5 || c.isFor("=phone") && len(text) > 6 ||
			c.isFor("=quantity") && len(text) < 4 || c.isFor("=amount") && strings.ContainsAny(gap, "$€£")
	}
	return max(1.5*float64(btoi(sure)), float64(btoi(likely)))
}

// textFit tells messages, titles, streets and people by their wording.
func (t *turn) textFit(c *control, kind values.Kind, from, to int) float64 {
	before, first, last := t.at(from-1), t.tokens[from], t.tokens[to-1]
	isStreet := kind == values.Span && last.proper && (first.kind(values.Number) || last.is("thoroughfare"))
	isTitle := (kind == values.Span || kind == values.Quoted) && t.followsVerb(from) && t.does(first.clause, "=add")
	isPerson := to-from == 2 && first.proper && last.proper && t.state[from] == open && !t.assigned(from) &&
		(!before.is("preposition") || before.is("cue person"))
	switch {
	case before.is("=message") && c.multiline(), before.is("dictation") && (c.multiline() || c.name.has("=message")), before.is("naming") && c.name.has("=title", "=name"):
		return 1.5
	case isStreet && c.isFor("=street") && !c.isFor("=email"):
		return 1.3
	case isTitle && c.name.has("=title") && c.Value == "", kind == values.Quoted && c.multiline() && len(first.parts) > 2:
		return 1
	case isPerson && c.name.has("=name", "for person") && c.Value == "":
		return enoughEvidence
	}
	return 0
}

// suits rules out what a field's label says that it cannot hold.
func suits(c *control, v values.Value) bool {
	switch {
	case v.Kind == values.Secret || c.multiline() || c.isSearch() || c.name.has("=username"):
		return true
	case c.fieldType() == "tel" || len(c.name) <= 2 && c.name.has("=phone", "=postcode"):
		return strings.ContainsAny(v.Text, "0123456789")
	}
	return len(c.name) > 2 || !c.name.opens("=email") || c.name.has("prose") || strings.Contains(v.Text, "@")
}

// onlyField reports whether the goal gives text with no label, and there is just one place for it.
func (t *turn) onlyField(c *control, from, to int) bool {
	n := t.tokens[from].clause
	if !t.unlabelled(from) || t.pointsElsewhere(c, from, to) || c.InChrome && !c.isSearch() {
		return false
	}
	fields := narrow(t.where(func(o *control) bool { return o.takesText() && t.original(o) == nil && !t.filled(o) }),
		func(o *control) bool { return o.isSearch() == t.does(n, "search") },
		func(o *control) bool { return !o.InChrome },
		func(o *control) bool { return o.Value == "" },
	)
	all := t.clauseWords(n).has("both") && t.roleBonus(c, n) > 0
	return slices.Contains(fields, c) && (len(fields) == 1 || all)
}

// unlabelled reports a value that its verb alone introduces.
func (t *turn) unlabelled(i int) bool {
	tok, n := t.tokens[i], t.tokens[i].clause
	isCount := tok.kind(values.Number) && len(tok.text) <= 5
	isObject := tok.kind(values.Quoted, values.Code, values.Number, values.Date) && t.does(n, "type", "act") && !t.does(n, "=save") && !t.introduced(i)
	return isObject || t.followsVerb(i) || t.at(i-1).is("naming", "dictation", "starts") || t.does(n, "search") && tok.hard() && !isCount
}

// pointsElsewhere reports words around a value that name a place other than c.
func (t *turn) pointsElsewhere(c *control, from, to int) bool {
	n := t.tokens[from].clause
	cued := !t.followsVerb(from) && t.has(func(o *control) bool { return o != c && o.Field != nil && t.cue(o, from) > 0 })
	// "a folder named X" is for the New folder button.
	forButton := from > 1 && t.tokens[from-1].is("naming") && t.namesControl(from-2, c) &&
		c.Form == 0 && c.Name != "" && !c.name.has("=name", "=title") && !c.name.mentions(t.tokens[from-2].word)
	// "type it into the coupon field"
	labelled := t.at(to).is("into") && t.does(n, "type") && slices.ContainsFunc(span(to, t.clauses[n].to), func(i int) bool {
		return t.wanting(i) && !t.tokens[i].is("upper", "lower")
	})
	return cued || forButton || labelled
}

// onlyFieldThere reports whether the goal names a row or section, as in "kitchen 21", whose one field is c.
func (t *turn) onlyFieldThere(c *control, from int) bool {
	if c.Context == "" || !t.assigned(from) && !t.tokens[from].kind(values.Number) {
		return false
	}
	n := t.tokens[from].clause
	place, _ := t.context(c, n, []int{from})
	unexplained := slices.ContainsFunc(span(t.clauses[n].from, from), func(i int) bool { return t.content(i) && !t.isVerb(i) && !slices.Contains(place, i) })
	return len(place) > 0 && t.tokens[place[0]].clause == n && !unexplained && len(t.where(func(o *control) bool {
		return o.takesText() && o.Context == c.Context
	})) == 1
}
