package builtin

import (
	"slices"
	"strings"

	"jev/providers/internal/values"
)

// grade is how surely some words of the goal mean a label.
type grade int

const (
	// byCue is a preposition that points at a kind of field: "from Geneva".
	byCue grade = iota + 1
	// inPart has some of the label's words, and inOtherWords all, in another form or as synonyms.
	inPart
	inOtherWords
	// byOtherName spells the label's alias or short form, and exactly the label itself.
	byOtherName
	exactly
)

// mention is a run of the goal's words that means a label.
type mention struct {
	span
	grade grade
	// covered has the label's words that it stands for.
	covered []int
	// reach, if set, is where the words after it that say which one is meant end.
	reach int
}

// end is where a value may follow.
func (m mention) end() int { return max(m.to, m.reach) }

// weight puts the mention of more words first, and of those the surer.
func (r *run) weight(m mention) int {
	// A noun counts for little, since it may be the kind of control: "Add group", but "the Save button".
	nouns := where(m.indexes(), func(i int) bool { return r.is(i, "noun") })
	return 10*len(where(m.indexes(), func(i int) bool { return !r.small(i) })) + 3*len(nouns) + int(m.grade)
}

// mentions finds each place in the span where the goal says one of the names.
func (r *run) mentions(in span, names []label) []mention {
	var found []mention
	for n, name := range names {
		for _, s := range r.spelt(in, name) {
			m := mention{span: s, grade: exactly}
			if n > 0 {
				m.grade = byOtherName
			}
			// A field called "To" is not meant by every "to".
			if r.firstWord(s, "preposition", "filler", "and") == s.to && !joint.MatchString(r.gap(s.to)) {
				m.grade = byCue
			}
			found = append(found, m)
		}
		found = append(found, r.paraphrases(in, name)...)
	}
	// The name of a secret is no word of the user's, and a part of one field's label does not mean another.
	return where(found, func(m mention) bool {
		v := r.valueAt(m.from)
		return (v == nil || v.Kind != values.Secret) && !r.partOfField(m.span)
	})
}

// paraphrases finds the longest runs whose words are all in the label.
func (r *run) paraphrases(in span, name label) []mention {
	var found []mention
	for from := in.from; from < in.to; from++ {
		m := mention{span: span{from, from}}
		for i := from; i < in.to && !r.used[i]; {
			length, covered := r.meaning(span{i, in.to}, name)
			if length == 0 && (i == from || !r.is(i, "filler", "preposition")) {
				break
			}
			i += max(length, 1)
			if length > 0 {
				m.to, m.covered = i, append(m.covered, covered...)
			}
		}
		if m.to == from || !r.free(m.span) {
			continue
		}
		m.grade = inPart
		if len(name.missing(m.covered)) == 0 {
			m.grade = inOtherWords
		}
		found, from = append(found, m), m.to-1
	}
	return found
}

// meaning returns how many words at the start of the span stand for words of the label, and for which.
func (r *run) meaning(s span, name label) (length int, covered []int) {
	// A word in quotes or with a capital is meant as it is written.
	for length := min(2, s.to-s.from); length > 0 && !r.named(s.from) && r.valueAt(s.from) == nil; length-- {
		for _, synonym := range english().synonyms[strings.Join(stemsOf(r.words[s.from:s.from+length]), " ")] {
			if at := name.index(synonym); at >= 0 {
				return length, span{at, at + len(synonym)}.indexes()
			}
		}
	}
	if at := name.index([]string{r.words[s.from].stem}); at >= 0 && !r.is(s.from, "filler", "preposition", "and") {
		return 1, []int{at}
	}
	return 0, nil
}

// missing returns the words of the label that matter and are not covered.
func (l label) missing(covered []int) label {
	var left label
	for i, w := range l {
		// The last word of "Plan A" or "Sign in" is no mere article or preposition.
		last := i == len(l)-1 && (w.plain == "a" || w.is("preposition"))
		if !slices.Contains(covered, i) && (last || !w.is("filler", "preposition", "and")) {
			left = append(left, w)
		}
	}
	return left
}

// cues finds the prepositions that point at a field.
func (r *run) cues(in span, c *control) []mention {
	var found []mention
	for _, i := range in.indexes() {
		for _, class := range r.words[i].classes {
			cue, isCue := strings.CutPrefix(class, "cue ")
			if !isCue || r.used[i] || c.InChrome {
				continue
			}
			fits := slices.ContainsFunc(english().phrases["for "+cue], func(stems []string) bool { return c.name().index(stems) >= 0 })
			if fits || cue == "text" && c.field().Type == "textarea" || cue == "person" && spelling(c.name()) == "name" {
				found = append(found, mention{span: span{i, i + 1}, grade: byCue})
			}
		}
	}
	return found
}

// says reports whether a word of the goal is in one of the labels.
func (r *run) says(i int, labels ...label) bool {
	return slices.ContainsFunc(labels, func(name label) bool {
		length, _ := r.meaning(span{i, len(r.words)}, name)
		before, _ := r.meaning(span{max(0, i-1), len(r.words)}, name)
		return length > 0 || before == 2
	})
}

// allSaid reports whether each word of the span that matters is in one of the labels.
func (r *run) allSaid(s span, labels ...label) bool {
	return !slices.ContainsFunc(s.indexes(), func(i int) bool { return !r.small(i) && !r.says(i, labels...) })
}
