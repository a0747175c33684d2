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

// says is is for a plain word; a name or a value belongs to no class.
func (t token) says(classes ...string) bool { return !t.hard() && t.is(classes...) }

// ranks reports a word that picks from a list by position or price.
func (t token) ranks() bool { return t.ordinal() != 0 || t.is("least", "most") }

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
	mannerVerbs  = []string{"click", "dblclick", "rightclick", "hover", "focus", "open", "choose", "type", "set", "search", "clear", "drag", "scroll", "copy", "upload"}
	pointerVerbs = []string{"click", "dblclick", "rightclick", "hover", "focus"}
	allVerbs     = append([]string{"act", "distinct"}, mannerVerbs...)
	clauseBreak  = regexp.MustCompile(`[,;!?\n>→，。；、！？]|\.(?:\s|$)|\s[-–—]\s`)
	fullStop     = regexp.MustCompile(`[.!?](?:\s|$)|[\n。]`)
	ordinalForm  = regexp.MustCompile(`^(\d+)(?:st|nd|rd|th)$`)
	ordinals     = strings.Fields("first second third fourth fifth sixth seventh eighth ninth tenth")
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
	g.findVerbs()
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

// at is token i, or a blank one past either end.
func (g *goal) at(i int) token {
	if i < 0 || i >= len(g.tokens) {
		return token{clause: -1}
	}
	return g.tokens[i]
}

func (g *goal) anyOf(indexes []int, test func(token) bool) bool {
	return slices.ContainsFunc(indexes, func(i int) bool { return test(g.tokens[i]) })
}

func (g *goal) within(n int) []int { return span(g.clauses[n].from, g.clauses[n].to) }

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
		// "the red one", but "one way"
		return t.folded != "one" || g.at(i+1).clause == t.clause && !g.at(i+1).glue()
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

// continuesVerb covers the "find" of "to find".
func (g *goal) continuesVerb(i int) bool {
	before := g.at(i - 1).folded
	return g.tokens[i].is(mannerVerbs...) && !g.tokens[i].is("act", "distinct") && (before == "to" || before == "by")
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
