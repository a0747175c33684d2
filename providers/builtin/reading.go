package builtin

import (
	"slices"
	"strings"

	"jev/observe"
	"jev/providers"
)

// fact is a value that the page shows under a label: in the next cell, or after a colon.
type fact struct{ label, value, evidence string }

const maxLabelWords = 5

func (t *turn) facts() []fact {
	var facts []fact
	isControl := func(text string) bool {
		return t.has(func(c *control) bool { return observe.Normalize(c.Name) == observe.Normalize(text) })
	}
	for i, line := range t.lines {
		if label, value, ok := strings.Cut(line, ": "); ok && value != "" {
			facts = append(facts, fact{label, value, line})
		} else if i+1 < len(t.lines) && !isControl(t.lines[i+1]) {
			facts = append(facts, fact{line, t.lines[i+1], line + " " + t.lines[i+1]})
		}
	}
	return slices.DeleteFunc(facts, func(f fact) bool { return len(strings.Fields(f.label)) > maxLabelWords })
}

// lookUp finds the one fact whose label the tokens spell in full.
func (t *turn) lookUp(among []int) (found fact, label fit) {
	tied := false
	for _, f := range t.facts() {
		match := t.fit(f.label, t.lex.read(f.label), among)
		switch {
		case match.cover < 0.9 || len(t.strays(match)) > 0:
		case match.score > label.score+margin:
			found, label, tied = f, match, false
		case match.score > label.score-margin && f.value != found.value:
			tied = true
		}
	}
	if tied {
		return fact{}, fit{}
	}
	return found, label
}

// copying reads a clause that points at text on the page instead of giving it.
func (t *turn) copying(c *control, n int) []move {
	cl := t.clauses[n]
	words := t.clauseWords(n)
	if !c.Editable || c.Value != "" || t.acted[n] || cl.verb < 0 || !t.does(n, "copy") && (!t.does(n, "type") || !words.has("reference")) {
		return nil
	}
	// "Copy this and paste it there" is one request.
	end := cl.to
	if t.does(n, "copy") && n+1 < len(t.clauses) && t.does(n+1, "type") {
		end = t.clauses[n+1].to
	}
	into := end
	for i := cl.verb + 1; i < end; i++ {
		if t.tokens[i].is("into") && (t.tokens[i].folded == "into" || into == end && !t.tokens[i].is("reference")) {
			into = i
		}
	}
	source, target := span(cl.verb+1, min(into, cl.to)), span(into, end)
	text, used := t.sourceText(c, source)
	if text == "" {
		return nil
	}
	place := t.identify(c, target)
	empty := t.where(func(o *control) bool { return o.Editable && o.Value == "" && !o.InChrome })
	if !place.found() && len(empty) > 1 && !words.has("both") {
		return nil
	}
	plain := slices.DeleteFunc(span(cl.verb, end), func(i int) bool { return t.content(i) && !t.isVerb(i) && !t.tokens[i].is("reference") })
	m := move{on: c, ops: t.typeOps(c, text), spends: slices.Concat(used, plain), names: place.tokens, clause: t.tokens[end-1].clause, score: 5 + place.score}
	return []move{m}
}

func (t *turn) sourceText(into *control, source []int) (text string, used []int) {
	if f, label := t.lookUp(source); label.found() && slices.ContainsFunc(label.tokens, t.content) {
		return f.value, label.tokens
	}
	holders := t.where(func(o *control) bool {
		return o.Field != nil && o.Value != "" && !o.Field.Secret && !o.Checkable && !o.isSelect()
	})
	for _, o := range holders {
		if f := t.identify(o, source); f.found() {
			return o.Value, f.tokens
		}
	}
	if slices.ContainsFunc(source, func(i int) bool { return t.content(i) && !t.tokens[i].is("reference") }) {
		return "", nil
	}
	if len(holders) == 1 {
		return holders[0].Value, nil
	}
	// "The value shown for each field"
	own := slices.DeleteFunc(t.facts(), func(f fact) bool { return observe.Normalize(f.label) != observe.Normalize(into.Name) })
	if len(own) == 1 {
		return own[0].value, nil
	}
	plain := slices.DeleteFunc(slices.Clone(t.lines), func(line string) bool {
		return t.has(func(c *control) bool { return c.Name == line && !c.NameGuessed })
	})
	if len(plain) == 1 {
		return plain[0], nil
	}
	return "", nil
}

// answerQuestion answers a goal that only asks for a labelled value on this page.
func (t *turn) answerQuestion() []move {
	if len(t.clauses) == 0 {
		return giveUp("the goal has no words")
	}
	n := t.lastRequest()
	sentence := t.clauses[n].head == n && !t.tokens[t.clauses[n].from].is("and")
	if (!sentence || !t.clauseWords(n).opens("question")) && t.request.Schema == nil {
		return nil
	}
	f, label := t.lookUp(t.available(n, seen))
	asking := slices.DeleteFunc(t.available(n, seen), func(i int) bool { return !t.tokens[i].is("question") })
	read := t.supposing(move{kind: press, spends: slices.Concat(label.tokens, asking), clause: n})
	if !label.found() || t.request.Schema != nil || !read.settled(len(t.clauses)) {
		return giveUp("answering this question needs a model")
	}
	return []move{{kind: end, ending: providers.Done, answer: &providers.Answer{Text: f.value, Evidence: f.evidence}}}
}
