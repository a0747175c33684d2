package builtin

import (
	"slices"
	"strings"

	"jev/observe"
	"jev/providers/internal/values"
)

// fit is how well some tokens of one clause spell a name on the page.
type fit struct {
	tokens []int
	// score grows with the tokens matched; cover is the share of the name that they make up.
	score, cover float64
	// missed are the name's own words that the goal does not have.
	missed phrase
	// byRole is set when a kind of control matched instead of a name.
	byRole bool
}

func (f fit) found() bool { return len(f.tokens) > 0 }
func (f fit) first() int  { return slices.Min(f.tokens) }
func (f fit) last() int   { return slices.Max(f.tokens) }

// fit matches a name against the tokens among, which ascend.
func (t *turn) fit(text string, name phrase, among []int) fit {
	var f fit
	if len(name) == 0 {
		return f
	}
	hits := make([]float64, len(name))
	owner := make([]int, len(name))
	for _, i := range among {
		if t.tokens[i].glue() {
			continue
		}
		from, to, likeness := t.locate(i, text, name, hits)
		if likeness == 0 {
			continue
		}
		for k := from; k < to; k++ {
			hits[k], owner[k] = max(hits[k], likeness), i
		}
		f.tokens = append(f.tokens, i)
		f.score += likeness * t.weight(i)
	}
	if !f.found() {
		return f
	}
	t.extend(&f, name, hits, owner)
	t.measure(&f, name, hits)
	if t.contradicts(name, hits, owner) {
		return fit{}
	}
	if said := t.quote(f.first(), f.last()+1); said == strings.TrimSpace(text) {
		f.score += 0.3
	} else if len(f.tokens) > 1 && observe.ContainsWords(observe.Fold(text), observe.Fold(said)) {
		f.score += 0.1
	}
	return f
}

func (t *turn) weight(i int) float64 {
	if t.content(i) {
		return 1
	}
	return 0.4
}

// locate finds the words of name that token i stands for.
func (t *turn) locate(i int, text string, name phrase, hits []float64) (from, to int, likeness float64) {
	tok := t.tokens[i]
	if tok.value != nil {
		return locateValue(tok, text, name)
	}
	for k, w := range name {
		like := tok.likeness(w)
		// A word is matched twice only by the two halves of a synonym, as "zip" is by "postal code".
		half := like < 1 && i > 0 && t.tokens[i-1].likeness(w) > 0 && hits[k] < 1
		if like > likeness && (hits[k] < like || half) && (!w.grammar() || like == 1 && tok.folded == w.folded || like < 1) {
			from, to, likeness = k, k+1, like
		}
	}
	for likeness > 0 && likeness < 1 && to < len(name) && tok.likeness(name[to]) > 0 {
		to++
	}
	return from, to, likeness
}

func locateValue(tok token, text string, name phrase) (from, to int, likeness float64) {
	if tok.kind(values.Secret) || len(tok.parts) == 0 {
		return 0, 0, 0
	}
	if tok.value.Means(text) {
		return 0, len(name), 1
	}
	for k := range name {
		end := k + len(tok.parts)
		if end <= len(name) && slices.EqualFunc(tok.parts, name[k:end], func(a, b word) bool { return a.folded == b.folded }) &&
			(tok.folded == "one" || !continuesCode(name, k, end)) {
			return k, end, 1
		}
		for end := k + 1; name[k].numeric() && end <= min(len(name), k+2); end++ {
			if tok.kind(values.Number, values.Time) && name[end-1].end <= len(text) && tok.value.Means(text[name[k].start:name[end-1].end]) && !continuesCode(name, k, end) {
				return k, end, 1
			}
		}
	}
	if tok.kind(values.Quoted) && len(name) == 1 && len(tok.parts) == 1 && tok.parts[0].is("=close") && name[0].is("=close") {
		return 0, 1, 0.7
	}
	return 0, 0, 0
}

// continuesCode tells "20" from "20-1" and ann@x.org from jo.ann@x.org.
func continuesCode(name phrase, from, to int) bool {
	joins := func(gap string) bool { return len(gap) == 1 && strings.Contains("-./_@", gap) }
	return to < len(name) && joins(name[to].gap) || from > 0 && joins(name[from].gap) && (name[from-1].numeric() || !name[from].numeric())
}

