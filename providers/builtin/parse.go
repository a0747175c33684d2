package builtin

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"jev/internal/text/lazy"
	"jev/providers"
	"jev/providers/internal/values"
)

// Stage 1: parse the goal into words, values and clauses. Nothing here looks at a page.

// The verbs that say how to act, named as their classes in words.txt. Any other clause describes what is wanted.
var (
	gestures    = []string{"click", "dblclick", "rightclick", "hover", "drag", "open"}
	mannerVerbs = append([]string{"choose", "tick", "untick", "type", "set", "clear", "upload"}, gestures...)
	effectVerbs = []string{"search", "distinct", "ask", "finish"}
)

var (
	sentenceBreak = lazy.Compile(`[.!?;]["'”’)]*\s|[\n。；]`)
	commaBreak    = lazy.Compile(`,["'”’]?\s|[，、]|\s[-–—]\s`)
	pathBreak     = lazy.Compile(`\s(?:-?>|[→›»])\s`)
	listNumber    = lazy.Compile(`(?:^|\s)\(?(\d{1,2})[.)]\s`)
	// aside asks for nothing: it says why the user is here, or to wait or scroll, as every op does by itself.
	aside = lazy.Compile(`^(?:(?:i|we|i've|we've) \w+ed|scroll (?:down|up)(?: to the bottom)?|` +
		`(?:when|once|after|wait for|wait until) (?:the \w+ ?\w*|it) (?:to )?(?:opens?|appears?|loads?))$`)
)

// span is the words from one index up to another.
type span struct{ from, to int }

func (s span) holds(i int) bool { return s.from <= i && i < s.to }

func (s span) indexes() []int {
	var all []int
	for i := s.from; i < s.to; i++ {
		all = append(all, i)
	}
	return all
}

// value is something that the goal marks by quotes or by its shape.
type value struct {
	values.Value
	span
}

// fileKind is the kind of a value that names one of the run's files. Its Name is the path.
const fileKind values.Kind = "file"

// given reports whether the user marked where the value starts and ends.
func (v value) given() bool {
	return slices.Contains([]values.Kind{values.Quoted, values.Secret, values.Param, fileKind}, v.Kind)
}

// clause is a part of the goal with at most one verb.
type clause struct {
	span
	// verb is a class of words.txt, or "". A borrowed one is that of the clause before, and has no verbAt.
	verb     string
	verbAt   span
	borrowed bool
	// verbBefore is the one that it would borrow.
	verbBefore string
	// then is set when the goal says that it comes after the clause before.
	then bool
}

func (c clause) does(verbs ...string) bool { return slices.Contains(verbs, c.verb) }

// literal reports whether the clause says how to act.
func (c clause) literal() bool { return c.does(mannerVerbs...) }

type goal struct {
	text    string
	words   []word
	values  []value
	clauses []clause
	// unmentioned are the params and secrets that the goal does not write.
	unmentioned []values.Value
	// holdBack is set by "without saving" and the like.
	holdBack bool
}

func parse(request providers.Request) *goal {
	g := &goal{text: withoutNumbering(request.Goal)}
	g.findWords(request)
	g.findClauses()
	return g
}

// withoutNumbering puts each step of "1. ... 2. ..." on a line of its own.
func withoutNumbering(text string) string {
	if first := listNumber.FindStringIndex(text); first == nil || first[0] > 0 {
		return text
	}
	next := 1
	return listNumber.ReplaceAllStringFunc(text, func(mark string) string {
		if listNumber.FindStringSubmatch(mark)[1] != strconv.Itoa(next) {
			return mark
		}
		next++
		return "\n"
	})
}

func (g *goal) findWords(request providers.Request) {
	found := values.Find(g.text, request.Params, request.Secrets)
	for _, path := range request.Files {
		name := filepath.Base(path)
		if at := strings.Index(g.text, name); at >= 0 {
			found = slices.Insert(found, 0, values.Value{Kind: fileKind, Text: name, Name: path, Start: at, End: at + len(name)})
		}
	}
	g.words = split(g.text)
	for _, v := range found {
		if at := strings.Index(g.text[v.Start:v.End], v.Text); v.Kind == values.Quoted && split(v.Text) == nil {
			g.words = append(g.words, newWord(g.text, v.Start+at, v.Start+at+len(v.Text)))
		}
	}
	slices.SortFunc(g.words, func(a, b word) int { return cmp.Compare(a.start, b.start) })
	classify(g.words)
	for _, v := range found {
		marked := value{v, span{g.wordAt(v.Start), g.wordAt(v.End)}}
		switch {
		case v.End == 0:
			g.unmentioned = append(g.unmentioned, v)
		case v.Kind != values.Span && v.Kind != values.Labelled && marked.from < marked.to:
			g.values = append(g.values, marked)
		}
	}
	for i := range g.words {
		// "After clicking Edit, ..." keeps the order of the steps only when it comes first.
		if g.words[i].plain == "after" && (i == 0 || sentenceBreak.MatchString(g.gap(i))) && g.is(i+1, mannerVerbs...) {
			g.words[i].classes = []string{"then"}
		}
		if v := g.valueAt(i); v != nil && (v.given() || v.Kind != values.Number) {
			g.words[i].classes = nil
		}
	}
}

