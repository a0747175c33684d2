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

var (
	listNumber = lazy.Compile(`(?i)(?:^|\s)(?:step (\d{1,2})[:.)]|\(?(\d{1,2})[.)]|\(?([a-z])\))\s`)
	politely   = lazy.Compile(`(?i)\b(?:can|could|would|will) (?:you|u|we)\b[^?]*$`)
	emphasis   = lazy.Compile(`\B\*\*([^*"]+)\*\*\B`)
)

// span is the words from one index up to another.
type span struct{ from, to int }

func (s span) holds(i int) bool { return s.from <= i && i < s.to }

func (s span) any(passes func(int) bool) bool { return slices.ContainsFunc(s.indexes(), passes) }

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

type goal struct {
	text   string
	words  []word
	values []value
	// unmentioned are the params and secrets that the goal does not write.
	unmentioned []values.Value
	// used marks the words that have been carried out.
	used []bool

	// The rest is how it reads beside the present page.
	anchors []anchor
	clauses []clause
	remarks []span
	// holdBack is set by "without saving" and the like.
	holdBack bool
}

func newGoal(request providers.Request) *goal {
	g := &goal{text: withoutNumbering(request.Goal)}
	if !strings.ContainsAny(g.text, "\"“`") {
		g.text = emphasis.ReplaceAllString(g.text, `"$1"`)
	}
	g.findWords(request)
	g.used = make([]bool, len(g.words))
	return g
}

// withoutNumbering puts each step of "1. ... 2. ..." on a line of its own.
func withoutNumbering(text string) string {
	first := listNumber.FindStringIndex(text)
	if first == nil || first[0] > 0 && text[first[0]] != '\n' && text[first[0]-1] != ':' {
		return text
	}
	next := 1
	return listNumber.ReplaceAllStringFunc(text, func(mark string) string {
		if number := listNumber.FindStringSubmatch(mark); number[1]+number[2] != strconv.Itoa(next) && number[3] != string(rune('a'+next-1)) {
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
	for _, v := range found {
		marked := value{v, span{g.wordAt(v.Start), g.wordAt(v.End)}}
		switch {
		case v.End == 0:
			g.unmentioned = append(g.unmentioned, v)
		case v.Kind != values.Span && v.Kind != values.Labelled && marked.from < marked.to:
			g.values = append(g.values, marked)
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
	isI := g.words[i].plain == "i" || strings.HasPrefix(g.words[i].plain, "i'")
	return unicode.IsUpper(first) && !isI && strings.ContainsFunc(g.text, unicode.IsLower)
}

// named reports whether a word has a capital that no start of a sentence explains.
func (g *goal) named(i int) bool {
	if i == 0 || i >= len(g.words) || g.words[i-1].is("then") && g.words[i].is(mannerVerbs...) {
		return false
	}
	return g.capital(i) && !sentenceBreak.MatchString(g.gap(i))
}

// is is word.is for a word that is not part of a name.
func (g *goal) is(i int, classes ...string) bool {
	return i >= 0 && i < len(g.words) && g.words[i].is(classes...) && !g.named(i) && !g.inLabel(i)
}

// small reports whether a word needs no place on the page.
func (g *goal) small(i int) bool {
	return g.is(i, "filler", "preposition", "link", "noun", "and", "then") || g.inRemark(i)
}

func (g *goal) has(s span, classes ...string) bool {
	return s.any(func(i int) bool { return g.is(i, classes...) && !g.inRemark(i) })
}

// firstWord returns the first word of a span that is of none of the classes and in no remark, or its end.
func (g *goal) firstWord(s span, classes ...string) int {
	for s.from < s.to && (g.is(s.from, classes...) || g.inRemark(s.from)) {
		s.from++
	}
	return s.from
}

// spelt finds a label word for word.
func (g *goal) spelt(in span, name label) []span {
	var found []span
	for from := in.from; len(name) > 0 && from+len(name) <= in.to; from++ {
		s := span{from, from + len(name)}
		same := slices.EqualFunc(g.words[s.from:s.to], name, func(a, b word) bool { return a.plain == b.plain })
		if same && g.free(s) {
			found = append(found, s)
		}
	}
	return found
}

// free reports whether no word of the span is used up or a remark, and it cuts no value in two.
func (g *goal) free(s span) bool {
	return !s.any(func(i int) bool { return g.used[i] || g.inRemark(i) }) && !g.splitsValue(s.from) && !g.splitsValue(s.to)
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
	text := before + g.text[start:end] + strings.TrimRight(after, ",.;:")
	if !strings.Contains(text, "(") {
		text = strings.TrimRight(text, ").")
	}
	// The question mark of "Could you ...?" is the sentence's.
	if politely.MatchString(g.text[:start]) {
		text = strings.TrimSuffix(text, "?")
	}
	return text
}

// start is the first word of a span that says anything.
func (g *goal) start(s span) int { return g.firstWord(s, "filler", "and", "then") }

func (g *goal) startsSentence(i int) bool { return i == 0 || sentenceBreak.MatchString(g.gap(i)) }

func (g *goal) punctuated(i int) bool {
	return strings.Trim(g.gap(i), " -/") != "" || commaBreak.MatchString(g.gap(i))
}
