package builtin

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"jev/providers"
	"jev/providers/internal/values"
)

// token is a word of the goal, or a value that is only ever used whole.
type token struct {
	word
	// value and parts are set for a value.
	value *values.Value
	parts phrase
	// proper marks a capital letter that no sentence start explains.
	proper bool
	// chunk counts the stretches between prepositions.
	clause, chunk int
}

// hard tokens are the ones that can never be passed over as a manner of speaking.
func (t token) hard() bool { return t.value != nil || t.proper }

func (t token) kind(kinds ...values.Kind) bool {
	return t.value != nil && slices.Contains(kinds, t.value.Kind)
}

// glue reports a word that only holds the sentence together.
func (t token) glue() bool { return !t.hard() && t.grammar() }

// clause is a stretch of tokens between commas and conjunctions.
type clause struct {
	from, to int
	// verb is the token that opens it, or -1. One without continues head.
	verb, head int
	// stage counts the "then"s before it.
	stage int
	// aside marks small talk and reasons, which may hold values but ask for nothing.
	aside bool
}

type goal struct {
	text    string
	tokens  []token
	clauses []clause
}

var (
	// mannerVerbs say how to act; the others say what is to come of it.
	mannerVerbs = []string{"click", "dblclick", "rightclick", "hover", "focus", "open", "choose", "type", "set", "search", "clear", "drag", "scroll", "copy", "upload"}
	allVerbs    = append([]string{"act", "distinct"}, mannerVerbs...)
	clauseBreak = regexp.MustCompile(`[,;!?\n>→，。；、！？]|\.(?:\s|$)|\s[-–—]\s`)
	fullStop    = regexp.MustCompile(`[.!?](?:\s|$)|[\n。]`)
	ordinalForm = regexp.MustCompile(`^(\d+)(?:st|nd|rd|th)$`)
	ordinals    = strings.Fields("first second third fourth fifth sixth seventh eighth ninth tenth")
)

func parseGoal(lex *lexicon, request providers.Request) *goal {
	g := &goal{text: request.Goal}
	params := map[string]string{}
	maps.Copy(params, request.Params)
	for _, path := range request.Files {
		params[path] = filepath.Base(path)
	}
	var atoms, unmentioned []values.Value
	for _, v := range values.Find(request.Goal, params, request.Secrets) {
		switch {
		case v.End == 0:
			unmentioned = append(unmentioned, v)
		case !slices.Contains([]values.Kind{values.DateTime, values.Name, values.Labelled, values.Span}, v.Kind):
			atoms = append(atoms, v)
		}
	}
	g.tokenize(lex, atoms)
	g.joinDictation(lex)
	g.divide()
	for _, v := range unmentioned {
		n := len(g.tokens)
		g.tokens = append(g.tokens, valueToken(lex, v))
		g.tokens[n].clause, g.tokens[n].chunk = len(g.clauses), -n-1
		g.clauses = append(g.clauses, clause{from: n, to: n + 1, verb: -1, head: len(g.clauses), aside: true})
	}
	return g
}

func valueToken(lex *lexicon, v values.Value) token {
	folded := strings.ToLower(v.Text)
	return token{word: word{text: v.Text, folded: folded, stem: folded, start: v.Start, end: v.End}, value: &v, parts: lex.read(v.Text)}
}

func (g *goal) tokenize(lex *lexicon, atoms []values.Value) {
	for _, w := range lex.read(g.text) {
		if !slices.ContainsFunc(atoms, func(v values.Value) bool { return v.Start < w.end && w.start < v.End }) {
			g.tokens = append(g.tokens, token{word: w})
		}
	}
	for _, v := range atoms {
		g.tokens = append(g.tokens, valueToken(lex, v))
	}
	slices.SortFunc(g.tokens, func(a, b token) int { return cmp.Compare(a.start, b.start) })
	last := 0
	for i := range g.tokens {
		t := &g.tokens[i]
		t.gap, last = g.text[min(last, t.start):t.start], t.end
		opening := i == 0 || fullStop.MatchString(t.gap) && !g.tokens[i-1].is("honorific")
		t.proper = t.value == nil && t.capital() && !opening && (!t.is("subject") || t.text == "IT")
		if t.proper && i == 1 && t.gap == " " && !g.tokens[0].grammar() && !g.tokens[0].is(allVerbs...) && strings.HasSuffix(t.folded, "'s") {
			g.tokens[0].proper = true
		}
	}
}

