package observe

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Sameness is how a cell compares with a value.
type Sameness int

// From the farthest to the nearest.
const (
	Different Sameness = iota
	OtherCase
	Same
)

// Compare is the test of identity: the whole text, with its signs. Spacing, character forms and an icon at either end do not count.
func Compare(cell, value string) Sameness {
	if cell == value {
		return Same
	}
	switch a, b := bare(cell), bare(value); {
	case a == b:
		return Same
	case strings.EqualFold(a, b):
		return OtherCase
	}
	return Different
}

func bare(text string) string {
	plain := Plain(text)
	// A leading point is part of ".5" and of ".env".
	trimmed := strings.TrimLeftFunc(plain, func(r rune) bool { return r != '.' && isDecoration(r) })
	if trimmed = strings.TrimRightFunc(trimmed, isDecoration); trimmed != "" {
		return trimmed
	}
	return plain
}

// Key is one cell that says which record is meant. With neither Column nor Place it is the subject.
type Key struct {
	Column string `json:"column,omitempty"`
	// Place counts the cells from 1, where they have no header.
	Place int    `json:"place,omitempty"`
	Value string `json:"value"`
	// Line, if not 0, says that Value is only that piece of the cell, counted from 1.
	Line int `json:"line,omitempty"`
	// Part says that Value is only some whole words of the cell.
	Part bool `json:"part,omitempty"`
}

// DescribeKeys words keys for a message.
func DescribeKeys(keys []Key) string {
	var parts []string
	for _, key := range keys {
		parts = append(parts, strings.TrimSpace(fmt.Sprintf("%s %q", key.Column, key.Value)))
	}
	return strings.Join(parts, " with ")
}

// Is compares the record with keys, and returns the worst result.
func (r *Record) Is(keys ...Key) Sameness {
	worst := Same
	for _, key := range keys {
		compare := Compare
		if key.Part {
			compare = comparePart
		}
		worst = min(worst, compare(r.Value(key), key.Value))
	}
	return worst
}

// Value returns what the record has in the place of the key; "" if it has no such place.
func (r *Record) Value(key Key) string {
	at := r.subjectAt
	switch {
	case key.Column != "":
		column, err := r.Collection.Column(key.Column)
		if err != nil {
			return ""
		}
		if at = column; r.Collection.Kind != Table {
			return r.Cells[at]
		}
	case key.Place > 0:
		at = key.Place - 1
	}
	switch {
	case at >= len(r.parts) || key.Line > len(r.parts[at]):
		return ""
	case key.Line > 0:
		return r.parts[at][key.Line-1]
	}
	return r.text(at)
}

func (r *Record) text(at int) string {
	if r.Collection.Kind == Table {
		return r.Cells[at]
	}
	return r.parts[at][0]
}

func (r *Record) key(at int) Key {
	if c := r.Collection; c.Kind == Table {
		if unique, err := c.Column(c.Columns[at]); err == nil && unique == at {
			return Key{Column: c.Columns[at], Value: r.Cells[at]}
		}
	}
	// A card's heading is its subject wherever it stands.
	if r.titled && at == r.subjectAt {
		return Key{Value: r.Subject}
	}
	return Key{Place: at + 1, Value: r.text(at)}
}

// KeyOf returns the cell, or else the part of one, that a text is. It reports false if no cell holds the text.
func (r *Record) KeyOf(text string) (Key, bool) {
	var best Fit
	for at, parts := range r.parts {
		key := r.key(at)
		rank := OtherCell
		if at == r.subjectAt {
			rank = Subject
		}
		best.raise(rank, Compare(key.Value, text), text, key)
		for line, piece := range parts {
			best.raise(OuterLabel, Compare(piece, text), text, Key{Column: key.Column, Place: key.Place, Value: piece, Line: line + 1})
		}
		key.Part = true
		best.raise(PartOfText, comparePart(key.Value, text), text, key)
	}
	return best.Key, best.Rank > Absent
}

// Keys returns the subject, and as many more cells as it takes to tell the record from all the
// others, which may have been read from other pages. It reports false if no cells do.
func (r *Record) Keys(all []*Record) ([]Key, bool) { return r.KeysAfter(r.key(r.subjectAt), all) }

// KeysAfter is Keys for a record that is named by this cell.
func (r *Record) KeysAfter(first Key, all []*Record) ([]Key, bool) {
	keys := []Key{first}
	rivals := keep(all, func(other *Record) bool { return other != r && other.Is(first) == Same })
	for at := 0; at < len(r.parts) && len(rivals) > 0; at++ {
		if !hasWord(r.text(at)) || r.Collection.Kind == Table && r.Collection.numbersRows(at) {
			continue
		}
		key := r.key(at)
		if left := keep(rivals, func(other *Record) bool { return other.Is(key) == Same }); len(left) < len(rivals) {
			keys, rivals = append(keys, key), left
		}
	}
	return keys, len(rivals) == 0
}

// Find returns the one record that has the keys, with their letter case.
func (c *Collection) Find(keys ...Key) (*Record, error) {
	found := keep(c.Records, func(r *Record) bool { return r.Is(keys...) == Same })
	return onlyRecord(found, DescribeKeys(keys))
}

// Rank is how surely a text names a place.
type Rank int

// From the least sure to the surest.
const (
	Absent Rank = iota
	PartOfLabel
	PartOfText
	OuterLabel
	OtherCell
	Subject
)

// Fit is how a within stands around a control.
type Fit struct {
	Rank Rank
	// OtherCase is set when it is there only in another letter case.
	OtherCase bool
	// Key is the cell of a record that holds it, if one does.
	Key Key
}

