package confirm

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A gap ("...") spans at most this many bytes: some six words, or twelve Chinese characters.
const maxGap = 36

// phrase is one pattern of a words file; words/README.md explains the notation.
type phrase struct {
	atStart, atEnd bool
	steps          []step
}

type step struct {
	choices       []choice
	optional, gap bool
	// ahead ends the match: the steps after it must follow, and are no part of it.
	ahead bool
}

type choice struct {
	letters            string
	openStart, openEnd bool
}

func parsePhrase(source string, groups map[string][]choice) (*phrase, error) {
	p := &phrase{}
	source, p.atStart = strings.CutPrefix(strings.TrimSpace(source), "^")
	source, p.atEnd = strings.CutSuffix(source, "$")
	required := false
	for word := range strings.FieldsSeq(source) {
		if word == ">" && !required {
			return nil, errors.New("a phrase needs a word before >")
		}
		if word == "..." || word == ">" {
			p.steps = append(p.steps, step{gap: word == "...", ahead: word == ">"})
			continue
		}
		choices, err := parseChoices(strings.Trim(word, "()"), groups)
		if err != nil {
			return nil, err
		}
		optional := strings.HasPrefix(word, "(")
		required = required || !optional
		p.steps = append(p.steps, step{choices: choices, optional: optional})
	}
	if !required {
		return nil, errors.New("a phrase needs a word")
	}
	return p, nil
}

func parseChoices(source string, groups map[string][]choice) ([]choice, error) {
	var choices []choice
	for word := range strings.SplitSeq(source, "|") {
		if name, isGroup := strings.CutPrefix(word, "@"); isGroup {
			if groups[name] == nil {
				return nil, fmt.Errorf("%s is not defined above", word)
			}
			choices = append(choices, groups[name]...)
			continue
		}
		c := choice{split([]rune(plainLetters(word))).letters, strings.HasPrefix(word, "*"), strings.HasSuffix(word, "*")}
		if c.letters == "" {
			return nil, fmt.Errorf("%q has a choice without a letter", source)
		}
		choices = append(choices, c)
	}
	return choices, nil
}

// match returns where steps end when they start at at, or -1. Words may be run together, as in "paynow".
func (p *phrase) match(t text, steps []step, at int) int {
	if len(steps) == 0 {
		if !t.breaks[at] || p.atEnd && at < len(t.letters) {
			return -1
		}
		return at
	}
	s, rest := steps[0], steps[1:]
	if s.ahead {
		if !t.breaks[at] || p.match(t, rest, at) < 0 {
			return -1
		}
		return at
	}
	if s.gap {
		for next := at; t.breaks[next] && next-at <= maxGap; next = t.wordEnd(next) {
			if end := p.match(t, rest, next); end >= 0 {
				return end
			}
			if next == len(t.letters) || t.letters[next] == pauseMark[0] {
				break
			}
		}
		return -1
	}
	for i := range s.choices {
		if next := s.choices[i].match(t, at); next >= 0 {
			if end := p.match(t, rest, next); end >= 0 {
				return end
			}
		}
	}
	if s.optional {
		return p.match(t, rest, at)
	}
	return -1
}

func (c *choice) match(t text, at int) int {
	if at == len(t.letters) {
		return -1
	}
	if c.openStart {
		at += max(0, strings.Index(t.letters[at:t.wordEnd(at)], c.letters))
	}
	if t.letters[at] != c.letters[0] || !strings.HasPrefix(t.letters[at:], c.letters) {
		return -1
	}
	end := at + len(c.letters)
	if c.openEnd && !t.breaks[end] {
		return t.wordEnd(end)
	}
	return end
}

// list is the phrases of one section, by the first byte that each can match.
type list map[byte][]*phrase

func (l list) add(p *phrase) {
	var firsts [256]bool
	for _, s := range p.steps {
		for _, c := range s.choices {
			firsts[c.letters[0]] = true
		}
		if s.gap || slices.ContainsFunc(s.choices, func(c choice) bool { return c.openStart }) {
			for b := range firsts {
				firsts[b] = true
			}
		}
		if !s.optional {
			break
		}
	}
	for b, possible := range firsts {
		if possible {
			l[byte(b)] = append(l[byte(b)], p)
		}
	}
}

// find returns the longest match at the first break from which there is one.
func (l list) find(t text, from int) (start, end int) {
	for at := from; at < len(t.letters); at = t.wordEnd(at) {
		end = -1
		for _, p := range l[t.letters[at]] {
			if at == 0 || !p.atStart {
				end = max(end, p.match(t, p.steps, at))
			}
		}
		if end >= 0 {
			return at, end
		}
	}
	return -1, -1
}

// span is a range of a text's letters.
type span struct{ start, end int }

func (l list) findAll(t text) (found []span) {
	for start, end := l.find(t, 0); start >= 0; start, end = l.find(t, end) {
		found = append(found, span{start, end})
	}
	return found
}

func (l list) in(t text) bool {
	start, _ := l.find(t, 0)
	return start >= 0
}

func (l list) starts(t text) bool {
	start, _ := l.find(t, 0)
	return start == 0
}

// blankOut returns t without the list's phrases.
func (l list) blankOut(t text) text {
	for start, end := l.find(t, 0); start >= 0; start, end = l.find(t, end) {
		t = t.blank(start, end)
	}
	return t
}
