package observe

import (
	"slices"
	"strings"
)

// scope is a container that holds controls: the span of Snapshot.Text and of
// Snapshot.Elements inside it. Scope 0 is the page.
type scope struct {
	kind             scopeKind
	label            string
	parent           int
	textFrom, textTo int
	first, end       int
	// inTable is set for a table's row, whether or not it is a record.
	inTable bool
}

// scopeKind mirrors the constants of js/scopes.js.
type scopeKind int

const (
	scopePage scopeKind = iota
	scopeBox
	scopeRow
	scopeGroup
	scopeDialog
	// scopeCard is a box with a sibling that looks the same.
	scopeCard
)

const (
	// A box with more pieces than this is a part of the page, not a card.
	maxCardPieces = 40
	maxContext    = 100
)

// Surroundings is what a person reads to tell a control from its twins.
type Surroundings struct {
	// Own is the text of the control's own row or card, piece by piece,
	// without the text of buttons. It never reaches into a twin's.
	Own []string
	// InRow is set when Own is a table row, list item or article.
	InRow bool
	// Labels name the enclosing groups, sections and dialog, innermost first.
	Labels []string
	// Twins counts the other controls of the same role and name.
	Twins int
	// Record is the innermost that holds the control, or nil.
	Record *Record
}

// Surroundings describes where el, an element of this snapshot, stands.
func (s *Snapshot) Surroundings(el *Element) Surroundings {
	var twins []int
	name, self := Normalize(el.Name), 0
	for i := range s.Elements {
		other := &s.Elements[i]
		if other.Ref == el.Ref {
			self = len(twins)
		} else if other.Role != el.Role || other.Name != el.Name && Normalize(other.Name) != name {
			continue
		}
		twins = append(twins, i)
	}
	return s.surroundings(twins, self)
}

// surroundings describes element twins[self], where twins ascend.
func (s *Snapshot) surroundings(twins []int, self int) Surroundings {
	own, inRow := s.ownText(twins, self)
	around := Surroundings{InRow: inRow, Twins: len(twins) - 1, Labels: s.labels(&s.Elements[twins[self]])}
	around.Record = s.Elements[twins[self]].record
	for _, i := range own {
		around.Own = append(around.Own, s.Text[i].Text)
	}
	return around
}

// ownText returns the indexes of the pieces that belong to twins[self] alone.
func (s *Snapshot) ownText(twins []int, self int) (pieces []int, inRow bool) {
	el := &s.Elements[twins[self]]
	if row := el.tableRow(); row != nil {
		for _, span := range row.spans {
			pieces = append(pieces, s.readable(el, span.textFrom, span.textTo)...)
		}
		if slices.ContainsFunc(pieces, func(i int) bool { return !s.Text[i].InLabel }) {
			return pieces, true
		}
		pieces = nil
	}
	before, after := -1, len(s.Elements)
	if self > 0 {
		before = twins[self-1]
	}
	if self+1 < len(twins) {
		after = twins[self+1]
	}
	for id := el.scope; id < len(s.scopes); id = s.scopes[id].parent {
		box := s.scopes[id]
		shared := box.first <= before || after < box.end
		tooWide := box.kind != scopeRow && box.textTo-box.textFrom > maxCardPieces
		if box.kind == scopePage || tooWide || shared && (box.kind != scopeRow || len(pieces) > 0) {
			break
		}
		pieces = s.readable(el, box.textFrom, s.rowEnd(box, after))
		if len(pieces) > 0 && s.standsAlone(box, pieces, len(twins) > 1) {
			return pieces, box.kind == scopeRow || box.kind == scopeCard
		}
	}
	// What stands before a row is another row's.
	if len(pieces) == 0 && len(twins) > 1 && !s.inRow(el) {
		return s.leadIn(el, before), false
	}
	return pieces, false
}

func (s *Snapshot) inRow(el *Element) bool {
	for id := el.scope; id < len(s.scopes) && s.scopes[id].parent != id; id = s.scopes[id].parent {
		if s.scopes[id].kind == scopeRow {
			return s.scopes[id].inTable
		}
	}
	return false
}

// standsAlone reports whether text beyond a scope would be about something
// else. Twins show where a card ends; without them only its looks do.
func (s *Snapshot) standsAlone(box scope, pieces []int, hasTwins bool) bool {
	onlyLabels := !slices.ContainsFunc(pieces, func(i int) bool { return !s.Text[i].InLabel })
	switch box.kind {
	case scopeDialog:
		return true
	case scopeRow:
		return !onlyLabels
	default:
		return !hasTwins && (s.Text[pieces[0]].Heading || box.kind == scopeCard && !onlyLabels)
	}
}

// rowEnd is where a scope's text ends, short of a nested row that holds the next twin.
func (s *Snapshot) rowEnd(box scope, nextTwin int) int {
	end := box.textTo
	if nextTwin >= box.end {
		return end
	}
	for id := s.Elements[nextTwin].scope; s.scopes[id].kind != scopePage && s.scopes[id] != box; id = s.scopes[id].parent {
		if s.scopes[id].kind == scopeRow {
			end = s.scopes[id].textFrom
		}
	}
	return end
}