// extend takes in the small words that both sides have next to a match, even across a comma.
func (t *turn) extend(f *fit, name phrase, hits []float64, owner []int) {
	take := func(k, i int) {
		if k < 0 || k >= len(name) || i < 0 || i >= len(t.tokens) || hits[k] > 0 || slices.Contains(f.tokens, i) || t.state[i] == spent {
			return
		}
		tok := t.tokens[i]
		if tok.stem == name[k].stem && (tok.glue() || tok.clause > t.tokens[f.first()].clause) || tok.glue() && tok.likeness(name[k]) > 0 {
			hits[k], owner[k] = 1, i
			f.tokens = append(f.tokens, i)
			f.score += t.weight(i) - 0.2
		}
	}
	for k := range name {
		if hits[k] > 0 {
			take(k+1, owner[k]+1)
			take(k-1, owner[k]-1)
		}
	}
	// The rest of a synonym of several words, such as the "in" of "log in".
	for _, i := range f.tokens {
		for next := i + 1; next < len(t.tokens) && t.tokens[next].glue() && t.tokens[next].likeness(t.tokens[i].word) > 0; next++ {
			if !slices.Contains(f.tokens, next) {
				f.tokens = append(f.tokens, next)
			}
		}
	}
}

func (t *turn) measure(f *fit, name phrase, hits []float64) {
	var got, total float64
	bracketed := false
	for k, w := range name {
		bracketed = k > 0 && strings.ContainsAny(w.gap, "([—–·|") || bracketed && !strings.ContainsAny(w.gap, ")]")
		weight, initial := 1.0, k > 0 && len(w.text) == 1 && w.capital()
		switch {
		case hits[k] > 0 && !w.grammar():
		case w.grammar() && !initial:
			weight = 0.05
		case bracketed || w.is("generic") || strings.ContainsAny(w.gap, "$€£"):
			weight = 0.15
		default:
			if hits[k] == 0 {
				f.missed = append(f.missed, w)
			}
		}
		total += weight
		if hits[k] > 0 {
			got += weight
		}
	}
	f.cover = got / total
	f.score += f.cover
}

// contradicts reports a name that says something else: the opposite, another number, or a longer proper name.
func (t *turn) contradicts(name phrase, hits []float64, owner []int) bool {
	for k, w := range name {
		if hits[k] > 0 {
			continue
		}
		for _, side := range []int{-1, 1} {
			if k+side < 0 || k+side >= len(name) || hits[k+side] == 0 {
				continue
			}
			i := owner[k+side] - side
			if i < 0 || i >= len(t.tokens) {
				continue
			}
			otherNumber := side < 0 && w.numeric() && w.gap == " " && t.tokens[i].kind(values.Number, values.Code) && t.tokens[i].chunk == t.tokens[i-1].chunk
			if otherNumber || slices.Contains(t.lex.opposites[w.folded], t.tokens[i].folded) {
				return true
			}
		}
		if k > 0 && hits[k-1] > 0 && t.endsFullName(owner[k-1]) && runsOn(w) {
			return true
		}
	}
	return false
}

func runsOn(next word) bool {
	return next.gap == "-" || next.gap == " " && next.capital() && !next.is("generic")
}

// endsFullName reports whether token i ends a name that is given in full: quoted, or of several words.
func (t *turn) endsFullName(i int) bool {
	from, to := t.properRun(i)
	return t.tokens[i].kind(values.Quoted, values.Param) || to == i+1 && to-from > 1
}

// properRun is the run of capitalised words around token i, or i alone.
func (t *turn) properRun(i int) (from, to int) {
	joined := func(k int) bool {
		return k > 0 && k < len(t.tokens) && t.tokens[k].proper && t.tokens[k-1].proper &&
			(t.tokens[k].gap == " " || t.tokens[k].gap == "-") && !strings.HasSuffix(t.tokens[k-1].folded, "'s")
	}
	from, to = i, i+1
	for joined(from) {
		from--
	}
	for joined(to) {
		to++
	}
	return from, to
}

// bestFit tries a control's name and its alias.
func (t *turn) bestFit(c *control, among []int) fit {
	byName, byAlias := t.fit(c.Name, c.name, among), t.fit(c.Alias, c.alias, among)
	if byAlias.score > byName.score+0.2 {
		return byAlias
	}
	return byName
}