func (g *goal) wordAt(offset int) int {
	i, _ := slices.BinarySearchFunc(g.words, offset, func(w word, at int) int { return cmp.Compare(w.start, at) })
	return i
}

// valueAt returns the value that a word is part of, not counting those that only join others.
func (g *goal) valueAt(i int) *value {
	for n, v := range g.values {
		if v.holds(i) && v.Kind != values.Name && v.Kind != values.DateTime {
			return &g.values[n]
		}
	}
	return nil
}

// splitsValue reports whether a cut before word i would go through a value.
func (g *goal) splitsValue(i int) bool {
	v := g.valueAt(i)
	return v != nil && v.from < i && v.Kind != values.Code
}

// gap is the text between word i and the one before.
func (g *goal) gap(i int) string {
	if i == 0 || i >= len(g.words) {
		return ""
	}
	start := g.words[i-1].end
	// A mark inside quotes ends no sentence, unless a capital follows.
	if v := g.valueAt(i - 1); v != nil && v.to == i && !g.capital(i) {
		start = min(max(start, v.End), g.words[i].start)
	}
	return g.text[start:g.words[i].start]
}

func (g *goal) capital(i int) bool {
	first, _ := utf8.DecodeRuneInString(g.text[g.words[i].start:])
	return unicode.IsUpper(first) && g.words[i].plain != "i" && !strings.HasPrefix(g.words[i].plain, "i'")
}

// named reports whether a word has a capital that no start of a sentence explains.
func (g *goal) named(i int) bool {
	if i == 0 || g.words[i-1].is("then") && g.words[i].is(mannerVerbs...) {
		return false
	}
	return g.capital(i) && !sentenceBreak.MatchString(g.gap(i))
}

// is is word.is for a word that is not part of a name.
func (g *goal) is(i int, classes ...string) bool {
	return i >= 0 && i < len(g.words) && g.words[i].is(classes...) && !g.named(i)
}

// small reports whether a word needs no place on the page.
func (g *goal) small(i int) bool {
	return g.is(i, "filler", "preposition", "link", "noun", "and", "then")
}

func (g *goal) has(s span, classes ...string) bool {
	return slices.ContainsFunc(s.indexes(), func(i int) bool { return g.is(i, classes...) })
}

// quote returns the goal's own text for some words, with the signs that cling to them.
func (g *goal) quote(s span) string {
	start, end := g.words[s.from].start, g.words[s.to-1].end
	if v := g.valueAt(s.from); v != nil && v.span == s && v.given() {
		return v.Text
	}
	before, after := g.text[:start], g.text[end:]
	if s.from > 0 {
		before = g.gap(s.from)
	}
	if s.to < len(g.words) {
		after = g.gap(s.to)
	}
	before = before[strings.LastIndexAny(before, " \t\n:=")+1:]
	if space := strings.IndexFunc(after, unicode.IsSpace); space >= 0 {
		after = after[:space]
	}
	return before + g.text[start:end] + strings.TrimRight(after, ",.;:")
}

func (g *goal) findClauses() {
	current := clause{}
	for i := range g.words {
		breaks, then := g.breaksAt(i, current)
		if breaks && g.worthAClause(span{current.from, i}) {
			g.add(current, i)
			current = clause{span: span{from: i}}
		}
		current.then = current.then || breaks && then
	}
	g.add(current, len(g.words))
}

// breaksAt reports whether a new clause starts at word i, and whether that is said to come later.
func (g *goal) breaksAt(i int, current clause) (breaks, then bool) {
	if i == 0 || g.splitsValue(i) {
		return false, false
	}
	gap, sofar := g.gap(i), span{current.from, i}
	verb, at := g.findVerb(sofar)
	switch {
	case g.words[i].is("then") && g.words[i-1].phraseEnd == i, g.words[i].plain == "then" && g.is(i, "filler"):
		return true, true
	case sentenceBreak.MatchString(gap):
		return true, false
	case pathBreak.MatchString(gap):
		return verb != "type" && verb != "set", true
	case g.is(i, "not") && g.is(i+1, "finish"):
		return !g.is(i-1, "filler"), false
	case g.text[g.words[i].start] == '&':
		return g.is(i+1, mannerVerbs...), false
	case !commaBreak.MatchString(gap) && !g.is(i, "and"):
		return false, false
	case verb == "type" && at.to < i && !g.has(span{at.to, i}, "into", "link") && g.valueAt(i-1) == nil:
		// The text of "type salt, pepper and oil into Notes" goes on.
		return g.is(i, mannerVerbs...) || g.is(i+1, mannerVerbs...) || !g.has(span{i, len(g.words)}, "into"), false
	}
	// "Under Billing, set ..." says where the next verb acts.
	first := g.firstWord(sofar, "filler", "and", "then", "sequence")
	leadsIn := g.is(first, "place") && !g.is(first-1, "filler") && len(g.words) > i && g.words[i].is(mannerVerbs...)
	return verb != "" || !leadsIn, false
}

