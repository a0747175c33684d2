package builtin

import (
	"cmp"
	"slices"
	"strings"
)

// anchor is a run of the goal's words that spells a label of the page. No clause ends
// inside one, and its words are no verbs: "Leave type", "Save and close".
type anchor struct {
	span
	of labelled
}

// labelled is what a label belongs to. Of two with the same words, the earlier kind counts.
type labelled int

const (
	aField labelled = iota + 1
	anOption
	aButton
	aPlace
)

// labels lists the texts by which the page calls things.
func (r *run) labels() map[string]labelled {
	all := map[string]labelled{}
	add := func(of labelled, texts ...string) {
		for _, text := range texts {
			for _, form := range []string{text, trimming.ReplaceAllString(text, "")} {
				all[form] = min(of, cmp.Or(all[form], of))
			}
		}
	}
	for _, c := range r.controls {
		switch {
		case c.kind == radio:
			add(anOption, c.Name)
			add(aField, c.field().Group)
		case c.Role == "option":
			add(anOption, c.Name)
		case c.kind == pressable:
			add(aButton, c.Name, c.Alias)
		default:
			add(aField, c.Name, c.Alias)
			add(aPlace, c.field().Group)
		}
		for _, option := range c.field().Options {
			add(anOption, option.Label)
		}
		if record := c.Record(); record != nil {
			add(aPlace, record.Subject)
		}
	}
	for _, piece := range r.page.Text {
		if piece.Heading {
			add(aPlace, piece.Text)
		}
	}
	return all
}

// findAnchors matches the labels, longest first. Words that have been carried out keep the anchors of their own page.
func (g *goal) findAnchors(labels map[string]labelled) {
	g.anchors = where(g.anchors, func(a anchor) bool { return g.used[a.from] })
	var found []anchor
	for text, of := range labels {
		for _, s := range g.spelt(span{0, len(g.words)}, split(text)) {
			// "Click Add. User name: ..." does not say "Add user".
			parted := span{s.from + 1, s.to}.any(func(i int) bool {
				return strings.ContainsFunc(g.gap(i), func(mark rune) bool {
					return strings.ContainsRune(".,;:>→\n", mark) && !strings.ContainsRune(text, mark)
				})
			})
			// Nor does "turn off" stop being a verb where a button has that name.
			grammar := !g.named(s.from) && !s.any(func(i int) bool { return g.words[i].classes == nil || g.words[i].is("noun", "ask", "finish") })
			if !parted && (!grammar || g.capital(s.from) && (s.to == s.from+1 || of == aField)) {
				found = append(found, anchor{s, of})
			}
		}
	}
	slices.SortFunc(found, func(a, b anchor) int { return cmp.Or(b.to-b.from-a.to+a.from, a.from-b.from, int(a.of-b.of)) })
	for _, a := range found {
		if !a.any(func(i int) bool { return g.anchorAt(i).of != 0 }) {
			g.anchors = append(g.anchors, a)
		}
	}
}

// anchorAt returns the anchor that holds a word, or the zero one.
func (g *goal) anchorAt(i int) anchor {
	if n := slices.IndexFunc(g.anchors, func(a anchor) bool { return a.holds(i) }); n >= 0 {
		return g.anchors[n]
	}
	return anchor{}
}

func (g *goal) holdsLabel(s span, of ...labelled) bool {
	return s.any(func(i int) bool { return slices.Contains(of, g.anchorAt(i).of) })
}

func (g *goal) partOfField(s span) bool {
	a := g.anchorAt(s.from)
	return a.of == aField && a.span != s && s.to <= a.to
}

// inLabel reports whether a word goes on with a label that began before it.
func (g *goal) inLabel(i int) bool {
	a := g.anchorAt(i)
	return a.of != 0 && a.from < i
}

// closed reports whether a word ends something that cannot run on: a marked value, or a label of the page.
func (g *goal) closed(i int) bool {
	v := g.valueAt(i)
	return v != nil && v.to == i+1 || g.anchorAt(i).to == i+1
}