// joinDictation makes one value of the unquoted words after "saying".
func (g *goal) joinDictation(lex *lexicon) {
	for i := 1; i < len(g.tokens); i++ {
		if !g.tokens[i-1].is("dictation") || g.tokens[i].is("dictation") || g.tokens[i].kind(values.Quoted, values.Param, values.Secret) {
			continue
		}
		if g.tokens[i].folded == "that" && i+1 < len(g.tokens) {
			i++
		}
		end := i + 1
		for end < len(g.tokens) && !g.endsDictation(end) {
			end++
		}
		from, to, gap := g.tokens[i].start, g.tokens[end-1].end, g.tokens[i].gap
		said := valueToken(lex, values.Value{Kind: values.Quoted, Text: g.text[from:to], Start: from, End: to})
		said.gap = gap
		g.tokens = slices.Replace(g.tokens, i, end, said)
	}
}

func (g *goal) endsDictation(i int) bool {
	t := g.tokens[i]
	next := g.tokens[min(i+1, len(g.tokens)-1)]
	address := slices.ContainsFunc(g.tokens[i:min(i+5, len(g.tokens))], func(o token) bool { return o.kind(values.Email, values.Phone) })
	afterComma := (strings.Contains(t.gap, ",") || t.is("and") && address) && (address || t.is("finish", "click", "courtesy") || next.value != nil || strings.Contains(next.gap, ":"))
	return fullStop.MatchString(t.gap) || strings.Contains(t.gap, ";") || afterComma ||
		t.is("then") || t.is("and") && next.is("finish", "click", "then", "set", "choose")
}

func (g *goal) divide() {
	stage, chunk := 0, 0
	for i := range g.tokens {
		t := &g.tokens[i]
		joint := !t.hard() && t.is("and", "then", "aside")
		abbreviated := i > 0 && g.tokens[i-1].is("honorific") && g.tokens[i-1].proper && t.gap == ". "
		follows := i > 0 && !g.tokens[i-1].hard() && g.tokens[i-1].is("and", "then", "aside")
		if !t.hard() && t.is("then") || strings.ContainsAny(t.gap, ">→") {
			stage++
		}
		// "… hit submit" needs no comma.
		joint = joint || i > 1 && !t.hard() && t.is("click") && !t.is("dblclick", "rightclick") && !strings.HasSuffix(t.folded, "ing") && t.gap == " " &&
			!g.tokens[i-1].glue() && i+1 < len(g.tokens) && g.tokens[i+1].is("finish")
		if i == 0 || (joint || clauseBreak.MatchString(t.gap) && !abbreviated) && !follows {
			g.clauses = append(g.clauses, clause{from: i})
			chunk++
		} else if t.glue() && t.is("preposition") && t.gap != "-" || strings.ContainsAny(t.gap, ":=(") {
			chunk++
		}
		c := &g.clauses[len(g.clauses)-1]
		c.to, c.stage = i+1, stage
		t.clause, t.chunk = len(g.clauses)-1, chunk
	}
	asked := false
	for n := range g.clauses {
		c := &g.clauses[n]
		c.verb, c.head = g.findVerb(*c), n
		c.aside = g.isAside(*c, asked)
		if c.verb < 0 && n > 0 && !fullStop.MatchString(g.tokens[c.from].gap) {
			c.head = g.clauses[n-1].head
		}
		if c.verb >= 0 {
			g.tokens[c.verb].proper = false
			asked = asked || !c.aside
		}
		// A small word that stands alone in a list is an item of it.
		if last := &g.tokens[c.to-1]; (c.verb < 0 && c.to == c.from+1 || c.verb == c.to-2 && n+1 < len(g.clauses)) && g.does(n, "choose", "click") &&
			last.glue() && !last.is("courtesy", "pronoun", "and", "then", "both") && (c.verb < 0 || strings.Contains(g.tokens[c.to].gap, ",")) {
			last.proper = true
		}
	}
}

func (g *goal) findVerb(c clause) int {
	for i := c.from; i < c.to; i++ {
		t := g.tokens[i]
		isLabel := i+1 < c.to && strings.ContainsAny(g.tokens[i+1].gap, ":=")
		switch {
		case t.is("wish", "courtesy") && !t.hard():
		case t.is(allVerbs...) && !isLabel && (!t.proper || t.is("click") || i+1 < c.to && g.tokens[i+1].glue()):
			return i
		case !t.glue() && !t.hard() && !t.is("negation", "both", "on", "off") && t.ordinal() == 0 && i+2 < c.to && g.tokens[i+1].is("article") && g.tokens[i+1].gap == " " && !g.tokens[i+1].hard():
			// Only a verb stands before "the".
			g.tokens[i].tags = append(slices.Clone(t.tags), "act")
			return i
		case t.is("negation") || t.folded == "first" || t.folded == "next" && i+1 < c.to && g.tokens[i+1].is(mannerVerbs...):
		case !t.glue() || t.is("article") || t.is("preposition") && !t.is("courtesy") && (i == c.from || t.folded != "to"):
			// A verb of manner is unmistakable wherever it stands.
			return slices.IndexFunc(g.tokens[:c.to], func(o token) bool { return o.start >= t.start && !o.hard() && o.is("click") })
		}
	}
	return -1
}

