// Package values finds the values that a goal offers and converts them to
// what a field takes, for deciders that cannot write text.
package values

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"jev/internal/placeholder"
	"jev/internal/text/date"
	"jev/internal/text/lazy"
	"jev/observe"
)

// Kind says how a value was recognised.
type Kind string

// The kinds. Values of the kinds before Name never overlap one another,
// except that a DateTime spans its Date and Time.
const (
	Secret   Kind = "secret"
	Quoted   Kind = "quoted"
	Param    Kind = "param"
	URL      Kind = "url"
	Email    Kind = "email"
	Date     Kind = "date"
	Time     Kind = "time"
	DateTime Kind = "datetime"
	Phone    Kind = "phone"
	Code     Kind = "code"
	Number   Kind = "number"
	// Name is a run of capitalised words.
	Name Kind = "name"
	// Labelled follows "label:", "label=" or a verb of typing.
	Labelled Kind = "labelled"
	// Span is any other run of words that could be meant as text.
	Span Kind = "span"
	// Shown is what another field holds. Find returns none.
	Shown Kind = "shown"
)

// Value is something that the goal may want typed or chosen.
type Value struct {
	// Text is as the goal has it, without quotes. A secret's is {{NAME}}.
	Text string
	Kind Kind
	// Name is that of the param or secret.
	Name string
	// Lead is the few words of the clause that come before it.
	Lead string
	// Loose marks a Span that does not reach from one small word to the next, or has one inside.
	Loose bool
	// Start and End are its bytes in the goal, with any quotes. Both are 0
	// for a param or secret that the goal does not mention.
	Start, End int
}

const (
	maxLeadWords = 5
	// maxSpans bounds the guesses, which grow with the square of a clause's length.
	maxSpans = 60
)

var (
	secretPattern = lazy.Compile(`\{\{[^{}]+\}\}`)
	quotePattern  = lazy.Compile("\"([^\"]*)\"|“([^”]*)”|„([^“”]*)[“”]|«\\s*([^»]*?)\\s*»|»([^«]*)«|「([^」]*)」|『([^』]*)』|`([^`]*)`" +
		`|\B['‘]((?:[^'’]|\b['’]\b)+?)['’]\B`)
	shapes = []struct {
		kind    Kind
		pattern *lazy.Regexp
	}{
		{URL, lazy.Compile(`(?i)\b(?:https?://|www\.)[^\s<>"，。]*[^\s<>"，。.,;:!?)']`)},
		{Email, lazy.Compile(`[\p{Latin}\d][\p{Latin}\d._%+'-]*@[\p{Latin}\d-]+(?:\.[\p{Latin}\d-]+)+`)},
		{Date, datePattern},
		{Time, date.ClockPattern},
		{Phone, lazy.Compile(`\+\d[\d ().-]{5,}\d|\(\d{2,4}\) ?\d[\d -]{4,}\d|\b\d{3}[ .-]\d{3}[ .-]\d{4}\b|\b0\d{1,4}(?:[ -]\d{2,7}){1,4}\b|\b\d{3}-\d{4}\b`)},
		{Code, lazy.Compile(`#[0-9a-fA-F]{6}\b|\b\w[\w-]+\.[a-z][a-z\d]{1,3}\b|\b\d+\.\d+[A-Za-z]+\b|\b[A-Z]+\d[A-Z\d]* [A-Z\d]*[A-Z][A-Z\d]+\b|\b[A-Za-z][\w./-]*\d(?:[\w./-]*\w)?\b|\b\d+[A-Z][\w-]*\b|\b\d+(?:-\w+)*-\d+\b`)},
		{Number, lazy.Compile(`(?i)(?:\B-)?\b\d+(?:[.,]\d+)*\b|\b(?:` + numberWordPattern + `)\b`)},
	}
	dateTimeJoint = lazy.Compile(`(?i)^(?:T|,?\s*(?:at|on|um|à|a las|@)?\s*)$`)
)

// Find lists what goal offers, the surest kinds first and each text once in each place.
func Find(goal string, params map[string]string, secrets []string) []Value {
	f := finder{goal: goal, taken: make([]bool, len(goal))}
	f.findQuoted()
	f.findSecrets(secrets)
	f.findParams(params)
	for _, shape := range shapes {
		for _, at := range shape.pattern.FindAllStringIndex(f.untaken(), -1) {
			f.claim(Value{Kind: shape.kind, Text: goal[at[0]:at[1]], Start: at[0], End: at[1]})
		}
	}
	f.joinDateTimes()
	f.findNames()
	f.findLabelled()
	f.findSpans()
	return f.found
}