func (f Fit) score() int {
	if f.OtherCase || f.Rank == Absent {
		return 2 * int(f.Rank)
	}
	return 2*int(f.Rank) + 1
}

// raise takes a better fit. The letter case of a code is part of it.
func (f *Fit) raise(rank Rank, sameness Sameness, within string, key Key) {
	next := Fit{Rank: rank, OtherCase: sameness == OtherCase, Key: key}
	if sameness != Different && (!next.OtherCase || !IsCode(within)) && next.score() > f.score() {
		*f = next
	}
}

// comparePart is Compare for whole words inside a text.
func comparePart(text, part string) Sameness {
	switch {
	case !ContainsWords(Fold(text), Normalize(part)):
		return Different
	case ContainsWords(Plain(text), bare(part)):
		return Same
	}
	return OtherCase
}

// Fit says how surely the text names this record. "Column: value" names it by that cell. A
// record that only mentions something like a subject, in a note or as its manager, is not named by it.
func (r *Record) Fit(within string) Fit {
	var fit Fit
	if column, value, qualified := strings.Cut(within, ": "); qualified {
		key := Key{Column: column, Value: value}
		fit.raise(Subject, r.Is(key), value, key)
	}
	inOneCell := false
	var all []string
	for at, parts := range r.parts {
		text := r.text(at)
		if text != "" {
			all = append(all, text)
		}
		part := comparePart(text, within)
		if part == Different {
			continue
		}
		inOneCell = true
		whole, key := Compare(text, within), r.key(at)
		for line, piece := range parts {
			if sameness := Compare(piece, within); sameness > whole {
				whole, key.Value, key.Line = sameness, piece, line+1
			}
		}
		switch c := r.Collection; {
		case at == r.subjectAt || r.leadsWith(at):
			fit.raise(wholeRank(key), whole, within, key)
			fit.raise(PartOfText, part, within, key)
		case r.onlyMentions(at, within):
		default:
			fit.raise(OtherCell, whole, within, key)
			if c.Kind != Table || at == c.title || isPhraseOf(text, within) {
				fit.raise(PartOfText, part, within, key)
			}
		}
	}
	if !inOneCell {
		fit.raise(PartOfText, comparePart(strings.Join(all, " "), within), within, Key{})
	}
	return fit
}

// wholeRank puts a subject above a part of one: "Budget" is before "Budget" with the badge "copy".
func wholeRank(key Key) Rank {
	if key.Line > 0 {
		return OtherCell
	}
	return Subject
}

// leadsWith reports whether a cell comes before the subject, and so would be it but for a namesake.
func (r *Record) leadsWith(at int) bool {
	return at < r.subjectAt && (r.Collection.Kind != Table || !r.Collection.numbersRows(at))
}

// isPhraseOf reports whether part is all that text says before or after a dash, comma or the like.
func isPhraseOf(text, part string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",;:|·•()—–", r) }),
		func(phrase string) bool { return Compare(phrase, part) != Different })
}

// onlyMentions reports whether a text that stands outside the subject is the kind of thing that subjects are.
func (r *Record) onlyMentions(at int, text string) bool {
	form := formOf(text)
	if isWords(text) && !strings.Contains(form, " ") {
		// One word could be anything, unless its column is seen to refer to other records.
		c := r.Collection
		return c.Kind == Table && slices.ContainsFunc(c.Records, func(other *Record) bool {
			return slices.ContainsFunc(c.Records, func(named *Record) bool { return named != other && named.Subject == other.Cells[at] })
		})
	}
	subject := formOf(r.Subject)
	return form == subject || !isWords(text) && slices.Contains(strings.Fields(strings.ReplaceAll(subject, "#", "")), strings.TrimPrefix(form, "#"))
}

// formOf reduces text to its kinds of character: "Ann Lee" to "Aa Aa", and "INV-104" to "A-9".
func formOf(text string) string {
	form := []rune(bare(text))
	for i, r := range form {
		switch {
		case unicode.IsDigit(r):
			form[i] = '9'
		case unicode.IsUpper(r):
			form[i] = 'A'
		case unicode.IsLetter(r):
			form[i] = 'a'
		}
	}
	return string(slices.Compact(form))
}

// isWords reports whether text has letters and no digit or address.
func isWords(text string) bool {
	return strings.ContainsFunc(text, unicode.IsLetter) && !strings.ContainsAny(text, "0123456789@")
}

// IsCode reports whether text is one word of letters and digits in both cases, such as Ab3Xy.
func IsCode(text string) bool {
	form := formOf(text)
	return !strings.Contains(form, " ") && strings.Contains(form, "9") && strings.Contains(form, "A") && strings.Contains(form, "a")
}

// Fit says how surely a within names the place. A record that holds the text decides alone whether it is its own.
func (a Surroundings) Fit(within string) Fit {
	var fit Fit
	for i, label := range a.Labels {
		rank := OuterLabel
		if i == 0 {
			rank = Subject
		}
		fit.raise(rank, Compare(label, within), within, Key{})
	}
	fit.raise(PartOfLabel, comparePart(strings.Join(a.Labels, " "), within), within, Key{})
	if r := a.Record; r != nil {
		own := r.Fit(within)
		if own.score() >= fit.score() {
			fit = own
		}
		if own.Rank > Absent || r.mentions(within) {
			return fit
		}
	}
	for _, piece := range a.Own {
		fit.raise(Subject, Compare(piece, within), within, Key{})
	}
	fit.raise(PartOfText, comparePart(strings.Join(a.Own, " "), within), within, Key{})
	return fit
}

func (r *Record) mentions(text string) bool {
	for at := range r.parts {
		if comparePart(r.text(at), text) != Different {
			return true
		}
	}
	return false
}