// strays returns the words that stand right beside a match and that nothing on the page explains.
func (t *turn) strays(f fit) []token {
	if !f.found() {
		return nil
	}
	var found []token
	after := f.last() + 1
	if after < len(t.tokens) && t.tokens[after].is("article") {
		after++
	}
	for i := max(0, f.first()-1); i <= min(len(t.tokens)-1, after); i++ {
		tok := t.tokens[i]
		beside := tok.chunk == t.tokens[f.first()].chunk || tok.chunk == t.tokens[f.last()].chunk
		unexplained := tok.is("degree") && i < f.first() || !t.vocabulary.mentions(tok.word)
		if beside && unexplained && !slices.Contains(f.tokens, i) && t.loose(i) && tok.ordinal() == 0 && !strings.HasSuffix(tok.folded, "'s") {
			found = append(found, tok)
		}
	}
	return found
}

// loose reports a word that means something and has no part to play yet.
func (t *turn) loose(i int) bool {
	return t.content(i) && !t.isVerb(i) && t.state[i] == open && t.tokens[i].value == nil && !t.tokens[i].is("off", "only")
}

// appearsIn tells how surely text holds token i, with the rest of the name that it is part of.
func (t *turn) appearsIn(i int, text phrase) float64 {
	tok := t.tokens[i]
	if len(text) == 0 {
		return 0
	}
	from, to := t.properRun(i)
	at, end := -1, 0
	if tok.value != nil {
		if k, kEnd, likeness := locateValue(tok, text.spelling(), text); likeness == 1 {
			at, end = k, kEnd
		}
	}
	for k := 0; tok.value == nil && at < 0 && k+to-from <= len(text); k++ {
		if slices.EqualFunc(t.tokens[from:to], text[k:k+to-from], func(a token, b word) bool { return a.stem == b.stem }) {
			at, end = k, k+to-from
		}
	}
	switch {
	case at < 0 && !tok.hard() && text.mentions(tok.word):
		return 0.5
	case at < 0, end < len(text) && runsOn(text[end]) && t.endsFullName(to-1):
		return 0
	}
	// Of two rows that hold the words, one is meant only if it says nothing besides.
	return 1.1 + 0.2*float64(btoi(t.unsaid(text) == 0))
}

// unsaid counts the words of text that the goal lacks.
func (t *turn) unsaid(text phrase) int {
	n := 0
	for _, w := range text {
		if !slices.ContainsFunc(t.tokens, func(tok token) bool { return tok.stem == w.stem || tok.parts.mentions(w) }) {
			n++
		}
	}
	return n
}

func (p phrase) spelling() string {
	var text strings.Builder
	for _, w := range p {
		text.WriteString(w.gap + w.text)
	}
	return text.String()
}

func (t *turn) appearsInAny(i int, texts []phrase) float64 {
	best := 0.0
	for _, text := range texts {
		best = max(best, t.appearsIn(i, text))
	}
	return best
}

// context finds the tokens that c's row, card or section accounts for.
func (t *turn) context(c *control, n int, taken []int) (tokens []int, score float64) {
	around := t.around(c)
	for i, tok := range t.tokens {
		if !t.content(i) || slices.Contains(taken, i) || t.isVerb(i) || t.assigned(i) && t.does(tok.clause, "set") || t.clauses[tok.clause].stage > t.clauses[n].stage {
			continue
		}
		sure := t.appearsInAny(i, around.labels)
		if around.listed {
			sure = max(sure, t.appearsInAny(i, around.own))
		}
		switch {
		case sure == 0, sure < 1 && (tok.clause != n || t.namesChoice(i)):
			continue
		case tok.clause != n && t.state[i] == spent:
			sure *= 0.3
		case tok.clause != n:
			sure *= 0.5
		}
		score += sure
		// A later clause will need its words for itself.
		if tok.clause <= n || t.clauses[tok.clause].verb < 0 && !t.tokens[t.clauses[tok.clause].from].is("and") {
			tokens = append(tokens, i)
		}
	}
	return tokens, score
}

// roleBonus rewards a control of the kind that clause n names.
func (t *turn) roleBonus(c *control, n int) float64 {
	if slices.ContainsFunc(t.clauseWords(n), func(w word) bool { return isRoleNoun(w) && c.hasRole(w) }) {
		return 0.2
	}
	return 0
}

func (t *turn) onPage(i int) bool {
	return t.once(question{"page", i}, func() bool { return t.appearsInAny(i, t.wording()) > 0 })
}

// namesControl reports a word that is on some other control, and so may be asking for that one.
func (t *turn) namesControl(i int, but *control) bool {
	return t.has(func(c *control) bool {
		return c != but && !c.InChrome && c.Role != "region" && c.name.mentions(t.tokens[i].word)
	})
}