// leadIn is the text just before a twin that has no container of its own.
func (s *Snapshot) leadIn(el *Element, previousTwin int) []int {
	from := max(0, el.At-3)
	if previousTwin >= 0 {
		from = max(from, s.Elements[previousTwin].At)
	}
	for i := el.At - 1; i > from; i-- {
		if s.Text[i].Heading {
			from = i
		}
	}
	return s.readable(el, from, el.At)
}

func (s *Snapshot) readable(el *Element, from, to int) []int {
	var pieces []int
	for i := from; i < min(to, from+10*maxCardPieces); i++ {
		piece := &s.Text[i]
		if (!piece.InControl || piece.InLink) && piece.Text != el.Name && hasWord(piece.Text) {
			pieces = append(pieces, i)
		}
	}
	return pieces
}

func (s *Snapshot) labels(el *Element) []string {
	var labels []string
	add := func(label string) {
		if label != "" && !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	heading, inRow := el.heading, false
	for id := el.scope; id < len(s.scopes); id = s.scopes[id].parent {
		box := s.scopes[id]
		for ; heading > box.textFrom && heading <= box.textTo; heading = s.headingAbove[heading] {
			add(s.headingText(heading - 1))
		}
		add(box.label)
		if box.kind == scopeRow && inRow && box.textFrom < box.textTo {
			add(s.Text[box.textFrom].Text)
		}
		inRow = inRow || box.kind == scopeRow
		if box.parent == id || box.kind == scopeDialog {
			break
		}
	}
	return labels
}

func (s *Snapshot) headingText(first int) string {
	var text strings.Builder
	for i := first; i < len(s.Text) && s.Text[i].Heading && (i == first || !s.Text[i].StartsLine); i++ {
		appendPiece(&text, s.Text[i])
	}
	return text.String()
}

// describeTwins gives each twin its Context.
func (s *Snapshot) describeTwins() {
	groups := s.twinGroups()
	// Links that stand in every row, such as "Edit", tell no row from another.
	everywhere := map[string]bool{}
	for _, twins := range groups {
		everywhere[s.Elements[twins[0]].Name] = true
	}
	for _, twins := range groups {
		seen := make(map[string]int, len(twins))
		for self, i := range twins {
			own, _ := s.ownText(twins, self)
			own = slices.DeleteFunc(own, func(at int) bool { return s.Text[at].InLink && everywhere[s.Text[at].Text] })
			// The labels of the fields beside it say less of a field than its section does.
			if el := &s.Elements[i]; el.Field != nil && el.record == nil && len(s.labels(el)) > 0 {
				own = slices.DeleteFunc(own, func(at int) bool { return s.Text[at].InLabel })
			}
			s.Elements[i].Context = s.joinContext(own)
			seen[s.Elements[i].Context]++
		}
		for _, i := range twins {
			el := &s.Elements[i]
			if el.Context != "" && seen[el.Context] == 1 {
				continue
			}
			labels := s.labels(el)
			if n := slices.IndexFunc(labels, func(l string) bool { return !strings.Contains(el.Context, l) }); n >= 0 {
				el.Context = strings.TrimSpace(Clip(labels[n], maxContext) + " " + el.Context)
			}
		}
	}
}

func (s *Snapshot) joinContext(pieces []int) string {
	var text strings.Builder
	for _, i := range pieces {
		if text.Len() > 4*maxContext {
			break
		}
		if text.Len() > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(s.Text[i].Text)
	}
	return Clip(text.String(), maxContext)
}

// twinGroups lists the indexes of elements that share a role and a name.
// Links to one address are the same control, so they need no telling apart.
func (s *Snapshot) twinGroups() [][]int {
	type identity struct{ role, name string }
	byIdentity := map[identity][]int{}
	for i := range s.Elements {
		key := identity{s.Elements[i].Role, s.Elements[i].Name}
		if s.Elements[i].Field != nil {
			key.name = strings.TrimRight(key.name, " :*")
		}
		byIdentity[key] = append(byIdentity[key], i)
	}
	var groups [][]int
	for _, group := range byIdentity {
		if len(group) > 1 && !s.sameDestination(group) {
			groups = append(groups, group)
		}
	}
	return groups
}

func (s *Snapshot) sameDestination(group []int) bool {
	href := s.Elements[group[0]].Href
	return href != "" && !slices.ContainsFunc(group, func(i int) bool { return s.Elements[i].Href != href })
}

// Encloses reports whether a control that holds others, such as a listbox, holds one that matches.
func (s *Snapshot) Encloses(outer *Element, matches func(*Element) bool) bool {
	if outer = s.ByRef(outer.Ref); outer == nil || outer.scope >= len(s.scopes) {
		return false
	}
	box := s.scopes[outer.scope]
	if &s.Elements[box.first] != outer || outer.Role != "listbox" {
		return false
	}
	for i := box.first + 1; i < box.end; i++ {
		if matches(&s.Elements[i]) {
			return true
		}
	}
	return false
}
