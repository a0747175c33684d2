package observe

import (
	"fmt"
	"slices"
	"strings"
)

// change is one line of a delta. Before or after is nil for an element that came or went.
type change struct{ before, after *Element }

func (s *Snapshot) changes(previous *Snapshot) []change {
	isKept := func(a, b Element) bool { return a.Ref == b.Ref && !differs(&a, &b) }
	if slices.EqualFunc(previous.Elements, s.Elements, isKept) {
		return nil
	}
	before := make(map[string]*Element, len(previous.Elements))
	for i := range previous.Elements {
		before[previous.Elements[i].Ref] = &previous.Elements[i]
	}
	var changes []change
	for i := range s.Elements {
		after := &s.Elements[i]
		if old := before[after.Ref]; old == nil || differs(old, after) {
			changes = append(changes, change{old, after})
		}
		delete(before, after.Ref)
	}
	for i := range previous.Elements {
		if old := &previous.Elements[i]; before[old.Ref] != nil {
			changes = append(changes, change{before: old})
		}
	}
	return changes
}

// differs ignores the focus and scrolling, which move with every op.
func differs(a, b *Element) bool {
	if a.Field != nil && b.Field != nil && (a.Field.Invalid != b.Field.Invalid || !slices.Equal(a.Field.Options, b.Field.Options)) {
		return true
	}
	return a.Value != b.Value || a.Checked != b.Checked || a.Current != b.Current || a.Expanded != b.Expanded ||
		a.Disabled != b.Disabled || a.Covered != b.Covered && a.Offscreen == b.Offscreen
}

func (c change) line(view View) string {
	if c.after == nil {
		return fmt.Sprintf("- %s  (removed)", c.before.Ref)
	}
	row := c.after.row(view.maxOptions())
	if c.after.Context != "" {
		row += "  @" + c.after.Context
	}
	switch {
	case c.before == nil:
		return "+ " + row
	case c.before.Value != c.after.Value:
		row += "   (was " + c.before.shownValue() + ")"
	case c.before.Covered != c.after.Covered:
		row += map[bool]string{true: "   (now covered)", false: "   (now reachable)"}[c.after.Covered]
	case c.before.Disabled != c.after.Disabled:
		row += map[bool]string{true: "   (now disabled)", false: "   (now usable)"}[c.after.Disabled]
	}
	return "~ " + row
}

// newLines returns the lines of text that previous did not have, and whether the text differs at all.
func (s *Snapshot) newLines(previous *Snapshot) (added []string, changed bool) {
	if slices.EqualFunc(s.Text, previous.Text, func(a, b Piece) bool { return a.Text == b.Text }) {
		return nil, false
	}
	before, after := withoutSharedLines(previous.Text, s.Text)
	known := map[string]int{}
	for _, line := range (&Snapshot{Text: before}).Lines() {
		known[line]++
	}
	for _, line := range (&Snapshot{Text: after}).Lines() {
		if known[line]--; known[line] < 0 {
			added = append(added, line)
		}
	}
	return added, true
}

// withoutSharedLines drops the lines that two texts begin and end with.
func withoutSharedLines(a, b []Piece) (_, _ []Piece) {
	same := func(x, y Piece) bool { return x.Text == y.Text && x.StartsLine == y.StartsLine && x.Glued == y.Glued }
	head := 0
	for i := 0; i < min(len(a), len(b)) && same(a[i], b[i]); i++ {
		if a[i].StartsLine {
			head = i
		}
	}
	a, b = a[head:], b[head:]
	tail := 0
	for i := 1; i <= min(len(a), len(b)) && same(a[len(a)-i], b[len(b)-i]); i++ {
		if a[len(a)-i].StartsLine {
			tail = i
		}
	}
	return a[:len(a)-tail], b[:len(b)-tail]
}

// ChangedFrom reports whether a person would see a difference from the previous snapshot.
func (s *Snapshot) ChangedFrom(previous *Snapshot) bool {
	if s.Document != previous.Document || s.URL != previous.URL || s.scrolledFrom(previous) || (s.Prompt == nil) != (previous.Prompt == nil) {
		return true
	}
	_, textChanged := s.newLines(previous)
	return textChanged || len(s.Notes) > 0 || len(s.changes(previous)) > 0
}

func (s *Snapshot) scrolledFrom(previous *Snapshot) bool {
	return s.ScrollY != previous.ScrollY || len(s.Text) == len(previous.Text) &&
		!slices.EqualFunc(s.Text, previous.Text, func(a, b Piece) bool { return a.Offscreen == b.Offscreen })
}

// Delta prints what differs from the previous snapshot. It prints the table
// instead for another page, for changes past the budget, and after a scroll
// over a page that the budget had cut.
func (s *Snapshot) Delta(previous *Snapshot, view View) string {
	if previous == nil || previous.UnreadRows > 0 || s.Document != previous.Document || s.URL != previous.URL {
		return s.Table(view)
	}
	if s.scrolledFrom(previous) {
		if shown := s.fit(view, 0); shown.elementsLeft+shown.charactersLeft > 0 {
			return s.Table(view)
		}
	}
	var out lines
	s.writeHeader(&out, "delta", view)
	changes := s.changes(previous)
	if view.Budget > 0 && len(changes) > view.Budget {
		return s.Table(view)
	}
	var added, gone int
	for _, c := range changes {
		out.add(c.line(view))
		if c.before == nil {
			added++
		} else if c.after == nil {
			gone++
		}
	}
	text, textChanged := s.newLines(previous)
	switch {
	case len(changes) > 0:
		out.add(fmt.Sprintf("  %d changed, %d new, %d gone", len(changes)-added-gone, added, gone))
	case textChanged:
		out.add(fmt.Sprintf("  = only the text changed (%d elements)", len(s.Elements)))
	default:
		out.add(fmt.Sprintf("  = no change (%d elements)", len(s.Elements)))
	}
	if len(text) > 0 && !view.NoText {
		out.add("text:")
		out.add(strings.Join(text, " "))
	}
	if view.Budget > 0 && estimateTokens(out.String()) > view.Budget {
		return s.Table(view)
	}
	return out.String()
}