// worthAClause is false for a run such as "and then" or "Next,", which belongs to what follows.
func (g *goal) worthAClause(s span) bool {
	if s.to-s.from == 1 && g.words[s.from].is("sequence") && g.is(s.to, append(mannerVerbs, "place")...) {
		g.words[s.from].classes = []string{"then"}
	}
	return g.firstWord(s, "filler", "and", "then") < s.to
}

// firstWord returns the first word of a span that is of none of the classes, or its end.
func (g *goal) firstWord(s span, classes ...string) int {
	for s.from < s.to && g.is(s.from, classes...) {
		s.from++
	}
	return s.from
}

// findVerb finds the verb at the start of a clause, or after words that say where: "in Name type Ada".
func (g *goal) findVerb(s span) (string, span) {
	first := g.firstWord(s, "filler", "and", "then", "not")
	if g.is(first, "sequence") && first+1 < s.to && (g.is(first+1, mannerVerbs...) || g.is(first+1, "place")) {
		g.words[first].classes = []string{"then"}
		first++
	}
	if first < s.to && g.words[first].plain == "to" && g.is(first-1, "filler") {
		first++
	}
	for i := first; i < s.to; i++ {
		w := g.words[i]
		isLabel := strings.ContainsAny(g.gap(w.phraseEnd), ":=") && g.capital(i) || i > first && (g.named(i) || g.is(i-1, "vague"))
		verbs := slices.Concat(mannerVerbs, effectVerbs)
		if n := slices.IndexFunc(verbs, func(verb string) bool { return w.is(verb) }); n >= 0 && !isLabel {
			return verbs[n], span{i, min(w.phraseEnd, s.to)}
		}
		if !g.is(first, "place", "link") {
			break
		}
	}
	return "", span{}
}

func (g *goal) add(c clause, end int) {
	c.to = end
	c.verb, c.verbAt = g.findVerb(c.span)
	g.findMeans(&c)
	negated := g.has(span{c.from, c.verbAt.from}, "not")
	said := span{g.firstWord(c.span, "and", "then"), c.to}
	switch {
	case g.firstWord(c.span, "filler", "and", "then") == c.to, aside.MatchString(spelling(g.words[said.from:said.to])):
		return
	case negated && g.words[c.verbAt.from].is("finish") && g.firstWord(span{c.verbAt.to, c.to}, "filler", "noun") == c.to:
		g.holdBack = true
		return
	case negated && c.does("click"):
		// Then no button is pressed that the goal does not name.
		g.holdBack = true
		return
	case c.verb == "set" && g.is(c.to-1, "untouched") && slices.Contains([]string{"leave", "keep"}, g.words[c.verbAt.from].plain):
		return
	}
	if last := len(g.clauses) - 1; last >= 0 && g.clauses[last].literal() && !sentenceBreak.MatchString(g.gap(c.from)) {
		c.verbBefore = g.clauses[last].verb
	}
	// With a capital, "Order" and "Message" are labels.
	if c.verbBefore != "" && (c.verb == "" || !c.literal() && g.named(c.verbAt.from)) {
		c.verb, c.verbAt, c.borrowed = c.verbBefore, span{}, true
	}
	g.clauses = append(g.clauses, c)
}

// findMeans reads "confirm with Yes" and "save by clicking Apply" as clicks, and drops the purpose from "click OK to save".
func (g *goal) findMeans(c *clause) {
	at := g.firstWord(span{c.verbAt.to, c.to}, "filler", "noun")
	if c.verb != "" && g.words[c.verbAt.from].is("finish") && g.is(at, "means") && at+1 < c.to {
		switch {
		case g.is(at+1, "click", "choose"):
			c.verb, c.verbAt.to = "click", at+2
		case c.verb != "distinct" || g.is(c.to-1, "role button"):
			c.verb, c.verbAt.to = "click", at+1
		}
	}
	for i := c.verbAt.to + 1; c.does("click", "dblclick") && i+1 < c.to; i++ {
		rest := span{g.words[i+1].phraseEnd, c.to}
		if g.words[i].plain == "to" && g.is(i+1, "finish", "ask", "distinct", "open", "search") && !g.named(i+1) &&
			!slices.ContainsFunc(rest.indexes(), func(n int) bool { return g.named(n) || g.valueAt(n) != nil || g.is(n, "place") }) {
			for n := i; n < c.to; n++ {
				g.words[n].classes = []string{"filler"}
			}
		}
	}
}