type finder struct {
	goal  string
	taken []bool
	found []Value
}

// untaken is the goal with what has been claimed blanked out.
func (f *finder) untaken() string {
	text := []byte(f.goal)
	for i, taken := range f.taken {
		if taken {
			text[i] = 0
		}
	}
	return string(text)
}

func (f *finder) claim(v Value) {
	for i := v.Start; i < v.End; i++ {
		f.taken[i] = true
	}
	f.add(v)
}

func (f *finder) add(v Value) {
	known := slices.ContainsFunc(f.found, func(o Value) bool {
		return o.Text == v.Text && o.Start <= v.Start && v.End <= o.End && (v.Name == "" || v.Name == o.Name)
	})
	if v.Text != "" && !known {
		v.Lead = lead(f.goal[:v.Start])
		f.found = append(f.found, v)
	}
}

func (f *finder) findQuoted() {
	for _, at := range quotePattern.FindAllStringSubmatchIndex(f.goal, -1) {
		group := 2 + slices.IndexFunc(at[2:], func(i int) bool { return i >= 0 })
		f.claim(Value{Kind: Quoted, Text: f.goal[at[group]:at[group+1]], Start: at[0], End: at[1]})
	}
}

func (f *finder) findSecrets(secrets []string) {
	for _, at := range secretPattern.FindAllStringIndex(f.goal, -1) {
		text := f.goal[at[0]:at[1]]
		names := placeholder.Names(text)
		if len(names) != 1 || !slices.Contains(secrets, names[0]) {
			continue
		}
		if quoted := f.quotedAs(text); quoted != nil {
			quoted.Kind, quoted.Name = Secret, names[0]
		} else if !f.taken[at[0]] {
			f.claim(Value{Kind: Secret, Name: names[0], Text: text, Start: at[0], End: at[1]})
		}
	}
	for _, name := range secrets {
		if !slices.Contains(placeholder.Names(f.goal), name) {
			f.add(Value{Kind: Secret, Name: name, Text: "{{" + name + "}}"})
		}
	}
}

func (f *finder) quotedAs(text string) *Value {
	if i := slices.IndexFunc(f.found, func(v Value) bool { return v.Kind == Quoted && v.Text == text }); i >= 0 {
		return &f.found[i]
	}
	return nil
}

func (f *finder) findParams(params map[string]string) {
	names := slices.Sorted(maps.Keys(params))
	// The longest first, so that "12" does not claim a part of "12 Elm Road".
	slices.SortStableFunc(names, func(a, b string) int { return len(params[b]) - len(params[a]) })
	for _, name := range names {
		v := Value{Kind: Param, Name: name, Text: params[name]}
		if quoted := f.quotedAs(v.Text); quoted != nil {
			quoted.Kind, quoted.Name = Param, name
			continue
		}
		if i := f.indexWhole(v.Text); i >= 0 {
			v.Start, v.End = i, i+len(v.Text)
		}
		f.claim(v)
	}
}

// indexWhole finds text in the unclaimed goal where it is not part of a longer word.
func (f *finder) indexWhole(text string) int {
	goal := f.untaken()
	for from := 0; text != ""; {
		i := strings.Index(goal[from:], text)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(text)
		if observe.ContainsWords(goal[max(0, start-2):min(len(goal), end+2)], text) {
			return start
		}
		from = start + 1
	}
	return -1
}

func (f *finder) joinDateTimes() {
	for _, date := range f.found {
		for _, clock := range f.found {
			if date.Kind != Date || clock.Kind != Time {
				continue
			}
			start, end := min(date.Start, clock.Start), max(date.End, clock.End)
			if dateTimeJoint.MatchString(f.goal[min(date.End, clock.End):max(date.Start, clock.Start)]) {
				f.add(Value{Kind: DateTime, Text: f.goal[start:end], Start: start, End: end})
			}
		}
	}
}

// lead is the end of the clause that before ends in.
func lead(before string) string {
	const reach = 120
	before = strings.ToValidUTF8(before[max(0, len(before)-reach):], "")
	if stops := clauseEnd.FindAllStringIndex(before, -1); len(stops) > 0 {
		before = before[stops[len(stops)-1][1]:]
	}
	words := strings.Fields(strings.TrimRight(before, " :=："))
	return strings.Join(words[max(0, len(words)-maxLeadWords):], " ")
}

func startsUpper(word string) bool {
	r, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(r)
}