// isAside takes a statement for small talk if it is about the past or comes before the request.
func (g *goal) isAside(c clause, asked bool) bool {
	words := g.words(c.from, c.to)
	if words.opens("aside") || words.has("untouched") {
		return true
	}
	if c.verb >= 0 || words.has("wish") {
		return false
	}
	states := words.opens("subject") || words.opens("article") && slices.ContainsFunc(words, func(w word) bool {
		return w.is("past") || w.folded == "is" || w.folded == "are" || w.folded == "has" || strings.HasSuffix(w.folded, "ed")
	})
	past := slices.ContainsFunc(words, func(w word) bool { return w.is("past") || strings.HasSuffix(w.folded, "ed") })
	return states && (past || !asked && g.words(c.to, len(g.tokens)).has(allVerbs...))
}

// words returns the plain words among tokens from to to.
func (g *goal) words(from, to int) phrase {
	var words phrase
	for _, t := range g.tokens[from:to] {
		if !t.hard() {
			words = append(words, t.word)
		}
	}
	return words
}

func (g *goal) clauseWords(n int) phrase { return g.words(g.clauses[n].from, g.clauses[n].to) }

// does reports whether the verb that governs clause n is of one of the classes.
func (g *goal) does(n int, classes ...string) bool {
	verb := g.clauses[g.clauses[n].head].verb
	return verb >= 0 && g.tokens[verb].is(classes...)
}

func (g *goal) isVerb(i int) bool { return g.clauses[g.tokens[i].clause].verb == i }

// content reports whether token i says what to act on, or to what end.
func (g *goal) content(i int) bool {
	t := g.tokens[i]
	if t.hard() {
		return t.folded != "one"
	}
	if t.is("focus") && g.does(t.clause, "focus") {
		return false
	}
	if g.isVerb(i) {
		return !t.is(mannerVerbs...) || t.is("act")
	}
	return !t.grammar() && !t.is("generic", "negation", "click", "rightclick", "dblclick", "aside", "on", "literal") && !isRoleNoun(t.word) &&
		!g.continuesVerb(i)
}

// continuesVerb covers "to find" and the second word of "take me".
func (g *goal) continuesVerb(i int) bool {
	return i > 0 && g.tokens[i].is(mannerVerbs...) && !g.tokens[i].is("act", "distinct") && (g.tokens[i-1].folded == "to" || g.tokens[i-1].folded == "by" || g.isVerb(i-1) && g.tokens[i-1].is("wish"))
}

// assigned reports whether token i is what something is to become, as in "set it to i".
func (g *goal) assigned(i int) bool {
	t := g.tokens[i]
	first := i
	for first > 0 && g.tokens[first-1].chunk == t.chunk {
		first--
	}
	opener := g.tokens[first]
	if first == g.clauses[t.clause].from {
		return false
	}
	return strings.ContainsAny(opener.gap, ":=") || g.does(t.clause, "set") && opener.folded == "to" || opener.folded == "without"
}

// ordinal reads "third", "3rd" or "last", which is -1. It is 0 for any other token.
func (t token) ordinal() int {
	if m := ordinalForm.FindStringSubmatch(t.folded); m != nil {
		n, _ := strconv.Atoi(m[1])
		return n
	}
	if t.hard() {
		return 0
	}
	if t.folded == "last" {
		return -1
	}
	return slices.Index(ordinals, t.folded) + 1
}

// quote returns the goal's own spelling of tokens from to to.
func (g *goal) quote(from, to int) string {
	if to == from+1 {
		return g.tokens[from].text
	}
	return g.text[g.tokens[from].start:g.tokens[to-1].end]
}

var trailingSigns = regexp.MustCompile(`^[+#%]*(?: ?[\p{So}\p{Sk}\x{200d}\x{fe0f}]+)*`)

// typed is quote with the signs that belong to the words, as in "@sam", "C++" or a closing emoji.
func (g *goal) typed(from, to int) string {
	start, end := g.tokens[from].start, g.tokens[to-1].end
	if start > 0 && strings.ContainsAny(g.text[start-1:start], "@#") {
		start--
	}
	return g.text[start:end] + trailingSigns.FindString(g.text[end:])
}

func isRoleNoun(w word) bool {
	return slices.ContainsFunc(w.tags, func(tag string) bool { return strings.HasPrefix(tag, "role ") })
}

func span(from, to int) []int {
	var indexes []int
	for i := from; i < to; i++ {
		indexes = append(indexes, i)
	}
	return indexes
}
